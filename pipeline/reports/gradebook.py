"""The results by student."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from pipeline.grading.results import (
    Results,
    StudentResult,
    SubmissionResult,
    SuiteSummary,
    TestResult,
)
from pipeline.messages.wording import Wording


@dataclass(frozen=True)
class Standing:
    student: StudentResult
    label: str  # the name, and the id too if another student has that name
    submissions: list[SubmissionResult]  # one for each exercise

    @property
    def needs_review(self) -> bool:
        return any(each.review for each in self.submissions)


def standings_of(results: Results) -> list[Standing]:
    own: dict[tuple[str, str | None], list[SubmissionResult]] = defaultdict(list)
    for submission in results.submissions:
        own[submission.name, submission.student_id].append(submission)
    names = Counter(student.name for student in results.students)
    standings = []
    for student in results.students:
        has_namesake = names[student.name] > 1 and student.student_id is not None
        label = f"{student.name} ({student.student_id})" if has_namesake else student.name
        standings.append(Standing(student, label, own[student.name, student.student_id]))
    return standings


def heading_of(suite: SuiteSummary, say: Wording) -> str:
    name = ": ".join(filter(None, [suite.problem, suite.title])) or say("exercise")
    return name if suite.weight == 1 else f"{name} ({say('weight', weight=float(suite.weight))})"


def said_of(test: TestResult, say: Wording) -> str:
    return "; ".join(filter(None, [say.note(test.note), test.memory_error]))


def changes_to(student: StudentResult, say: Wording) -> list[str]:
    """How the grade came to differ from the computed one."""
    changes = []
    if student.late_percent:
        changes.append(
            say("late-penalty", days=student.days_late, percent=float(student.late_percent))
        )
    for each in student.adjustments:
        what = "" if each.grade is None else say("adjusted-to", grade=float(each.grade))
        changes.append(": ".join(filter(None, [each.problem, what, each.comment])))
    return changes


def remark_on(submission: SubmissionResult, say: Wording) -> str:
    """One line: what holds for the whole submission, and its first failure."""
    parts = [say("late")] if submission.late else []
    parts += [say.note(submission.note)] if submission.note else []
    failed = next((test for test in submission.tests if test.verdict != "AC"), None)
    if failed and failed.note != submission.note:
        parts.append(f"{say('test')} {failed.name}: {said_of(failed, say)}")
    return "; ".join(parts)


def reviews_of(standing: Standing, say: Wording) -> list[str]:
    """Each reason once, with its exercises unless it holds for all."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in standing.submissions:
        if each.review:
            by_reason[say.note(each.note)].append(each.problem or say("exercise"))
    return [
        reason if len(names) == len(standing.submissions) else f"{', '.join(names)}: {reason}"
        for reason, names in by_reason.items()
    ]


def conditions(results: Results, say: Wording, of: SubmissionResult | None = None) -> list[str]:
    """The limits that programs ran under: all of them, or one submission's."""
    lines = []
    for each in results.limits:
        if of is None or (each.language == of.language and each.problem in (None, of.problem)):
            subject = f"{each.language} ({each.problem})" if each.problem else each.language
            times = {"cpu": each.cpu_seconds, "wall": each.wall_seconds}
            lines.append(say("limits", language=subject, memory=each.memory_mb, **times))
    return lines if results.is_sandboxed or not lines else [*lines, say("not-sandboxed")]
