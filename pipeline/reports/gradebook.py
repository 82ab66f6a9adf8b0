"""The results by student."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from pipeline.grading.results import Results, StudentResult, SubmissionResult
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


def remark_on(submission: SubmissionResult, say: Wording) -> str:
    """One line: what holds for the whole submission, and its first failure."""
    parts = [say("late")] if submission.late else []
    parts += [say.note(submission.note)] if submission.note else []
    failed = next((test for test in submission.tests if test.verdict != "AC"), None)
    if failed and failed.note != submission.note:
        parts.append(f"{say('test')} {failed.name}: {say.note(failed.note)}")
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


def conditions(results: Results, say: Wording, language: str | None = None) -> list[str]:
    """The limits that programs ran under: all of them, or one language's."""
    lines = [
        say(
            "limits",
            language=e.language,
            cpu=e.cpu_seconds,
            wall=e.wall_seconds,
            memory=e.memory_mb,
        )
        for e in results.limits
        if language in (None, e.language)
    ]
    return lines if results.is_sandboxed or not lines else [*lines, say("not-sandboxed")]
