"""Holds back each adjustment that was made on work which has since been replaced.

It stays held back until the teacher marks the new work, or edits or removes its row.
"""

from collections.abc import Mapping, Sequence

from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.results import (
    Adjusted,
    AdjustedWork,
    Results,
    StudentResult,
    SubmissionResult,
)
from pipeline.grader.judging.revising.grade_changes import digest_of_work, is_same_work
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords, name_in
from pipeline.messages.notes import Note, note
from pipeline.messages.text import joined


def adjusted_work_after(results: Results, known: Sequence[AdjustedWork]) -> list[AdjustedWork]:
    """Return the work that each adjustment was made on, for the next grading.

    What is `known` stays for an outdated adjustment, and for work that is missing this time.
    """
    records, kept = StudentRecords(results), []
    for made in known:
        record = records.of(name_in(made))
        if not record or made.adjusted.problem in (e.problem for e in record.student.outdated):
            kept.append(made)
    for record in records.all.values():
        kept += (
            _made_on(record, each, results.scale, known) for each in record.student.adjustments
        )
    return kept


def _made_on(
    record: StudentRecord, adjusted: Adjusted, scale: Scale, known: Sequence[AdjustedWork]
) -> AdjustedWork:
    student = name_in(record.student)
    own = (each for each in known if student.may_be(name_in(each)))
    same = (each.work for each in own if each.adjusted.says_the_same_as(adjusted))
    before = next(same, {})
    work = {
        each.problem or "": digest_of_work(each) or before.get(each.problem or "", "")
        for each in record.submissions.values()
        if adjusted.problem in (each.problem, None)
    }
    return AdjustedWork(
        name=student.name, student_id=student.id, adjusted=adjusted, scale=scale, work=work
    )


def work_in(record: StudentRecord, problem: str | None) -> dict[str, str]:
    """Return the digest of a student's work for one exercise or, given None, for each."""
    own = (each for each in record.submissions.values() if problem in (each.problem, None))
    return {each.problem or "": each.work or "" for each in own}


def is_outdated(
    adjustment: Adjustment,
    problem: str | None,
    record: StudentRecord,
    known: Sequence[AdjustedWork],
) -> bool:
    """Return whether an adjustment is known to have been made on other work.

    Work that is only missing this time has not been replaced.
    """
    if adjustment.work is not None:
        now = work_in(record, None)
        return any(now.get(name, "") not in ("", made) for name, made in adjustment.work.items())

    def is_replaced(made: AdjustedWork) -> bool:
        results = {each.problem or "": each for each in record.submissions.values()}
        shared = [name for name in made.work if name in results and results[name].work]
        return not all(is_same_work(made.work[name], results[name]) for name in shared)

    own = (made for made in known if name_in(made).may_be(name_in(record.student)))
    return any(
        made.adjusted.says_the_same_as(adjustment.as_reported(problem, made.scale))
        and is_replaced(made)
        for made in own
    )


def for_review(
    result: SubmissionResult, outdated: Mapping[str | None, Adjustment], scale: Scale
) -> SubmissionResult:
    """Return a result as a review if an outdated grade covers it. A mere comment changes none."""
    scores = (outdated[key].score for key in (result.problem, None) if key in outdated)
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
        "adjustments that were made on earlier work were not applied: {names}. Mark the new work in"
        " `pipeline review`; or remove each row of --adjust, or edit its grade or its comment",
        names=joined(", ", *names),
    )
    return [said] if names else []
