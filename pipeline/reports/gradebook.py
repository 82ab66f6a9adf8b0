"""The results by student, and what the teacher should know beside them."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from pipeline.grading.results import Results, SubmissionResult
from pipeline.messages.wording import Wording


@dataclass
class Row:
    name: str
    id: str | None
    has_namesake: bool = False
    submissions: list[SubmissionResult] = field(default_factory=list)  # one for each problem

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.has_namesake else self.name

    @property
    def score(self) -> float | None:
        """The mean over the problems, unrounded so that it can be scaled."""
        if any(each.score is None for each in self.submissions):
            return None
        return fmean(100 * passed(each) / len(each.tests) for each in self.submissions)


def rows_of(results: Results) -> list[Row]:
    rows: dict[tuple[str, str | None], Row] = {}
    for each in results.submissions:
        row = rows.setdefault((each.name, each.student_id), Row(each.name, each.student_id))
        row.submissions.append(each)
    names = Counter(row.name for row in rows.values())
    for row in rows.values():
        row.has_namesake = names[row.name] > 1 and row.id is not None
    return list(rows.values())


def passed(submission: SubmissionResult) -> int:
    return sum(test.verdict == "AC" for test in submission.tests)


def remark_on(submission: SubmissionResult, say: Wording) -> str:
    """One line: what holds for the whole submission, and its first failure."""
    parts = [say("late")] if submission.late else []
    parts += [say.note(submission.note)] if submission.note else []
    failed = next((test for test in submission.tests if test.verdict != "AC"), None)
    if failed and failed.note != submission.note:
        parts.append(f"{say('test')} {failed.name}: {say.note(failed.note)}")
    return "; ".join(parts)


def findings(results: Results, say: Wording) -> dict[str, list[str]]:
    """What is wrong with the test set or the download, under headings."""
    several = len(results.problems) > 1
    invalid, wrong_keys = [], []
    for suite in results.problems:
        prefix = f"{suite.problem}: " if several and suite.problem else ""
        for test in suite.invalid:
            first = test.diagnostics[0]
            invalid.append(
                f"{prefix}{test.name}: {say.fault(first.code, first.message, first.line)}"
            )
        wrong_keys += [f"{prefix}{t.name}: {say.note(t.note)}" for t in suite.wrong_keys]
    found = {
        "invalid-tests": invalid,
        "wrong-keys": wrong_keys,
        "unpaired": results.unpaired,
        "skipped": results.skipped,
    }
    return {say(heading): lines for heading, lines in found.items() if lines}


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
