"""What the teacher should know before trusting the grades, under headings."""

from collections import defaultdict
from typing import NamedTuple

from pipeline.grading.results import Results
from pipeline.messages.wording import Wording
from pipeline.reports.gradebook import Standing, changes_to, reviews_of, standings_of

_PLACED_UNNAMED = ("chosen-by-running", "chosen-by-number", "chosen-by-elimination")


class Finding(NamedTuple):
    heading: str
    lines: list[str]
    is_urgent: bool  # a grade is missing, or may be wrong


def findings(results: Results, say: Wording) -> list[Finding]:
    standings = standings_of(results)
    urgent = {
        "exercise-faults": [
            f"{_prefix(results, s.problem)}{s.fault}" for s in results.problems if s.fault
        ],
        "for-review": _reviews(standings, say),
        "answers-among-programs": _answer_senders(results, standings),
        "inferred": [say.note(each.note) for each in results.inferences],
        "kept-grades": _kept_grades(standings, say),
        "doubtful-keys": _wrong_keys(results, say, accepts_either=True),
        "relaxed-hint": _relaxed_hints(results, say),
    }
    others = {
        "invalid-tests": _invalid_tests(results, say),
        "wrong-keys": _wrong_keys(results, say, accepts_either=False),
        "changed-grades": _changed_grades(standings, say),
        "passed-over": _passed_over(standings),
        "placed-unnamed": _placed_unnamed(standings, say),
        "unpaired": results.unpaired,
        "skipped": results.skipped,
    }
    found = [
        Finding(say(label), list(lines), label in urgent)
        for label, lines in (urgent | others).items()
    ]
    return [each for each in found if each.lines]


def _reviews(standings: list[Standing], say: Wording) -> list[str]:
    """Students with the same reason share a line."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for standing in standings:
        for reason in reviews_of(standing, say):
            by_reason[reason].append(standing.label)
    return [f"{', '.join(labels)}: {reason}" for reason, labels in by_reason.items()]


def _answer_senders(results: Results, standings: list[Standing]) -> list[str]:
    """`pipeline generate` hands out the keys, and a copy of them earns 100."""
    if not any(each.language for each in results.submissions):
        return []
    lines = []
    for standing in standings:
        answered = [each for each in standing.submissions if each.choice and not each.language]
        if answered:
            names = ", ".join(filter(None, (each.problem for each in answered)))
            lines.append(f"{standing.label}: {names}" if names else standing.label)
    return lines


def _kept_grades(standings: list[Standing], say: Wording) -> list[str]:
    return [
        say("kept-grade", name=each.label, kept=kept, ours=say.number(each.student.grade) or "-")
        for each in standings
        if (kept := each.student.kept_grade)
    ]


def _changed_grades(standings: list[Standing], say: Wording) -> list[str]:
    lines = []
    for standing in standings:
        student = standing.student
        if changes := changes_to(student, say):
            grade, computed = (
                say.number(each) or "-" for each in (student.grade, student.computed_grade)
            )
            both = say("kept-grade", name=standing.label, kept=grade, ours=computed)
            lines.append("; ".join([both, *changes]))
    return lines


def _relaxed_hints(results: Results, say: Wording) -> list[str]:
    lines = []
    for suite in results.problems:
        own = [each for each in results.submissions if each.problem == suite.problem]
        failed = [each for each in own if each.language and each.verdict != "AC"]
        rescued = [
            s for s in failed if all(t.verdict == "AC" or t.relaxed_accepts for t in s.tests)
        ]
        if rescued:
            count = say("relaxed-would-accept", count=len(rescued), failed=len(failed))
            lines.append(f"{_prefix(results, suite.problem)}{count}")
    return lines


def _placed_unnamed(standings: list[Standing], say: Wording) -> list[str]:
    return [
        f"{standing.label}: {each.problem or say('exercise')}: {say.note(each.choice.note)}"
        for standing in standings
        for each in standing.submissions
        if each.choice and each.choice.note.id in _PLACED_UNNAMED
    ]


def _passed_over(standings: list[Standing]) -> list[str]:
    """ex1.c beats ex1_final.c by its name, though the other may be the better."""
    return [
        f"{standing.label}: {each.file} ({each.verdict}); {', '.join(each.not_run)}"
        for standing in standings
        for each in standing.submissions
        if each.not_run and each.verdict != "AC"
    ]


def _invalid_tests(results: Results, say: Wording) -> list[str]:
    lines = []
    for suite in results.problems:
        for test in suite.invalid:
            first = test.diagnostics[0]
            fault = say.fault(first.code, first.message, first.line)
            lines.append(f"{_prefix(results, suite.problem)}{test.name}: {fault}")
    return lines


def _wrong_keys(results: Results, say: Wording, accepts_either: bool) -> list[str]:
    return [
        f"{_prefix(results, suite.problem)}{test.name}: {say.note(test.note)}"
        for suite in results.problems
        for test in suite.wrong_keys
        if suite.accepts_either_key == accepts_either
    ]


def _prefix(results: Results, problem: str | None) -> str:
    return f"{problem}: " if problem and len(results.problems) > 1 else ""
