"""How scores, lateness and the teacher's word make a grade, on plain values."""

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.grades import Policy, is_settled, remarks_on, standing
from pipeline.grader.judging.scales import Scale
from pipeline.grader.submissions.student import Student
from tests.support.values import exercise_named

LIGHT, HEAVY = exercise_named("ex1"), exercise_named("ex2", weight=3)
OPTIONAL = exercise_named("ex3", weight=0)
POLICY = Policy(Scale(10), late_percent=10)


def result_of(scores, given=None, **facts):
    """Grade the scores on the three exercises. `given` has the teacher's scores, by exercise."""
    adjustments = {key: Adjustment("ana", "", own, "seen") for key, own in (given or {}).items()}
    by_exercise = dict(zip([LIGHT, HEAVY, OPTIONAL], scores, strict=True))
    return standing(Student("ana", **facts), by_exercise, adjustments, POLICY)


@pytest.mark.parametrize(
    ("scores", "score", "grade"),
    [
        ([100, 100, 0], 100, 10),
        ([0, 100, 100], 75, 7.5),
        ([100 / 3, 0, 0], 8.33, 0.83),
        ([100, 0, None], 25, 2.5),
        ([None, 100, 100], None, None),
    ],
)
def test_a_grade_is_the_weighted_mean_and_blank_while_a_score_that_counts_is(scores, score, grade):
    result = result_of(scores)
    assert (result.score, result.grade, result.computed_grade) == (score, grade, grade)


@pytest.mark.parametrize("scores", [{OPTIONAL: 100}, {}])
def test_a_grade_is_blank_if_no_exercise_has_weight(scores):
    result = standing(Student("ana"), scores, {}, POLICY)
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
    assert is_settled(LIGHT, {key: Adjustment("ana", "", score, "seen")}) == settles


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
