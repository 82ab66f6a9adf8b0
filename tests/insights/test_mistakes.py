from pathlib import Path

from pipeline import grade
from pipeline.grading.results import SubmissionResult, SuiteSummary, outcome
from pipeline.insights.mistakes import mistakes_in
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import SUM, results_in

KEYS = ["5", "14", "10", "4"]


def class_of(**students):
    """Each has the answers that differ from the keys, by the test's number."""
    files = {}
    for name, own in students.items():
        files |= {f"c/{name}/{n}.out": own.get(n, key) for n, key in enumerate(KEYS, 1)}
    return files


def test_the_same_failures_with_the_same_outputs_are_one_mistake():
    product, long = {1: "6", 2: "40"}, "x\n" * 500
    students = class_of(
        ana={3: "0"},
        bia={3: "0 \r\n"},
        caio=product,
        davi=product,
        eva=product,
        fabio={1: "6"},
        gil={3: "1"},
        hugo={4: f"{long}a"},
        iris={4: f"{long}b"},
        jade={},
        kim={},
    )
    write_tree(Path.cwd(), SUM | students | {"t/exercise.toml": 'hidden = ["1"]'})
    results = grade(tests="t", class_="c")
    assert [(each.names, each.tests, each.example) for each in results.mistakes] == [
        (["caio", "davi", "eva"], ["1", "2"], "2"),
        (["ana", "bia"], ["3"], "3"),
    ]
    assert results.doubtful_keys == []


def test_a_key_that_most_of_the_class_contradicts_is_said_first(tmp_path):
    students = class_of(ana={}, bia={3: ""}, caio={2: "1", 3: ""})
    write_tree(tmp_path, SUM | students | {"t/2.out": "15", "t/exercise.toml": 'hidden = ["2"]'})
    said = pipeline("grade", "--tests", "t", "--class", "c", "-o", "o", status=1).stdout
    heading, line, *_ = said.splitlines()
    assert "Doubtful keys" in heading and "test 2, 2 of 3 students" in line and "14" not in said
    results = results_in(tmp_path / "o")
    assert [each["test"] for each in results["doubtful_keys"]] == ["2"]
    assert [each["score"] for each in results["students"]] == [75, 50, 50]


def test_a_built_in_solvers_key_is_not_doubted(tmp_path):
    answers = {f"c/{name}/1.out": "7" for name in ("ana", "bia")}
    write_tree(tmp_path, {"loteria/1.in": LOTERIA, "loteria/1.out": LOTERIA_ANSWER} | answers)
    results = grade(tests="loteria", class_="c")
    assert (len(results.mistakes), results.doubtful_keys) == (1, [])


def test_the_members_of_a_group_share_no_mistake_with_each_other():
    suite = SuiteSummary(problem=None, is_generated=False, compare="lines", tests=["1"])
    failed = {"problem": None, "verdict": "WA", "score": 0, "tests": [outcome("1", "WA")]}
    pair = [SubmissionResult(name=name, group="A", **failed) for name in ("ana", "bia")]
    assert list(mistakes_in(suite, pair)) == []
    (mistake,) = mistakes_in(suite, [*pair, SubmissionResult(name="caio", **failed)])
    assert mistake.names == ["ana", "bia", "caio"]
