"""A suggested test changes no grade until the teacher accepts it. The students are made up."""

import shutil
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from tests.support.command import wait_for, write_tree
from tests.support.grading import c_program, results_in, under
from tests.support.review import Review

pytestmark = pytest.mark.needs("sandbox", "gcc")


def program(expression):
    return c_program(f'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", {expression});')


MAXIMUM = {"1.in": "1 2\n", "1.out": "2\n", "2.in": "3 -2\n", "2.out": "3\n", "3.in": "-1 1\n"}
MAXIMUM |= {"3.out": "1\n", "solution.c": program("a > b ? a : b")}
GROUPS = """groups = [
  { name = "small", tests = ["1"], points = 40 },
  { name = "signs", tests = ["2", "3"], points = 60 },
]"""
CLASS = {
    "Ana/ex1.c": program("b > a ? b : a"),
    "Bia/ex1.c": program("a == b && a > 0 ? 0 : a > b ? a : b"),
    "Caio/ex1.c": program("a < 0 && b < 0 ? 0 : a > b ? a : b"),
}


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probed")
    tests = under("t/ex1", MAXIMUM | {"exercise.toml": GROUPS}) | under("t/ex2", MAXIMUM)
    write_tree(folder, tests | under("c", CLASS))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        grade(class_="c", tests="t", out="o", probe=True)
    return folder


@pytest.fixture
def review(probed):
    shutil.copytree(probed / "o", "o")
    with Review("o") as running:
        yield running


def suggested_for(review, name):
    tests = review.data["review"]["suggestions"]["tests"]
    return next(each["name"] for each in tests if review.names.index(name) in each["students"])


def decide(review, test, decision, **more):
    choice = {"problem": "ex1", "name": test, "decision": decision}
    return review.ask("/decisions", choice | more)


def scores():
    own = (each for each in results_in(Path("o"))["submissions"] if each["problem"] == "ex1")
    return [each["score"] for each in own]


def test_an_accepted_test_counts_in_every_later_grading_until_it_is_taken_back(review, probed):
    test = suggested_for(review, "Bia")
    assert "choose the group" in decide(review, test, "accepted").json["error"]
    reply = decide(review, test, "accepted", group="signs").json
    assert reply["suggestions"]["areGradesBehind"] and not review.wait_for_reports()
    assert scores() == [100, 100, 100] and results_in(Path("o"))["pending_decisions"] == 1

    assert review.ask("/gradings", {}).status == 200
    assert scores() == [100, 80, 100]
    assert [each["name"] for each in results_in(Path("o"))["changes"]] == ["Bia"]
    review.load()
    assert not review.data["review"]["suggestions"]["areGradesBehind"]
    assert review.run("Bia", 0, "ex1.c")["mend"]["score"] == 80

    def graded_anew():
        grade(class_=probed / "c", tests=probed / "t", out="o")
        review.load()
        return scores()

    assert graded_anew() == [100, 80, 100]
    assert Path(f"o/suggested-tests/ex1/{test}.in").read_text() == "1 1\n"
    assert decide(review, test, None).json["suggestions"]["areGradesBehind"]
    assert graded_anew() == [100, 100, 100]


def test_dismissing_a_test_withdraws_its_findings_and_no_others(review):
    test = suggested_for(review, "Caio")
    reply = decide(review, test, "dismissed").json
    assert reply["exposed"][0][0]["students"] == [review.names.index("Bia")]
    assert not reply["suggestions"]["areGradesBehind"] and not review.wait_for_reports()
    results = results_in(Path("o"))
    assert (results["probes"][0]["names"], results["probes"][0]["dismissed"]) == (["Bia"], 1)
    assert [e["name"] for e in results["submissions"] if e["counterexample"]] == ["Bia"]
    assert not Path(f"o/suggested-tests/ex1/{test}.in").exists() and scores() == [100] * 3

    decide(review, test, None)
    assert not review.wait_for_reports()
    assert results_in(Path("o"))["probes"][0]["names"] == ["Bia", "Caio"]


def test_a_decision_is_for_its_own_tests_and_its_own_groups(review, probed):
    test = suggested_for(review, "Bia")
    decide(review, test, "accepted", group="signs")
    shutil.copytree(probed / "t", "next-week")
    assert grade(class_=probed / "c", tests="next-week", out="o").decisions == []
    assert scores() == [100] * 3

    shutil.copytree(probed / "t", "t")
    Path("t/ex1/exercise.toml").write_text(GROUPS.replace("signs", "others"))
    results = grade(class_=probed / "c", tests="t", out="o")
    assert "none of the groups" in str(results.inferences) and scores() == [100] * 3

    Path("t/ex1/exercise.toml").unlink()
    shutil.copytree("o/suggested-tests/ex1", "t/ex1", dirs_exist_ok=True)
    results = grade(class_=probed / "c", tests="t", out="o")
    assert len(results.problems[0].tests) == 4 and scores() == [100, 75, 100]

    Path("o/.grading/decisions.json").write_text("{")
    with pytest.raises(UsageError, match=r"decisions\.json is damaged"):
        grade(class_=probed / "c", tests="t", out="o")


def test_an_assistant_decides_nothing(probed):
    shutil.copytree(probed / "o", "o")
    with Review("o", "--as", "rui") as review:
        refusals = [decide(review, suggested_for(review, "Bia"), "dismissed")]
        refusals.append(review.ask("/gradings", {}))
    assert all("Only the teacher" in each.json["error"] for each in refusals)


def test_a_class_that_has_moved_is_named_and_the_decision_is_kept(probed):
    shutil.copytree(probed / "c", "c")
    shutil.copytree(probed / "o", "o")
    kept = Path("o/.grading/grading.json")
    kept.write_text(kept.read_text().replace('"classes": ["c"]', '"classes": ["gone"]'))
    with Review("o") as review:
        decide(review, suggested_for(review, "Bia"), "accepted", group="small")
        assert "gone: no such file; run" in review.ask("/gradings", {}).json["error"]
    grade(class_="c", tests=probed / "t", out="o")
    assert scores() == [100, 80, 100]


@pytest.mark.needs("chromium", "chromedriver", "axe")
def test_tests_are_decided_on_in_the_page(review, browser):
    def click(title):
        next(e for e in browser.shown("#suggested button") if e.text == title).click()

    browser.open(review, "#suggested=")
    assert browser.texts("#views a")[1] == "Suggested tests (2)"
    assert (browser.violations(), browser.overflows()) == ([], False)
    click("Accept")
    wait_for(lambda: browser.texts("#views a")[1] == "Suggested tests (1)")
    click("Dismiss")
    wait_for(lambda: browser.texts("#views a")[1] == "Suggested tests (0)")
    assert browser.focus.text == "Undo" and browser.violations() == []
    click("Grade again")
    wait_for(lambda: sorted(scores()) == [80, 100, 100])
    wait_for(lambda: browser.execute_script("return !suggestions.areGradesBehind"))
    assert sorted(browser.texts("#suggested b")) == ["You accepted it: small", "You dismissed it"]
