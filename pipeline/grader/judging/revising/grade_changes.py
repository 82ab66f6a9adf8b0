"""Compares a grading with the one before it: which grades changed, and why."""

from collections import defaultdict
from collections.abc import Iterator

from pipeline.grader.digests import digest_of_values
from pipeline.grader.judging.results import (
    Change,
    ExerciseSummary,
    Results,
    StudentResult,
    SubmissionResult,
)
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords, name_in
from pipeline.messages.text import Text, joined


def digest_of_work(submission: SubmissionResult) -> str:
    """Return a digest of the work. Release 1.1 kept none, but only a program's text."""
    return _digest_of_text(submission) if submission.work is None else submission.work


def is_same_work(digest: str, submission: SubmissionResult) -> bool:
    """Return whether a digest, from this release or from 1.1, is of a submission's work."""
    return digest in (submission.work, _digest_of_text(submission))


def _digest_of_text(submission: SubmissionResult) -> str:
    return digest_of_values(list(submission.sources.values())[:1])


def with_changes(results: Results, earlier: Results | None) -> Results:
    """Return the results with how they differ from what the folder held. No audit is compared."""
    if earlier is None or earlier.is_audit or results.is_audit:
        return results
    changes = {"compared_with": earlier.created_at, "changes": _changes_since(earlier, results)}
    return results.model_copy(update=changes)


def _changes_since(earlier: Results, results: Results) -> list[Change]:
    """Return each grade that differs from the earlier one, with the reasons."""
    before, after = StudentRecords(earlier), StudentRecords(results)
    changes, is_rescaled = [], earlier.scale != results.scale
    for now in after.all.values():
        student = now.student
        old = before.of(name_in(student))
        if old is None:
            changes.append(_change(student, None, student.grade, Text("new in the class")))
        elif old.student.grade != student.grade or (
            is_rescaled and _differs_in_share(old.student, student)
        ):
            why = joined(
                "; ",
                *_reasons_in_assignment(earlier, results),
                *_reasons_in_work(old, now, earlier, results),
                *_reasons_in_policy(old.student, student, earlier, results),
            )
            changes.append(_change(student, old.student.grade, student.grade, why))
    for student, _ in before.all.values():
        if after.of(name_in(student)) is None:
            changes.append(_change(student, student.grade, None, Text("no longer in the class")))
    return changes


def _differs_in_share(was: StudentResult, now: StudentResult) -> bool:
    """Return whether the same number is another share of the whole, as 8 of 10 and 8 of 100 are."""
    return abs((was.final_score or 0) - (now.final_score or 0)) >= 1


def _change(student: StudentResult, before: float | None, after: float | None, why: str) -> Change:
    return Change(
        name=student.name, student_id=student.student_id, before=before, after=after, why=why
    )


def _reasons_in_assignment(earlier: Results, results: Results) -> Iterator[Text]:
    if earlier.scale != results.scale:
        yield Text("the scale of grades changed")
    old, new = ({e.problem: e.weight for e in each.problems} for each in (earlier, results))
    if old != new:
        yield Text("the exercises or their weights changed")


def _reasons_in_work(
    old: StudentRecord, now: StudentRecord, earlier: Results, results: Results
) -> Iterator[Text]:
    earlier_by_name = {each.problem: each for each in earlier.problems}
    names: dict[Text, list[str | None]] = defaultdict(list)  # of the exercises, by reason
    for exercise in results.problems:
        name = exercise.problem
        before, after = old.submissions.get(name), now.submissions[name]
        if before and (why := _reason_in_exercise(before, after, earlier_by_name[name], exercise)):
            names[why].append(name if len(results.problems) > 1 else None)
    return (joined(": ", joined(", ", *own), why) for why, own in names.items())


def _reasons_in_policy(
    was: StudentResult, now: StudentResult, earlier: Results, results: Results
) -> Iterator[Text]:
    if was.late_percent and not results.late:
        yield Text("--late was left out, so lateness no longer costs anything")
    elif was.late_percent != now.late_percent or was.late_for != now.late_for:
        yield Text(
            "lateness costs {now}%, and not {before}%",
            now=now.late_percent,
            before=was.late_percent,
        )
    if now.outdated and not was.outdated:
        yield Text("your grade was for the earlier work")
    elif _adjusted_shares(was, earlier) == _adjusted_shares(now, results):
        return
    elif _grades_of(was) == _grades_of(now):
        yield Text(
            "the grades in --adjust are now read as out of {now}, and not of {before}: if that is"
            " wrong, give --max-grade",
            now=results.scale.maximum,
            before=earlier.scale.maximum,
        )
    else:
        yield Text("your adjustments changed")


def _reason_in_exercise(
    before: SubmissionResult, after: SubmissionResult, old: ExerciseSummary, new: ExerciseSummary
) -> Text | None:
    if not is_same_work(digest_of_work(before), after):
        if not after.work:
            return Text("the class has no work of theirs this time")
        if before.file and after.file and before.file != after.file:
            return Text("{file} counts now, and not {other}", file=after.file, other=before.file)
        return Text("the work was replaced")
    if before.score == after.score:
        return None
    if old.tests != new.tests or old.digest not in (None, new.digest):
        return Text("its tests or its settings changed")
    if None in (before.score, after.score):
        return (
            Text("it is now for review") if before.score is not None else Text("it is now graded")
        )
    return Text("the same work scores differently; it may depend on time or on chance")


def _grades_of(student: StudentResult) -> dict[str | None, float | None]:
    return {each.problem: each.grade for each in student.adjustments}


def _adjusted_shares(student: StudentResult, results: Results) -> dict[str | None, float]:
    """Return the teacher's grades as shares of the highest, so that any scale compares."""
    highest = results.scale.grade_for(100) or 1
    graded = (each for each in student.adjustments if each.grade is not None)
    return {each.problem: round((each.grade or 0) / highest, 2) for each in graded}
