"""A student's score and grade. Every report takes them from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from statistics import fmean

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.adjustments import Adjustment, Adjustments, extension_in, reported
from pipeline.grader.judging.results import AdjustedWork, Results, StudentResult
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.scores import rounded
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import Note, note

Scores = Mapping[Exercise, float | None]


@dataclass(frozen=True)
class Policy:
    """How scores become grades, and what else the teacher asks of a grading."""

    scale: Scale = field(default_factory=Scale)
    late_percent: float = 0  # of the grade, for each day begun
    grace: timedelta = timedelta()
    adjustments: Sequence[Adjustment] = ()
    adjusted_work: Sequence[AdjustedWork] = ()  # from earlier gradings
    earlier: Results | None = None  # what the report folder held
    is_stated: bool = False  # the teacher asked for any of these
    remarks: Sequence[Note] = ()  # on how they were arrived at
    optional: frozenset[Exercise] = frozenset()  # these are left out if no one has work for them
    probe: bool = False
    similarity: bool = False


def standing(
    student: Student, scores: Scores, adjustments: Adjustments, policy: Policy
) -> StudentResult:
    """Return a student's score and grade, after lateness and the teacher's adjustments.

    An adjusted grade is final: nothing is taken off it for lateness.
    """
    taken_off = min(100, policy.late_percent * (student.days_late or 0))
    given = {e: each.score for e, each in adjustments.items() if each.score is not None}
    penalised = {
        exercise: score * (100 - taken_off) / 100
        if score and student.is_late_for(exercise.name)
        else score
        for exercise, score in scores.items()
    }
    final = given.get(None, _weighted_mean({e: given.get(e, own) for e, own in penalised.items()}))
    score = _weighted_mean(scores)
    is_all_given = None in given or all(each in given for each in scores if each.config.weight)

    def on_scale(score: float | None) -> float | None:
        return None if score is None else policy.scale.grade_for(score)

    return StudentResult(
        name=student.name,
        student_id=student.id,
        login=student.login,
        score=rounded(score),
        grade=on_scale(final),
        computed_grade=on_scale(score),
        final_score=None if final is None else round(final, 6),
        days_late=student.days_late,
        late_for=list(student.late_for),
        too_late=list(student.too_late),
        late_percent=0 if is_all_given else taken_off,
        extension=extension_in(adjustments),
        adjustments=reported(adjustments, policy.scale),
        kept_grade=student.typed_grade,
    )


def is_settled(exercise: Exercise, adjustments: Adjustments) -> bool:
    """Return whether the teacher has set the grade of this exercise, or the whole grade."""
    return any(adjustments[key].score is not None for key in (exercise, None) if key in adjustments)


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


def _weighted_mean(scores: Scores) -> float | None:
    """Return None if no exercise counts, or while any that does has no score."""
    counted = {exercise: score for exercise, score in scores.items() if exercise.config.weight}
    known = [score for score in counted.values() if score is not None]
    if not counted or len(known) < len(counted):
        return None
    return fmean(known, [exercise.config.weight for exercise in counted])
