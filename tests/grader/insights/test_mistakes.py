from pathlib import Path

import pytest

from pipeline import grade
from pipeline.compare.assessing import normalized_output
from pipeline.compare.options import Comparison
from pipeline.grader.insights.mistakes import mistakes_in
from pipeline.grader.judging.results import ExerciseSummary, SubmissionResult
from pipeline.grader.judging.run_results import outcome
from pipeline.messages.notes import note
from pipeline.reading.source import Source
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
    _, heading, line, *_ = said.splitlines()
    assert "Doubtful keys" in heading and "test 2, 2 of the 3 programs" in line and "14" not in said
    results = results_in(tmp_path / "o")
    assert [each["test"] for each in results["doubtful_keys"]] == ["2"]
    assert [each["score"] for each in results["students"]] == [75, 50, 50]


NEAR = {"absolute_tolerance": 1e-3, "relative_tolerance": 1e-3}


@pytest.mark.parametrize(
    ("how", "key", "same", "other"),
    [
        (Comparison("relaxed"), "5", ["6", "Numero 1: Soma = 6,0", "A soma de 2 e 3 vale 6"], "60"),
        (Comparison("relaxed"), "5", ["3", "Soma: 3"], "2"),
        (Comparison("relaxed"), "5", ["9" * 40], "9" * 39 + "8"),
        (Comparison("relaxed"), "*\n**\n", ["*\n*\n", "* \n*"], "**"),
        (Comparison("relaxed", **NEAR), "5", ["Media: 2,50", "2.500001"], "2.6"),
        (Comparison("tokens", **NEAR), "5", ["Sim 2.5", "SIM\n2.500001"], "Sim 2.6"),
        (Comparison("tokens", **NEAR), "5", ["0", "-0.00001"], "1.7976931348623157e308"),
        (Comparison("tokens"), "5", ["a 2.5", "A  2.5\n"], "a 2.50"),
        (Comparison("numbers", at_end=True), "5", ["6", "Valor 1: soma 6"], "6 1"),
        (Comparison("words"), "e primo", ["nao sei", "Digite: NAO sei!"], "eu sei"),
        (Comparison("lines"), "5", ["6", "6 \r\n"], "Soma: 6"),
    ],
)
def test_outputs_are_the_same_if_they_differ_only_in_what_is_not_compared(how, key, same, other):
    def normalized(output):
        return b"".join(
            normalized_output(*(Source(each.encode()) for each in ("2 3", key, output)), how)
        )

    assert len(set(map(normalized, same))) == 1 and normalized(other) != normalized(same[0])


def test_a_key_is_doubted_whatever_the_students_labels(tmp_path):
    students = class_of(ana={2: "Soma: 14"}, bia={2: "Digite: o total e 14"}, caio={})
    write_tree(tmp_path, SUM | students | {"t/2.out": "15"})
    (doubt,) = grade(tests="t", class_="c", compare="relaxed").doubtful_keys
    assert doubt.names == ["ana", "bia", "caio"]


def test_with_no_output_to_compare_the_rulings_must_be_the_same():
    suite = ExerciseSummary(problem=None, is_generated=False, compare="lines", tests=["1"])
    said = {"ana": "too many guesses", "bia": "out of range", "caio": "too many guesses"}
    submissions = [
        SubmissionResult(
            name=name,
            problem=None,
            verdict="WA",
            score=0,
            tests=[outcome("1", "WA", note("said", "{said}", said=check_result))],
        )
        for name, check_result in said.items()
    ]
    assert [each.names for each in mistakes_in(suite, submissions)] == [["ana", "caio"]]


def test_a_built_in_solvers_key_is_not_doubted(tmp_path):
    answers = {f"c/{name}/1.out": "7" for name in ("ana", "bia")}
    write_tree(tmp_path, {"loteria/1.in": LOTERIA, "loteria/1.out": LOTERIA_ANSWER} | answers)
    results = grade(tests="loteria", class_="c")
    assert (len(results.mistakes), results.doubtful_keys) == (1, [])


def test_the_members_of_a_group_share_no_mistake_with_each_other():
    suite = ExerciseSummary(problem=None, is_generated=False, compare="lines", tests=["1"])
    failed = {"problem": None, "verdict": "WA", "score": 0, "tests": [outcome("1", "WA")]}
    pair = [SubmissionResult(name=name, group="A", **failed) for name in ("ana", "bia")]
    assert list(mistakes_in(suite, pair)) == []
    (mistake,) = mistakes_in(suite, [*pair, SubmissionResult(name="caio", **failed)])
    assert mistake.names == ["ana", "bia", "caio"]
