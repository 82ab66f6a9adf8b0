"""Computes a student's score and grade over all the exercises, for every report."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import Adjusted, StudentResult, SubmissionResult
from pipeline.grader.judging.scales import Scale, after_penalty
from pipeline.grader.judging.scoring.submission_scores import rounded
from pipeline.grader.judging.student_records import StudentRecord
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import Note, note

Weights = Mapping[str | None, float]
"""The weight of each exercise, by its name."""


class GradeTerm(NamedTuple):
    """A part of the sum that gives a grade: one exercise, or the mean of them all."""

    computed: float | None  # out of 100
    given: float | None  # by the teacher, in place of `computed`
    late_percent: float  # taken off whichever of those counts
    weight: float = 1

    @property
    def score(self) -> float | None:
        counted = self.computed if self.given is None else self.given
        return None if counted is None else after_penalty(counted, self.late_percent)


class GradeSum(NamedTuple):
    """How a student's scores make their grade."""

    exercises: list[GradeTerm]
    whole: GradeTerm


def sum_of(record: StudentRecord, weights: Weights, late_percent: float) -> GradeSum:
    """Return the terms of a student's grade. Each day of lateness costs `late_percent`."""
    student, penalty = record.student, _late_penalty(record.student, late_percent)
    terms = []
    for name, result in record.submissions.items():
        given = student.adjustment_of(name) if name else None
        cost = penalty if result.late and not _is_final(given) else 0
        terms.append(
            GradeTerm(unrounded_score(result), given.score if given else None, cost, weights[name])
        )
    mean, whole = _weighted_mean(terms), student.adjustment_of(None)
    if whole is None or whole.score is None:
        return GradeSum(terms, GradeTerm(mean, None, 0))
    return GradeSum(terms, GradeTerm(mean, whole.score, 0 if whole.is_final else penalty))


def with_grade(
    record: StudentRecord, weights: Weights, scale: Scale, late_percent: float
) -> StudentResult:
    """Return the student with a score and a grade, after lateness and their `adjustments`."""
    student, (terms, whole) = record.student, sum_of(record, weights, late_percent)
    score = _weighted_mean([each._replace(given=None, late_percent=0) for each in terms])
    counted = (name for name in record.submissions if weights[name])
    is_all_final = _is_final(student.adjustment_of(None)) or all(
        _is_final(student.adjustment_of(name)) for name in counted
    )

    def on_scale(score: float | None) -> float | None:
        return None if score is None else scale.grade_for(score)

    figures = {
        "score": rounded(score),
        "grade": on_scale(whole.score),
        "computed_grade": on_scale(score),
        "final_score": None if whole.score is None else round(whole.score, 6),
        "late_percent": 0 if is_all_final else _late_penalty(student, late_percent),
    }
    return student.model_copy(update=figures)


def unrounded_score(result: SubmissionResult) -> float | None:
    """Return a submission's `score` before it was rounded. Release 1.1 stored no `points`."""
    if result.score is None or result.points is None:
        return result.score
    return result.points.score_under(result.broken_rules)


def is_settled(problem: str | None, student: StudentResult) -> bool:
    """Return whether the teacher has set the grade of this exercise, or the whole grade."""
    return any(e.grade is not None and e.problem in (problem, None) for e in student.adjustments)


def remarks_on(policy: Policy, students: Sequence[Student]) -> list[Note]:
    """Return the notes that tell the teacher how the scale and lateness were applied."""
    remarks = list(policy.remarks)
    if policy.scale.steps:
        remarks.append(
            note(
                "scale-steps",
                "each score became the nearest step of the scale, taken as {steps}",
                steps=" < ".join(policy.scale.steps),
            )
        )
    present = [each for each in students if each.tree and policy.late_percent]
    unknown = [each.name for each in present if each.days_late is None]
    at_least = [each.name for each in present if each.is_lateness_a_minimum]
    if unknown:
        remarks.append(
            note(
                "lateness-unknown",
                "nothing was taken off for lateness where it is not known: {names}",
                names=", ".join(unknown),
            )
        )
    if at_least:
        remarks.append(
            note(
                "lateness-at-least",
                "the download says late but not by how much, so one day was taken off for: {names}",
                names=", ".join(at_least),
            )
        )
    return remarks


def _is_final(adjusted: Adjusted | None) -> bool:
    return adjusted is not None and adjusted.is_final


def _late_penalty(student: StudentResult, late_percent: float) -> float:
    return min(100, late_percent * (student.days_late or 0))


def _weighted_mean(terms: Sequence[GradeTerm]) -> float | None:
    """Return None if no exercise counts, or while any that does has no score."""
    counted = [each for each in terms if each.weight]
    known = [each.score for each in counted if each.score is not None]
    if not counted or len(known) < len(counted):
        return None
    return fmean(known, [each.weight for each in counted])
