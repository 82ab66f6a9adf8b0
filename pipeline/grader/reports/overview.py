"""Describes a grading as a whole: its opening line, and the limits and tools that it ran with."""

from statistics import fmean

from pipeline.grader.judging.results import Results, SubmissionResult
from pipeline.grader.judging.scales import half_up
from pipeline.grader.reports.grade_phrases import grade_out_of
from pipeline.messages.text import Text, all_of, joined, plural


def opening_line(results: Results) -> Text:
    """Return the summary's first line: how the class was read, and the overview."""
    lead = results.problems[0].problem if len(results.problems) == 1 else None
    if results.layouts:
        read_as = Text("Read as {layouts}", layouts=all_of(*results.layouts))
        lead = joined(", ", read_as, Text("for {name}", name=lead) if lead else None)
    is_same = results.compared_with and not results.changes
    same = Text("no grade changed since the last grading") if is_same else None
    return joined("; ", joined(": ", lead, _overview_of(results)), same)


def _overview_of(results: Results) -> Text:
    """Return the one-line summary of the whole grading."""
    students = results.students
    grades = [each.grade for each in students if each.grade is not None]
    who = plural("{count} student", "{count} students", len(students))
    parts = _audited(results) if results.is_audit else [who]
    if len(grades) > 1 and not results.scale.steps and not results.is_audit:
        mean = grade_out_of(results.scale, half_up(fmean(grades), 1))
        parts.append(Text("mean grade {grade}", grade=mean))
    if blank := len(students) - len(grades):
        parts.append(plural("{count} with no grade yet", "{count} with no grade yet", blank))
    return joined("; ", *parts)


def _audited(results: Results) -> list[Text]:
    solutions = [each for each in results.submissions if each.declared]
    has_answers = any(not each.declared and each.choice for each in results.submissions)
    tally = plural(
        "{good} of {count} solution is as declared",
        "{good} of {count} solutions are as declared",
        len(solutions),
        good=len([each for each in solutions if each.is_as_it_should_be]),
    )
    answers = [Text("the tests' own keys")] if has_answers or not solutions else []
    return [*answers, tally] if solutions else answers


def run_conditions(results: Results, of: SubmissionResult | None = None) -> list[Text]:
    """Return the limits and tools that programs ran with: all, or those of submission `of`."""
    lines = [
        Text(
            "Limits for {language}: {cpu} s of CPU, {wall} s in all, {memory} MB",
            language=f"{each.language} ({each.problem})" if each.problem else each.language,
            cpu=each.cpu_seconds,
            wall=each.wall_seconds,
            memory=each.memory_mb,
        )
        for each in results.limits
        if of is None or (each.language == of.language and each.problem in (None, of.problem))
    ]
    builds = (each.build for each in ([of] if of else results.submissions) if each.build)
    if versions := sorted({each.version for each in builds if each.version}):
        lines.append(Text("Built or run with {versions}", versions=", ".join(versions)))
    if lines and not results.is_sandboxed:
        lines.append(Text("Programs ran with no sandbox"))
    return lines
