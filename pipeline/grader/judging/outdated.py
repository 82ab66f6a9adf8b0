"""Holds back each adjustment that was made on work which has since been replaced.

It stays held back until the teacher edits or removes its row.
"""

from collections.abc import Mapping, Sequence

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.adjustments import Adjustments
from pipeline.grader.judging.changes import Records, digest_of_work, is_same_work
from pipeline.grader.judging.results import AdjustedWork, Results, StudentResult, SubmissionResult
from pipeline.grader.judging.scales import Scale
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import Note, note
from pipeline.messages.text import joined


def adjusted_work_after(results: Results, known: Sequence[AdjustedWork]) -> list[AdjustedWork]:
    """Return the work that each adjustment was made on, for the next grading.

    What is `known` stays for a student who is missing this time, and for a row that is unchanged.
    """
    records, kept = Records(results), []
    for made in known:
        record = records.of(made.name, made.student_id)
        outdated = [each.problem for each in record.student.outdated] if record else []
        is_applied = (
            record and made.adjusted in record.student.adjustments and made.scale == results.scale
        )
        if not record or is_applied or made.adjusted.problem in outdated:
            kept.append(made)
    for student, submissions in records.all.values():
        own = [made.adjusted for made in kept if _is_of(made, student.name, student.student_id)]
        for adjusted in (each for each in student.adjustments if each not in own):
            covered = [e for e in submissions.values() if adjusted.problem in (e.problem, None)]
            kept.append(
                AdjustedWork(
                    name=student.name,
                    student_id=student.student_id,
                    adjusted=adjusted,
                    scale=results.scale,
                    work={each.problem or "": digest_of_work(each) for each in covered},
                )
            )
    return kept


def outdated_among(
    student: Student,
    adjustments: Adjustments,
    now: Mapping[Exercise, SubmissionResult],
    known: Sequence[AdjustedWork],
) -> Adjustments:
    """Return the student's adjustments that are known to have been made on other work."""

    def is_replaced(made: AdjustedWork) -> bool:
        results = {each.problem or "": each for each in now.values()}
        shared = [name for name in made.work if name in results and results[name].work]
        return not all(is_same_work(made.work[name], results[name]) for name in shared)

    replaced = [
        made for made in known if _is_of(made, student.name, student.id) and is_replaced(made)
    ]
    return {
        exercise: each
        for exercise, each in adjustments.items()
        if any(each.as_reported(exercise, made.scale) == made.adjusted for made in replaced)
    }


def _is_of(made: AdjustedWork, name: str, id: str | None) -> bool:
    return made.name == name and (None in (made.student_id, id) or made.student_id == id)


def for_review(
    result: SubmissionResult, exercise: Exercise, outdated: Adjustments, scale: Scale
) -> SubmissionResult:
    """Return a result as a review if an outdated grade covers it. A mere comment changes none."""
    scores = (outdated[key].score for key in (exercise, None) if key in outdated)
    score = next((each for each in scores if each is not None), None)
    if score is None:
        return result
    grade = scale.grade_for(score)
    doubt = note(
        "adjustment-outdated",
        "the teacher gave {grade} for an earlier version; the one that counts now scores"
        " {score} / 100",
        grade=scale.steps[int(grade) - 1] if scale.steps else joined(" / ", grade, scale.maximum),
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
