"""Every file is used or listed, and what the teacher handed out is no one's work."""

from pathlib import Path

import pytest

from tests.support.folders import ADDS, MULTIPLIES, graded, sums
from tests.support.grading import scores, under

pytestmark = [pytest.mark.needs("sandbox"), pytest.mark.usefixtures("no_counterexamples")]

TESTS = sums("1", "2")
LIST = under("ex1", TESTS) | under("ex2", TESTS) | {"ex2/1.out": "7\n"}
KEYS = {name: text for name, text in LIST.items() if name.endswith(".out")}


def test_each_file_that_gave_no_result_is_listed_with_its_reason():
    files = {
        "ex1.py": "import parte\n" + ADDS,
        "parte.py": "",
        "ex1_velho.py": MULTIPLIES,
        "ex7.py": MULTIPLIES,
        "<b>relatorio.pdf": "%PDF-",
        "ex1.zip": "PK",
        ".vscode/tasks.json": "",
        ".DS_Store": "",
        "t/1.in": TESTS["1.in"],
    }
    results = graded(LIST, {"ana": files}, out="out")
    reasons = {each.file: each.why for each in results.students[0].unused}
    assert reasons == {
        ".vscode": "it is hidden, temporary or made by a tool",
        "<b>relatorio.pdf": "it is in no program that was graded, and answers no test",
        "ex1.zip": reasons["ex1.zip"],
        "ex1_velho.py": "ex1.py was graded instead",
        "ex7.py": "it is in no program that was graded, and answers no test",
        "t/1.in": "it is a copy of a file that the teacher gave",
    }
    assert "damaged" in reasons["ex1.zip"]
    assert results.skipped == [f"ana/{file}: {why}" for file, why in reasons.items()]
    assert "ex1_velho.py: ex1.py was graded instead" in Path("out/feedback/ana.txt").read_text()
    assert "&lt;b&gt;relatorio.pdf" in Path("out/feedback/ana.html").read_text()
    assert r"\u003cb\u003erelatorio.pdf: it is in no" in Path("out/report.html").read_text()


STUDENTS = {
    "a program and the tests": {"ex1.py": ADDS, **under("testes", LIST)},
    "a program and the keys": {"ex1.py": ADDS, **KEYS},
    "only the tests": LIST,
    "only answers": KEYS,
    "answers beside their inputs": LIST | {"ex2/2.out": "0\n"},
}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [[100, 0], [100, None], [None, None], [100, 100], [100, 50]]),
        ({"exercise.toml": "output_only = true"}, [*[[100, 100]] * 4, [100, 50]]),
    ],
)
def test_the_tests_earn_nothing_when_they_are_handed_back(rules, expected):
    results = graded(LIST | rules, STUDENTS)
    assert [scores(results, name) for name in STUDENTS] == expected


def test_a_change_to_one_exercise_is_no_change_to_the_work_for_another():
    files = {"ex1.py": "def f():\n    pass\n", "ex2.py": ADDS}
    before = graded(LIST, {"ana": files}).submissions
    after = graded({}, {"ana": {"ex1.py": files["ex1.py"] + "#"}}).submissions
    assert [a.work == b.work for a, b in zip(before, after, strict=True)] == [False, True]
