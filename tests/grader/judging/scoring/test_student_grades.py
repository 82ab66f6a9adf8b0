"""How scores, lateness and the teacher's word make a grade, on plain values."""

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import StudentResult, SubmissionResult
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.scoring.student_grades import is_settled, remarks_on, with_grade
from pipeline.grader.judging.student_records import StudentRecord
from pipeline.grader.submissions.student import Student

LIGHT, HEAVY, OPTIONAL = WEIGHTS = {"ex1": 1, "ex2": 3, "ex3": 0}
POLICY = Policy(Scale(10), late_percent=10)


def student_with(given, counts_lateness=False, **facts):
    """`given` has the teacher's scores, by exercise."""
    told = [
        Adjustment("ana", "", own, "seen", counts_lateness=counts_lateness).as_reported(
            key, Scale(10)
        )
        for key, own in given.items()
    ]
    return StudentResult(name="ana", score=None, grade=None, adjustments=told, **facts)


def result_of(scores, given=None, weights=WEIGHTS, **facts):
    """Grade the scores on the three exercises."""
    student = student_with(given or {}, **facts)
    own = {
        name: SubmissionResult(
            name="ana",
            problem=name,
            verdict="WA",
            score=score,
            tests=[],
            late=name in (student.late_for or weights),
        )
        for name, score in zip(weights, scores, strict=True)
    }
    return with_grade(StudentRecord(student, own), weights, POLICY.scale, POLICY.late_percent)


@pytest.mark.parametrize(
    ("scores", "score", "grade"),
    [
        ([100, 100, 0], 100, 10),
        ([0, 100, 100], 75, 7.5),
        ([100 / 3, 0, 0], 8.33, 0.83),
        ([100, 0, None], 25, 2.5),
        ([12.5, 0, 0], 3.13, 0.31),
        ([25, 0, 0], 6.25, 0.63),
        ([40.2, 0, 0], 10.05, 1.01),
        ([None, 100, 100], None, None),
    ],
)
def test_a_grade_is_the_weighted_mean_and_blank_while_a_score_that_counts_is(scores, score, grade):
    result = result_of(scores)
    assert (result.score, result.grade, result.computed_grade) == (score, grade, grade)


@pytest.mark.parametrize("weights", [{OPTIONAL: 0}, {}])
def test_a_grade_is_blank_if_no_exercise_has_weight(weights):
    result = result_of([100] * len(weights), weights=weights)
    assert (result.score, result.grade, result.final_score) == (None, None, None)


@pytest.mark.parametrize(
    ("facts", "grade", "percent"),
    [
        ({"days_late": None}, 10, 0),
        ({"days_late": 0}, 10, 0),
        ({"days_late": 2}, 8, 20),
        ({"days_late": 11}, 0, 100),
        ({"days_late": 2, "late_for": ["ex1"]}, 9.5, 20),
    ],
)
def test_lateness_is_taken_off_the_grade_and_not_off_the_score(facts, grade, percent):
    result = result_of([100, 100, 100], **facts)
    assert (result.grade, result.late_percent) == (grade, percent)
    assert (result.score, result.computed_grade) == (100, 10)


@pytest.mark.parametrize(
    ("given", "grade", "percent"),
    [
        ({None: 95}, 9.5, 0),
        ({None: 0, HEAVY: 100}, 0, 0),
        ({HEAVY: 40}, 5, 20),
        ({LIGHT: 100, HEAVY: 40}, 5.5, 0),
        ({LIGHT: 100}, None, 20),
        ({None: None, HEAVY: None}, None, 20),
    ],
)
def test_a_given_grade_fills_a_blank_and_loses_nothing_for_lateness(given, grade, percent):
    result = result_of([100, None, 0], given, days_late=2)
    assert (result.grade, result.late_percent, result.computed_grade) == (grade, percent, None)


@pytest.mark.parametrize(("given", "grade"), [({HEAVY: 40}, 4.4), ({None: 50}, 4)])
def test_lateness_comes_off_a_mark_that_says_so(given, grade):
    result = result_of([100, None, 0], given, counts_lateness=True, days_late=2)
    assert (result.grade, result.late_percent) == (grade, 20)


def test_each_adjustment_is_told_on_the_teachers_scale():
    told = result_of([0, 0, 0], {HEAVY: 85, None: None}).adjustments
    assert [(each.problem, each.grade, each.comment) for each in told] == [
        ("ex2", 8.5, "seen"),
        (None, None, "seen"),
    ]


@pytest.mark.parametrize(
    ("key", "score", "settles"),
    [(LIGHT, 0, True), (None, 50, True), (HEAVY, 50, False), (LIGHT, None, False)],
)
def test_only_a_grade_for_the_exercise_or_for_the_whole_settles_a_review(key, score, settles):
    assert is_settled(LIGHT, student_with({key: score})) == settles


def test_lateness_that_is_not_known_exactly_is_said_where_it_would_cost():
    work = Tree({"a.c": File("a.c")})
    students = [
        Student("ana", tree=work),
        Student("bia", tree=work, days_late=1, is_lateness_a_minimum=True),
        Student("caio", tree=work, days_late=0),
        Student("absent"),
    ]
    said = [(each.id, each.values["names"]) for each in remarks_on(POLICY, students)]
    assert said == [("lateness-unknown", "ana"), ("lateness-at-least", "bia")]
    assert remarks_on(Policy(), students) == []
