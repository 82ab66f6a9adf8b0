"""Collects, under headings, what the teacher should know before trusting the grades."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.judging.results import Results, SubmissionResult
from pipeline.grader.judging.running.broken_rules import NOT_AS_EXPECTED
from pipeline.grader.judging.selection.ranking import Reason
from pipeline.grader.reports.grade_phrases import format_grade, grade_changes, review_reasons
from pipeline.grader.reports.insights import Insights
from pipeline.grader.reports.phrases import (
    UNUSED,
    about_exercise,
    exercise_name,
    remark_on,
    why_blank,
)
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.text import Text, joined, plural

_PLACED_UNNAMED = [each.id for each in (Reason.BY_RUNNING, Reason.BY_NUMBER, Reason.BY_ELIMINATION)]
_OF_UPLOADS = ("gradebook-", "grade-locked")  # the starts of notes' ids


class Finding(NamedTuple):
    """A heading for the teacher, and the lines under it."""

    heading: Text
    lines: Sequence[str]
    is_urgent: bool = True  # a grade is missing or may be wrong; or the teacher asked for it
    is_all_clear: bool = False  # what they asked for found nothing


def findings(results: Results, has_links: bool = False) -> list[Finding]:
    """Return the findings that have something to report, with the urgent ones first."""
    standings = standings_of(results)
    if has_links:
        standings = [replace(each, link_index=at) for at, each in enumerate(standings)]
    faults = [about_exercise(s.problem, results, s.fault) for s in results.problems if s.fault]
    notes = [each.note for each in results.inferences]
    insights = Insights(results, standings)
    urgent: dict[Text, Sequence[str]] = {
        Text("Exercises that are at fault, and on which no one was judged"): faults,
        Text("Changed since the last grading into this folder"): _changes(results, standings),
        Text(
            "Doubtful keys: most of the class agrees on another output, so check the key"
        ): insights.doubtful_keys(),
        Text("The judge failed: these grades are blank"): _unjudged(results, standings),
        Text("For your review: these grades are blank"): _reviews(standings),
        Text("Rules that were broken"): _broken_rules(results, standings),
        Text("Solutions that do not get what is declared"): _not_as_declared(results, standings),
        Text("Sent answer files, and no program"): _answer_senders(results, standings),
        Text(
            "Several programs for one exercise, of which the best counted: are they one person's?"
        ): _rivals(standings),
        Text("Before you upload the grades"): [
            str(e) for e in notes if e.id.startswith(_OF_UPLOADS)
        ],
        Text("What was inferred"): [str(e) for e in notes if not e.id.startswith(_OF_UPLOADS)],
        Text(
            "Grades that a person typed, which stay unless you give --overwrite-grades"
        ): _kept_grades(results, standings),
        Text(
            "Keys that your solution contradicts (expected is its answer, got is the key); until"
            " you mend one, either answer is accepted"
        ): _wrong_answers(results, accepts_either=True),
        Text("Right answers among prompts and labels"): _relaxed_hints(results),
    }
    asked_for = [
        Finding(
            Text("Suggested tests"),
            insights.decisions(),
            is_all_clear=not results.pending_decisions,
        ),
        Finding(
            Text("Accepted programs on other inputs; no grade was changed"),
            insights.probes(),
            is_all_clear=not any(each.names or each.obstacle for each in results.probes),
        ),
        Finding(
            Text("Programs that are alike; only reading them can tell why"),
            insights.similarities(),
            is_all_clear=not results.similar,
        ),
    ]
    others: dict[Text, Sequence[str]] = {
        Text("Mistakes that several students share"): insights.mistakes(),
        Text("Programs that are not written as the statement asks; no grade was changed"): (
            _not_as_expected(results, standings)
        ),
        Text("Invalid tests, left out of every score"): _invalid_tests(results),
        Text("Supplied keys that disagree with the solver, whose answer was used"): _wrong_answers(
            results, accepts_either=False
        ),
        Text("Grades changed by lateness or by you"): _changed_grades(results, standings),
        Text("Programs that were placed without their names"): _placed_unnamed(standings),
        Text("Files with no partner"): results.unpaired,
        UNUSED: results.skipped,
    }
    found = [
        *(Finding(heading, lines) for heading, lines in urgent.items()),
        *asked_for,
        *(Finding(heading, lines, is_urgent=False) for heading, lines in others.items()),
    ]
    return [each for each in found if each.lines]


def _changes(results: Results, standings: list[Standing]) -> list[str]:
    """Return a line for each reason, with all the grades that it changed."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    labels = {(e.student.name, e.student.student_id): e.label_at(None) for e in standings}
    for each in results.changes:
        label = labels.get((each.name, each.student_id), each.name)
        before, after = (Text("blank") if g is None else g for g in (each.before, each.after))
        by_reason[each.why].append(joined(" ", label, before, "→", after))
    return [joined(": ", why, joined("; ", *own)) for why, own in by_reason.items()]


def _reviews(standings: list[Standing]) -> list[str]:
    """List the students who need review, except those whose grade the teacher has typed."""
    labels: dict[str, list[str]] = defaultdict(list)
    for standing in (each for each in standings if not each.student.kept_grade):
        for reason in review_reasons(standing):
            first = next(each for each in standing.submissions if each.review)
            labels[reason].append(standing.label_at(first.problem))
    return _with_names(labels)


def _unjudged(results: Results, standings: list[Standing]) -> list[str]:
    """List the students on whom the judge failed, except where the exercise itself is broken."""
    broken = {each.problem for each in results.problems if each.fault}

    def reasons(each: SubmissionResult) -> list[str]:
        return [why_blank(each)] if each.is_unjudged and each.problem not in broken else []

    return _by_reason(results, standings, reasons)


def _broken_rules(results: Results, standings: list[Standing]) -> list[str]:
    return _by_reason(results, standings, lambda each: [r.demand for r in each.broken_rules])


def _not_as_expected(results: Results, standings: list[Standing]) -> list[str]:
    def remarks(submission: SubmissionResult) -> list[str]:
        return [str(each.note) for each in submission.advice if each.note.id == NOT_AS_EXPECTED]

    return _by_reason(results, standings, remarks)


def _by_reason(
    results: Results, standings: list[Standing], reasons_of: Callable[[SubmissionResult], list[str]]
) -> list[str]:
    """Return a line for each exercise and reason, with all the students who have that reason."""
    labels: dict[str, list[str]] = defaultdict(list)
    for standing in standings:
        for each in standing.submissions:
            for reason in reasons_of(each):
                line = about_exercise(each.problem, results, reason)
                labels[line].append(standing.label_at(each.problem))
    return _with_names(labels)


def _with_names(labels: dict[str, list[str]]) -> list[str]:
    return [joined(": ", ", ".join(names), reason) for reason, names in labels.items()]


def _not_as_declared(results: Results, standings: list[Standing]) -> list[str]:
    return [
        about_exercise(
            suite.problem, results, standing.label_at(each.problem), remark_on(each, suite)
        )
        for standing in standings
        for each, suite in zip(standing.submissions, results.problems, strict=True)
        if each.declared and each.declared.unmet
    ]


def _answer_senders(results: Results, standings: list[Standing]) -> list[str]:
    """List the students who sent answer files where others sent programs.

    `pipeline generate` hands out the answers, and a copy of them earns 100.
    """
    if results.is_audit or not any(each.language for each in results.submissions):
        return []
    lines: list[str] = []
    for standing in standings:
        if answered := [e.problem for e in standing.submissions if e.choice and not e.language]:
            lines.append(joined(": ", standing.label_at(answered[0]), joined(", ", *answered)))
    return lines


def _kept_grades(results: Results, standings: list[Standing]) -> list[str]:
    return [
        _instead_of(each, kept, format_grade(results.scale, each.student.grade))
        for each in standings
        if (kept := each.student.kept_grade)
    ]


def _changed_grades(results: Results, standings: list[Standing]) -> list[str]:
    lines: list[str] = []
    for standing in standings:
        student, scale = standing.student, results.scale
        if changes := grade_changes(student, scale):
            grades = (format_grade(scale, each) for each in (student.grade, student.computed_grade))
            lines.append(joined("; ", _instead_of(standing, *grades), *changes))
    return lines


def _instead_of(standing: Standing, grade: str, computed: str) -> str:
    return Text(
        "{name}: {grade} (computed: {computed})",
        name=standing.label_at(None),
        grade=grade or "-",
        computed=computed or "-",
    )


def _relaxed_hints(results: Results) -> list[str]:
    lines: list[str] = []
    for suite in results.problems:
        own = [each for each in results.submissions if each.problem == suite.problem]
        failed = [
            each for each in own if each.language and each.verdict != "AC" and not each.declared
        ]
        rescued = [
            s for s in failed if all(t.verdict == "AC" or t.relaxed_accepts for t in s.tests)
        ]
        if rescued:
            said = plural(
                "--compare relaxed would accept the {rescued} program that failed",
                "--compare relaxed would accept {rescued} of the {count} programs that failed",
                len(failed),
                rescued=len(rescued),
            )
            lines.append(about_exercise(suite.problem, results, said))
    return lines


def _placed_unnamed(standings: list[Standing]) -> list[str]:
    return [
        joined(": ", standing.label_at(each.problem), exercise_name(each.problem), each.choice.note)
        for standing in standings
        for each in standing.submissions
        if each.choice and each.choice.note.id in _PLACED_UNNAMED
    ]


def _rivals(standings: list[Standing]) -> list[str]:
    return [
        joined(": ", standing.label_at(each.problem), ", ".join(each.rivals))
        for standing in standings
        for each in standing.submissions
        if each.rivals and not each.review
    ]


def _invalid_tests(results: Results) -> list[str]:
    lines: list[str] = []
    for suite in results.problems:
        for test in suite.invalid:
            first = test.diagnostics[0]
            where = Text("line {line}", line=first.line) if first.line else None
            lines.append(about_exercise(suite.problem, results, test.name, where, first.message))
    return lines


def _wrong_answers(results: Results, accepts_either: bool) -> list[str]:
    return [
        about_exercise(suite.problem, results, test.name, test.note)
        for suite in results.problems
        for test in suite.wrong_keys
        if suite.accepts_either_key == accepts_either
    ]
