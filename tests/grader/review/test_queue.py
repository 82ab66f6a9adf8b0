"""What the queue holds, and in which order, on plain values."""

from pipeline.grader.judging.results import Adjusted
from pipeline.grader.judging.run_results import BrokenRule, judge_error, outcome
from pipeline.grader.review.queue import queue_of
from tests.support.results import results_of

RULE = [BrokenRule(message="no loop", demand="no loop", file="a.c", penalty=50)]
WORK = {
    "right": ("AC", {}),
    "absent": ("NO", {}),
    "wrong": ("WA", {}),
    "semicolon": ("CE", {"compiler_output": "a.c:3:1: error: expected ';' before 'return'"}),
    "comma": ("CE", {"compiler_output": "b.c:9:5: error: expected ',' or ';' before 'x'"}),
    "name": ("CE", {"compiler_output": "a.c:3:1: error: 'x' undeclared (first use here)"}),
    "rule": ("AC", {"broken_rules": RULE}),
    "rule and wrong": ("WA", {"broken_rules": RULE}),
    "pdf": ("NO", {"score": None}),
    "other pdf": ("NO", {"score": None}),
}


def test_each_student_is_in_one_item_with_those_whom_the_same_grade_fits():
    results = results_of(WORK)
    results.students[0].outdated = [Adjusted(problem="ex1", grade=5, comment="")]
    names = list(WORK)
    assert [(e.kind, [names[at] for at in e.students]) for e in queue_of(results, results)] == [
        ("blank", ["pdf"]),
        ("blank", ["other pdf"]),
        ("rule", ["rule"]),
        ("rule", ["rule and wrong"]),
        ("outdated", ["right"]),
        ("failure", ["semicolon", "comma"]),
        ("failure", ["wrong"]),
        ("failure", ["name"]),
    ]


def test_judge_errors_share_an_item_only_if_they_have_one_cause():
    causes = {"ana": "no disk", "bia": "no javac", "caio": "no disk"}
    results = results_of(
        {
            name: ("JE", {"score": None, "tests": [outcome("1", "JE", judge_error(cause))]})
            for name, cause in causes.items()
        }
    )
    assert [(each.students, each.title) for each in queue_of(results, results)] == [
        ([0, 2], "the judge failed: no disk"),
        ([1], "the judge failed: no javac"),
    ]
