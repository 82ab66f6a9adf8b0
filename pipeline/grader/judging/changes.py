"""Compares a grading with the one before it: whose work was replaced, and which grades changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pipeline.grader.judging.results import (
    Change,
    Results,
    StudentResult,
    SubmissionResult,
    SuiteSummary,
)
from pipeline.messages.text import Text, joined


class Record(NamedTuple):
    """One student's results in one grading."""

    student: StudentResult
    submissions: Mapping[str | None, SubmissionResult]  # by exercise


class _Key(NamedTuple):
    name: str
    id: str | None


class Records:
    """The students of a grading, each to be found by name and id."""

    def __init__(self, results: Results) -> None:
        self.scale = results.scale
        own: dict[_Key, dict[str | None, SubmissionResult]] = defaultdict(dict)
        for each in results.submissions:
            own[_Key(each.name, each.student_id)][each.problem] = each
        keys = {_Key(each.name, each.student_id): each for each in results.students}
        self.all = {key: Record(student, own[key]) for key, student in keys.items()}
        uses = Counter(key.name for key in keys)
        self._by_name = {key.name: each for key, each in self.all.items() if uses[key.name] == 1}

    def of(self, name: str, id: str | None) -> Record | None:
        """Return a student's record. A name is enough if only one grading knows an id."""
        namesake = self._by_name.get(name)
        if namesake and None in (id, namesake.student.student_id):
            return namesake
        return self.all.get(_Key(name, id))


def is_replaced(before: SubmissionResult, now: SubmissionResult) -> bool:
    """Return whether the work differs. Release 1.1 kept no digest, but only a program's text."""
    if before.work is None:
        return list(before.sources.values())[:1] != list(now.sources.values())[:1]
    return before.work != now.work


def changes_since(earlier: Results, results: Results) -> list[Change]:
    """Return each grade that differs from the earlier one, with the reasons."""
    before, after = Records(earlier), Records(results)
    changes = []
    for now in after.all.values():
        student = now.student
        old = before.of(student.name, student.student_id)
        if old is None:
            changes.append(_change(student, None, student.grade, Text("new in the class")))
        elif old.student.grade != student.grade:
            why = joined("; ", *_general(earlier, results), *_own(old, now, earlier, results))
            changes.append(_change(student, old.student.grade, student.grade, why))
    for student, _ in before.all.values():
        if after.of(student.name, student.student_id) is None:
            changes.append(_change(student, student.grade, None, Text("no longer in the class")))
    return changes


def _change(student: StudentResult, before: float | None, after: float | None, why: str) -> Change:
    return Change(
        name=student.name, student_id=student.student_id, before=before, after=after, why=why
    )


def _general(earlier: Results, results: Results) -> Iterator[Text]:
    if earlier.scale != results.scale:
        yield Text("the scale of grades changed")
    old, new = ({e.problem: e.weight for e in each.problems} for each in (earlier, results))
    if old != new:
        yield Text("the exercises or their weights changed")


def _own(old: Record, now: Record, earlier: Results, results: Results) -> Iterator[Text]:
    old_suites = {each.problem: each for each in earlier.problems}
    for suite in results.problems:
        before, after = old.submissions.get(suite.problem), now.submissions[suite.problem]
        if before and (why := _of_exercise(before, after, old_suites[suite.problem], suite)):
            yield joined(": ", suite.problem if len(results.problems) > 1 else None, why)
    was, is_ = old.student, now.student
    if was.late_percent and not results.late:
        yield Text("--late was left out, so lateness no longer costs anything")
    elif was.late_percent != is_.late_percent or was.late_for != is_.late_for:
        yield Text(
            "lateness costs {now}%, and not {before}%",
            now=is_.late_percent,
            before=was.late_percent,
        )
    if is_.outdated and not was.outdated:
        yield Text("your grade was for the earlier work")
    elif _given(was, earlier) != _given(is_, results):
        yield Text("your adjustments changed")


def _of_exercise(
    before: SubmissionResult, after: SubmissionResult, old: SuiteSummary, new: SuiteSummary
) -> Text | None:
    if is_replaced(before, after):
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


def _given(student: StudentResult, results: Results) -> dict[str | None, float]:
    """Return the teacher's grades as shares of the highest, so that any scale compares."""
    highest = results.scale.grade_for(100) or 1
    graded = (each for each in student.adjustments if each.grade is not None)
    return {each.problem: round((each.grade or 0) / highest, 2) for each in graded}
