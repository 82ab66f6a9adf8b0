"""Holds back each adjustment that was made on work which has since been replaced.

It stays held back until the teacher edits or removes its row.
"""

from collections.abc import Mapping, Sequence

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.adjustments import Adjustments
from pipeline.grader.judging.changes import Record, is_replaced
from pipeline.grader.judging.results import StudentResult, SubmissionResult
from pipeline.grader.judging.scales import Scale
from pipeline.messages.notes import Note, note
from pipeline.messages.text import joined


def outdated_among(
    adjustments: Adjustments, now: Mapping[Exercise, SubmissionResult], before: Record, scale: Scale
) -> Adjustments:
    """Return the adjustments that `before`, graded on this `scale`, had for other work."""
    outdated = {}
    for exercise, each in adjustments.items():
        adjusted = each.as_reported(exercise, scale)
        own = [result for key, result in now.items() if exercise in (key, None)]
        old = before.submissions
        has_new_work = any(e.problem in old and is_replaced(old[e.problem], e) for e in own)
        was_applied = adjusted in before.student.adjustments
        if adjusted in before.student.outdated or (was_applied and has_new_work):
            outdated[exercise] = each
    return outdated


def for_review(
    result: SubmissionResult, exercise: Exercise, outdated: Adjustments, scale: Scale
) -> SubmissionResult:
    """Return a result as a review if an outdated grade covers it. A mere comment changes none."""
    scores = (outdated[key].score for key in (exercise, None) if key in outdated)
    score = next((each for each in scores if each is not None), None)
    if score is None:
        return result
    doubt = note(
        "adjustment-outdated",
        "the teacher gave {grade} before the work was replaced; the tests now give {score} / 100",
        grade=scale.steps[int(scale.grade_for(score)) - 1]
        if scale.steps
        else scale.grade_for(score),
        score="-" if result.score is None else result.score,
    )
    changes = {"score": None, "review": str(doubt), "note": doubt, "message": str(doubt)}
    return result.model_copy(update=changes)


def remarks_on_outdated(students: Sequence[StudentResult]) -> list[Note]:
    names = [each.name for each in students if each.outdated]
    said = note(
        "adjustments-outdated",
        "adjustments that were made on earlier work were not applied: {names}. Remove each row; or"
        " edit its grade or its comment, and it counts for the new work",
        names=joined(", ", *names),
    )
    return [said] if names else []
