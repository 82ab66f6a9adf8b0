"""Marking in a browser, in both languages. The students are made up."""

import shutil
from base64 import b64decode
from dataclasses import asdict
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from pipeline import grade
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.grade_phrases import format_grade
from pipeline.grader.review.words import WORDS
from pipeline.messages.translator import Translator
from tests.support.command import wait_for, write_tree
from tests.support.grading import exercise, python, results_in, under
from tests.support.review import Review

pytestmark = pytest.mark.needs("chromium", "chromedriver", "sandbox", "axe")

MARKUP = "<img src=x onerror=document.title=1>"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8"
DOT += "z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
WORK = {
    "Ana/ex1.py": python("a * b"),
    "Bia/ex1.py": f"# {MARKUP}\n" + python("b * a"),
    "Caio/ex1.py": python("a * b * 1"),
    "Davi/ex1.py": python("a + b").replace("b)\n", "b\n"),
    "Eva/ex1.py": python("sum([a, b])"),
    "Gil/foto.png": b64decode(DOT),
    "Gil/x.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="document.title=1"/>',
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    rule = {"t/ex1/exercise.toml": '[[rules]]\nforbid = { names = ["sum"] }\npenalty = 50'}
    write_tree(folder, exercise("a + b", "t/ex1") | rule | under("c", WORK))
    grade(class_=folder / "c", tests=folder / "t", out=folder / "o", max_grade=10)
    return folder / "o"


@pytest.fixture
def review(graded, request, browser):
    shutil.copytree(graded, "o")
    lang = getattr(request, "param", "en")
    with Review("o", "--lang", lang) as running:
        running.words = {key: Translator(lang)(text) for key, text in WORDS.items()}
        browser.get_log("browser")
        yield running
        browser.get("about:blank")


def with_alt(browser, key):
    ActionChains(browser).key_down(Keys.ALT).send_keys(key).key_up(Keys.ALT).perform()


def arrive(browser, name):
    browser.arrive(name)
    wait_for(lambda: browser.focus.get_attribute("name") == "grade")


def grades(review):
    assert not review.wait_for_reports()
    return {each["name"]: each["grade"] for each in results_in(Path("o"))["students"]}


@pytest.mark.parametrize(
    ("review", "width", "scheme"), [("en", 1400, "light"), ("pt", 390, "dark")], indirect=["review"]
)
def test_a_class_is_marked_by_keyboard(browser, review, width, scheme):
    def is_sound():
        return (browser.violations(), browser.overflows()) == ([], False)

    words = review.words
    browser.open(review, "", width, scheme)
    assert browser.texts("#views a")[0] == f"{words['queue']} (4)" and is_sound()
    assert browser.texts(".queue .quiet") == ["Gil", "Eva", "Ana, Bia, Caio", "Davi"]

    with_alt(browser, "j")
    arrive(browser, "Gil")
    wait_for(lambda: [each.get_property("naturalWidth") for each in browser.shown("img")] == [1])
    browser.press(Keys.ENTER)
    assert browser.texts("#said") == [words["needsGrade"]] and is_sound()
    browser.press("4,5", Keys.ENTER)

    arrive(browser, "Eva")
    assert browser.texts("#said") == [f"{words['saved']} Gil."]
    browser.press(Keys.ENTER)

    arrive(browser, "Ana")
    assert is_sound()
    browser.press("6", Keys.TAB, MARKUP, Keys.ENTER)

    arrive(browser, "Davi")
    wait_for(lambda: browser.shown("#work summary"))
    with_alt(browser, "m")
    browser.focus.send_keys(Keys.CONTROL, Keys.END, Keys.NULL, Keys.BACKSPACE, ")\n")
    browser.focus.send_keys(Keys.CONTROL, Keys.ENTER)
    wait_for(lambda: browser.focus.get_attribute("name") == "deduction")
    assert "+print(a + b)" in browser.texts(".diff > span") and is_sound()
    browser.press("1,5", Keys.ENTER)

    wait_for(lambda: browser.texts("#views a")[0] == f"{words['queue']} (0)")
    assert words["allDone"] in browser.texts("h2")[0]
    marked = {"Ana": 6, "Bia": 6, "Caio": 6, "Davi": 8.5, "Eva": 5, "Gil": 4.5}
    assert grades(review) == marked
    browser.shown("#views a")[1].click()
    wait_for(lambda: browser.shown("#class"))
    assert browser.texts("td.grade")[:3] == ["6"] * 3 and MARKUP in browser.texts("td.words")[1]

    for name in ("Davi", "Ana"):
        with_alt(browser, "u")
        arrive(browser, name)
    assert grades(review) == marked | {"Ana": 2.5, "Bia": 2.5, "Caio": 2.5, "Davi": 0}
    assert browser.get_log("browser") == []


def test_a_comment_on_a_line_reaches_the_student_and_is_offered_again(browser, review):
    browser.open(review, "#exercise=ex1&student=Bia")
    browser.shown("[name=grade]")[0].send_keys("7")
    browser.shown(".source > span")[2].click()
    browser.press(MARKUP, Keys.ENTER)
    wait_for(lambda: browser.shown(".comment button"))
    assert browser.texts(".source > span")[2].startswith(f"print(b * a)\n{MARKUP}")
    assert browser.shown("[name=grade]")[0].get_property("value") == "7"
    assert (browser.violations(), browser.shown("img")) == ([], [])
    assert grades(review)["Bia"] == 2.5 and browser.texts("#views a")[0] == "To mark (4)"
    assert (
        f"ex1.py, line 3:\n    print(b * a)\n{MARKUP}\n" in Path("o/feedback/Bia.txt").read_text()
    )

    browser.open(review, "#exercise=ex1&student=Ana")
    browser.shown(".earlier button")[0].click()
    assert browser.shown("[name=comment]")[0].get_property("value") == MARKUP

    browser.open(review, "#exercise=ex1&student=Bia")
    browser.shown(".comment button")[0].click()
    wait_for(lambda: not browser.shown(".comment"))


def test_correcting_one_of_a_group_changes_only_that_mark_and_typing_is_kept(browser, review):
    review.mark("Ana", "ex1", grade="9", comment="for Ana")
    browser.open(review, "#exercise=ex1&student=Bia&item=3")
    assert browser.texts("#marking .main") == ["Save and go on (2)"]
    browser.shown("fieldset a")[0].click()
    arrive(browser, "Ana")
    browser.focus.send_keys(Keys.CONTROL, "a", Keys.NULL, "8", Keys.ENTER)
    arrive(browser, "Bia")
    browser.press("4")
    for key, name in (("j", "Davi"), ("k", "Bia")):
        with_alt(browser, key)
        arrive(browser, name)
    browser.press(Keys.ENTER)
    arrive(browser, "Davi")
    assert [grades(review)[each] for each in ("Ana", "Bia", "Caio")] == [8, 4, 4]


def test_an_svg_is_shown_as_text(browser, review):
    browser.open(review, "#exercise=ex1&student=Gil")
    Select(browser.shown("[name=file]")[0]).select_by_index(1)
    wait_for(lambda: browser.texts("#work .source") == [WORK["Gil/x.svg"]])
    assert browser.title.startswith("Gil") and not browser.shown("svg, img, iframe")


def test_the_page_offers_the_grade_that_the_scale_gives_for_a_mended_score(browser, review):
    browser.open(review)
    runs = [(100 * n / 48 * kept, less) for n in range(49) for kept in (1, 0.9) for less in (0, 5)]
    runs.append((16.4, 3.9))  # halfway between two of five steps, but for a float's error
    script = (
        "data.scale = arguments[1]; return arguments[0].map(([s, less]) => gradeFor(s, `${less}`))"
    )
    for scale in (Scale(100), Scale(steps=tuple("abcd")), Scale(steps=tuple("abcde"))):
        expected = [
            format_grade(scale, scale.grade_for(max(0, score - less))) for score, less in runs
        ]
        assert browser.execute_script(script, runs, asdict(scale)) == expected


def test_a_tab_is_told_of_anothers_mark_and_of_a_server_that_is_gone(browser, review):
    browser.open(review, "#exercise=ex1&student=Ana")
    review.mark("Ana", "ex1", grade="9", comment="other tab")
    browser.shown("[name=grade]")[0].send_keys("3", Keys.ENTER)
    wait_for(lambda: "changed elsewhere" in browser.texts("#said")[0])
    assert "the teacher gave 9" in browser.texts("#result")[0] and grades(review)["Ana"] == 9
    assert browser.shown("[name=comment]")[0].get_property("value") == "other tab"

    review.process.kill()
    review.process.wait()
    browser.shown("[name=grade]")[0].send_keys(Keys.ENTER)
    wait_for(lambda: browser.texts("#said")[0].startswith("Not saved"))
    assert browser.shown("[name=grade]")[0].get_property("value") == "3"
