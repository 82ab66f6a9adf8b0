"""The report and the feedback page, in a browser."""

from urllib.parse import urlencode

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from pipeline import grade
from tests.support.command import wait_for, write_tree
from tests.support.grading import c_program, exercise, python, under

pytestmark = pytest.mark.needs("chromium", "chromedriver", "sandbox")
MARKUP = "<img src=x onerror=document.title=1>"
LONG = "Maria Eduarda de Albuquerque Cavalcanti Vasconcelos de Andrade Gonçalves Nascimento"
CRASH = f"# 😀 </script>{MARKUP}\nprint('{MARKUP}')\nprint(1 // 0)\n"
WORK = {
    "Fábio D\u2019Ávila/ex1.py": python("a + b"),
    "Fábio D\u2019Ávila/ex2.py": python("a * b"),
    f"{LONG}/ex1.py": python("a * b"),
    f"{MARKUP}/ex1.py": CRASH,
    "Bia/ex1.py": python("'', a + b"),
    "Bia/ex3.py": "(",
    "Caio/lista.pdf": "%PDF-",
    "Dora/ex1/1.out": "5",
    "Dora/ex1/2.out": "14",
    "Dora/ex1/3.out": "10",
}
FABIO = "Fábio D\u2019Ávila"
EVERYONE = [MARKUP, "Bia", "Caio", "Dora", FABIO, LONG]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    tests = exercise("a + b", "t/ex1") | exercise("a * b", "t/ex2") | exercise("a - b", "t/ex3")
    rules = {"t/ex1/exercise.toml": 'hidden = ["2"]', "a.csv": "student,grade,comment\nBia,9,Oral"}
    write_tree(folder, tests | rules | under("c", WORK))
    grade(
        class_=folder / "c",
        tests=folder / "t",
        out=folder / "out",
        max_grade=10,
        adjust=folder / "a.csv",
    )
    return folder / "out"


@pytest.fixture
def visit(browser, out):
    def open_at(width=1400, scheme="light", **address):
        browser.open(out / "report.html", f"#{urlencode(address)}", width, scheme)

    yield open_at
    assert browser.get_log("browser") == [] and browser.shown("img") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def rows(browser):
    return [row.split() for row in browser.texts("tbody tr")]


def test_it_opens_on_the_class_below_what_needs_the_teacher(browser, visit):
    visit()
    assert browser.texts("tbody th") == EVERYONE
    assert browser.texts("thead th") == [
        "Name",
        "Grade",
        "ex1",
        "ex2",
        "ex3",
        "Lateness",
        "Adjustments",
    ]
    assert " ".join(rows(browser)[1]).startswith("Bia 9 0 PE 0 NO 0 CE – the teacher gave 9: Oral")
    assert rows(browser)[2][:3] == ["Caio", "review", "review"]
    assert "Caio: nothing that can be graded" in browser.texts(".finding")[0]
    assert "For the teacher only" in browser.texts("header")[0]


@pytest.mark.parametrize("address", [{}, {"exercise": "ex1"}])
def test_each_bar_and_each_count_leads_to_as_many_students(browser, visit, address):
    visit(**address)
    counted = ".histogram a, .figures a, .exercise .ranking a"
    counts = [
        int((each.find_elements("tag name", "b") or [each])[0].text.partition("/")[0])
        for each in browser.shown(counted)
    ]
    assert sum(map(int, browser.texts(".histogram a b"))) == len(EVERYONE)
    for at, count in enumerate(counts):
        link = browser.shown(counted)[at]
        link.click()
        wanted = link.get_attribute("href").partition("show=")[2].replace("%3A", ":")
        choice = browser.shown("select")[0]
        wait_for(lambda: choice.get_property("value") == wanted.replace("%2F", "/"))  # noqa: B023
        assert len(rows(browser)) == count


def test_names_in_lists_and_the_exercises_bars_are_links(browser, visit):
    visit()
    browser.shown(".finding a")[0].click()
    browser.arrive("Caio")
    visit()
    assert browser.texts(".ranking b") == ["40", "20", "0"]
    browser.shown(".ranking a")[1].click()
    browser.arrive("ex2")


def test_a_badge_stays_whole_and_an_output_is_copied_without_its_numbers(browser, out):
    browser.open(next(out.glob("feedback/Maria*.html")), "", 390)
    copied = "getSelection().selectAllChildren(arguments[0]); return getSelection().toString()"
    assert browser.execute_script(copied, browser.shown("pre")[1]).strip() == "5"
    assert all(each.rect["height"] < 25 for each in browser.shown(".badge"))


def test_a_result_has_the_input_both_outputs_the_source_and_the_command(browser, visit):
    visit()
    browser.shown("thead a")[0].click()
    browser.arrive("ex1")
    assert browser.texts("thead th.test") == ["ex1/1", "ex1/2 (hidden)", "ex1/3", "ex1/4"]
    browser.shown("tbody tr:last-child td.test a")[1].click()
    browser.arrive(LONG)
    browser.refresh()
    given, expected, got, source, command = browser.texts("pre")
    assert (given, expected, got) == ("10 4", "1 │ ▸14", "1 │ ▸40")
    assert source.split("\n") == python("a * b").splitlines() and command.endswith(" ./ex1.py")
    assert browser.texts(".source .f") == ["map", "int", "input", "print"]


def test_a_students_text_stays_text_and_a_crash_marks_its_line(browser, visit):
    visit(exercise="ex1", student=MARKUP)
    assert browser.texts(".source > span") == CRASH.splitlines()
    assert browser.texts(".source .s") == [f"'{MARKUP}'"]
    assert browser.texts(".crashed") == ["print(1 // 0)"] and f"1 │ {MARKUP}" in browser.texts(
        "pre"
    )


@pytest.mark.parametrize(
    ("address", "said", "unsaid"),
    [
        ({"student": "Bia"}, "the spaces at the start of the line differ", "Nothing"),
        ({"student": MARKUP}, "ZeroDivisionError", "Nothing"),
        ({"student": "Dora"}, "Answers missing", "Nothing handed in"),
        ({"student": "Caio"}, "only: lista.pdf", "Nothing handed in"),
        ({"exercise": "ex3"}, "No submission got as far as the tests", "passed them all"),
    ],
)
def test_each_summary_is_true(browser, visit, address, said, unsaid):
    visit(**{"exercise": "ex1"} | address)
    (text,) = browser.texts("main")
    assert said in text and unsaid not in text


def test_filters_and_order_are_in_the_address_and_survive_back(browser, visit):
    visit(exercise="ex1")
    browser.shown("input[type=search]")[0].send_keys("d'avila fabio")
    assert browser.texts("tbody th") == [FABIO]
    browser.shown("tbody th a")[0].click()
    browser.arrive("Fábio")
    browser.back()
    browser.arrive("ex1")
    assert browser.texts("tbody th") == [FABIO]
    browser.shown("input[type=search]")[0].send_keys(Keys.CONTROL, "a", Keys.DELETE)
    Select(browser.shown("select")[0]).select_by_visible_text("Not accepted")
    for _ in range(2):
        browser.shown("th.result button")[0].click()
    address = browser.current_url
    browser.get("about:blank")
    browser.back()
    assert browser.current_url == address
    assert browser.texts("tbody th") == ["Dora", LONG, MARKUP, "Bia", "Caio"]
    assert Select(browser.shown("select")[0]).first_selected_option.text == "Not accepted"


def test_the_keyboard_moves_enters_a_result_and_returns_to_its_cell(browser, visit):
    visit(exercise="ex1")
    browser.shown("input[type=checkbox]")[0].send_keys(Keys.TAB)
    assert browser.focus.text == MARKUP
    browser.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
    cell = browser.focus
    browser.press(Keys.ENTER)
    browser.arrive("Bia")
    assert (browser.focus.tag_name, browser.texts("pre")[0]) == ("h2", "10 4")
    browser.shown(".strip [aria-current]")[0].send_keys(Keys.RIGHT)
    wait_for(lambda: browser.texts("pre")[0] == "9 1")
    assert browser.focus.text == "ex1/3 PE"
    browser.press(Keys.ESCAPE)
    browser.arrive("ex1")
    assert browser.focus == cell
    browser.press(Keys.UP, Keys.UP)
    assert browser.focus.text == "ex1/2 (hidden)"


def test_after_back_escape_returns_to_the_list_that_the_result_came_from(browser, visit):
    visit(exercise="ex1")
    browser.shown("tbody th a")[1].click()
    browser.arrive("Bia")
    browser.shown("#views a")[0].click()
    wait_for(lambda: browser.shown("#class"))
    browser.back()
    browser.arrive("Bia")
    browser.press(Keys.ESCAPE)
    browser.arrive("ex1")
    assert browser.shown(".exercise") and not browser.shown("#class")


@pytest.mark.parametrize("width", [390, 1400])
def test_a_long_name_is_whole_and_leaves_room_for_results(browser, visit, width):
    visit(width)
    name, result = (browser.shown(f"tbody tr:last-child {each}")[0] for each in ("th a", ".result"))
    assert browser.execute_script(
        "return arguments[0].scrollWidth <= arguments[0].clientWidth", name
    )
    assert result.rect["x"] + result.rect["width"] < width - 40 and not browser.overflows()


@pytest.mark.needs("axe")
@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (390, "dark")])
def test_axe_finds_nothing(browser, visit, out, width, scheme):
    for address in ({}, {"exercise": "ex1"}, {"exercise": "ex1", "student": MARKUP}):
        visit(width, scheme, **address)
        assert (browser.violations(), browser.overflows()) == ([], False)
    browser.open(next(out.glob("feedback/_img*.html")), "", width, scheme)
    assert (browser.violations(), browser.overflows()) == ([], False)
    assert browser.title == MARKUP and f"1 │ {MARKUP}" in browser.texts("pre")


@pytest.mark.needs("pdftotext")
def test_paper_has_every_column_and_the_headers_on_every_page(browser, tmp_path):
    tests = [f"caso{n}" for n in range(19, 50)]
    files = {f"t/{test}.{kind}": "1\n" for test in tests for kind in ("in", "out")}
    write_tree(tmp_path, files | {f"c/aluno{n}/caso49.out": str(n) for n in range(100, 170)})
    grade(class_="c", tests="t", out="out")
    browser.open(tmp_path / "out/report.html", "#exercise=")
    pages = [page for page in browser.printed(tmp_path / "page.pdf") if "aluno" in page]
    assert pages and all("Name" in page and "caso" in page for page in pages)
    words = "".join(pages).split()
    assert set(tests) <= set(words)
    assert words.count("WA") >= 70 and words.count("aluno169") == 3 < len(pages)


@pytest.fixture(scope="module")
def revealing(tmp_path_factory):
    """The report on a class with a shared mistake, a copy and a program that probing exposes."""
    tables = "".join(f"t{n} = [x * {n} for x in range({n})]  # {MARKUP}\n" for n in range(9))
    work = {
        f"c/{MARKUP}/a.py": python("a * b") + tables,
        "c/Bia/a.py": "own = {1: 2}.get(3) or 'x'.upper()\n\n" + python("a * b") + tables,
        "c/Caio/a.py": python("abs(a) + b"),
        "t/generator.c": c_program('puts("-1 1");'),
        "t/solution.py": python("a + b"),
        "t/exercise.toml": "generated_tests = 0",
    }
    folder = write_tree(tmp_path_factory.mktemp("revealing"), exercise("a + b") | work)
    grade(tests=folder / "t", class_=folder / "c", out=folder / "o", probe=True, similarity=True)
    return folder / "o/report.html"


@pytest.mark.needs("gcc", "axe")
@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (390, "dark")])
def test_what_the_class_reveals_leads_to_examples_and_to_pairs(browser, revealing, width, scheme):
    browser.open(revealing, "", width, scheme)
    assert "Doubtful keys" in browser.texts(".finding summary")[0]

    browser.open(revealing, "#exercise=", width, scheme)
    browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = 1")
    doubts, mistakes, exposed, pairs = browser.texts(".insight")
    assert "2 of the 3 programs" in doubts and "Caio" in exposed and "% alike" in pairs
    assert "fail tests 1, 2, 3 in the same way" in mistakes and "expected '5', got '6'" in mistakes
    assert (browser.violations(), browser.overflows()) == ([], False)

    browser.shown(".insight li a")[0].click()
    wait_for(lambda: len(browser.shown(".sides .source")) == 2)
    marked = browser.texts(".shared")
    assert any("t8 = " in each for each in marked) and not any("own" in each for each in marked)
    assert (browser.violations(), browser.overflows(), browser.shown("img")) == ([], False, [])


@pytest.mark.needs("axe")
def test_a_pair_with_earlier_work_shows_its_source_and_what_the_two_share(browser, tmp_path):
    copy = f"# soma os dois {MARKUP}\n" + python("a + b")
    work = {"c/Ana/a.py": copy, "c/Bia/a.py": python("b + a"), f"old/{MARKUP}.py": copy}
    write_tree(tmp_path, exercise("a + b") | work)
    grade(tests="t", class_="c", out="o", similarity_with="old")
    browser.open(tmp_path / "o/report.html", "#exercise=", 390)
    browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = 1")
    browser.shown(".insight li a")[0].click()
    wait_for(lambda: len(browser.shown(".sides .source")) == 2)
    assert browser.texts(".sides h3") == ["Ana", f"old/{MARKUP}.py (earlier work)"]
    assert browser.texts(".traits li") == [
        f"The same comment: # soma os dois {MARKUP} in no other program"
    ]
    assert (browser.violations(), browser.overflows(), browser.shown("img")) == ([], False, [])


@pytest.mark.needs("gcc", "pdftotext")
def test_a_doubtful_key_is_flagged_and_a_mistake_prints_with_no_names(browser, revealing, tmp_path):
    browser.open(revealing, "#exercise=&student=Bia&test=1")
    assert "Check this test's key" in browser.texts("#result .finding")[0]
    browser.open(revealing, "#exercise=&mistake=1")
    (page,) = browser.printed(tmp_path / "page.pdf")
    assert "2 students fail" in page and "expected '5', got '6'" in page
    assert not any(each in page for each in ("Bia", "img", "a.py", "teacher"))
