"""Explains one submission, for its student and for the teacher alike."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from pipeline.compare.verdicts import Excerpt, FailureKind, SourceLine
from pipeline.grader.judging.results import ExerciseSummary, FileStart, SubmissionResult, TestData
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.scales import half_up
from pipeline.grader.reports.blocks import Block, aside, heading, line, listing, output_pane, quoted
from pipeline.grader.reports.hints import hint_on, hint_on_cause, hint_on_compiling
from pipeline.grader.reports.panes import first_lines, input_panes, start_pane, unit_test_blocks
from pipeline.grader.reports.phrases import VERDICTS, describe_test, remark_on
from pipeline.messages.text import Text, joined, plural, some_of

_NAMES_IN_A_LINE = 25
MADE_FROM_TESTS = Text("The input was made from your tests: check that your statement allows it.")
HINT = Text("Hint")


class ShownFailure(NamedTuple):
    """A failed test with its data. For a counterexample, the result has no name."""

    result: TestResult
    data: TestData


@dataclass(frozen=True)
class Explainer:
    """Produces the blocks that explain one submission to one exercise."""

    submission: SubmissionResult
    suite: ExerciseSummary

    def facts(self) -> Iterator[Block]:
        """Yield what is not about one test: the file, the groups, the rules and the compiler."""
        submission = self.submission
        if submission.choice:
            yield line(Text("Graded"), str(submission.choice.note))
        if submission.note and (submission.is_unjudged or submission.note.id == "several-programs"):
            yield line(Text("Remark"), str(submission.note))
        if submission.declared:
            yield line(Text("Remark"), remark_on(submission, self.suite))
        if submission.counterexample and submission.counterexample.is_from_probe:
            said = Text(
                "--probe found the small input; it does not count, and the student is not told"
            )
            yield line(Text("Remark"), said)
            if submission.counterexample.is_from_tests:
                yield aside(MADE_FROM_TESTS)
        for group in submission.groups:
            points = joined(" / ", half_up(group.earned), half_up(group.points))
            rule = Text("its points need all of its tests") if group.is_all_or_nothing else None
            yield line(group.name, joined("; ", points, rule, group.remark))
        for broken in submission.broken_rules:
            cost = Text("less {percent}%", percent=broken.penalty) if broken.penalty else None
            teachers_words = None if broken.message == broken.demand else broken.message
            said = joined(" — ", broken.demand, teachers_words)
            yield line(joined(", ", Text("Broken rule"), cost), said)
            if broken.line:
                yield from quoted(
                    SourceLine(file=broken.file, line=broken.line), self.submission.sources
                )
        if submission.compiler_output:
            yield listing(Text("Compiler"), submission.compiler_output)
            if hint := hint_on_compiling(submission.compiler_output, submission.language):
                yield line(HINT, hint)
        yield from self._causes()

    def smallest_failure(self) -> ShownFailure | None:
        """Return the failure with the smallest input that the student may see, or None."""
        failures = [
            ShownFailure(test, self.suite.data[test.name])
            for test in self._failures()
            if test.name in self.suite.data and not test.hidden and test.verdict != "JE"
        ]
        failures += filter(None, [self.counterexample()])
        return min(failures, key=lambda each: each.data.input.size, default=None)

    def counterexample(self) -> ShownFailure | None:
        example = self.submission.counterexample
        if example is None or example.result is None:
            return None
        given, answer = (
            FileStart(text=each, size=len(each.encode()), is_whole=True)
            for each in (example.input, example.expected)
        )
        return ShownFailure(example.result, TestData(input=given, key=answer))

    def with_heading(self, failure: ShownFailure) -> Iterator[Block]:
        """Yield the explanation of the smallest failure, under a heading that names it."""
        title = Text("A small input on which the program fails")
        if name := failure.result.name:
            title = Text("The smallest test that fails: {name}", name=self.suite.titles[name])
        yield heading(title)
        yield from self.run(*failure)

    def run(self, test: TestResult, data: TestData | None) -> Iterator[Block]:
        """Yield the explanation of one test: its input, both outputs, and what went wrong."""
        if data and data.arguments:
            yield line(Text("Arguments"), shlex.join(data.arguments))
        if self.suite.compare == "interactor":
            if data:
                yield start_pane(Text("What the interactor was given"), data.input)
            data = None
        elif data and data.kind == "unit":
            yield from unit_test_blocks(test, data)
        else:
            if data:
                yield from input_panes(data)
            yield from self._outputs(test, data)
        is_typed = data and data.kind == "input" and data.input.is_whole
        if data and is_typed and data.input.text[-1:] not in ("", "\n"):
            yield aside(Text("The input has no line end after its last line."))
        if test.verdict == "PE" and _has_difference(test):
            yield aside(Text("· space   → tab   ¶ line end   ▸ first difference"))
        if test.note or test.credit:
            title = Text("First difference") if _has_difference(test) else Text("What happened")
            yield line(title, describe_test(test))
        if test.crashed_at and not (test.cause and test.cause.place == test.crashed_at):
            yield from quoted(test.crashed_at, self.submission.sources)
        if test.stderr:
            title = Text("Compiler") if test.verdict == "CE" else Text("Error output")
            yield listing(title, test.stderr)
        if hint := hint_on(test, self.submission.language):
            yield line(HINT, hint)

    def anonymous(self, name: str) -> Iterator[Block]:
        """Yield the explanation of one test, without anything that could identify the student."""
        test = next(each for each in self.submission.tests if each.name == name)
        language = self.submission.language
        nameless = test.model_copy(update={"stderr": "", "crashed_at": None, "memory_error": None})
        yield from (e for e in self.run(nameless, self.suite.data.get(name)) if e.title != HINT)
        if hint := hint_on_cause(test.cause, language) if test.cause else hint_on(test, language):
            yield line(HINT, hint)

    def failures(self) -> Iterator[Block]:
        """Yield a line for each way of failing, with all the tests that fail in that way."""
        alike: dict[tuple[object, ...], list[TestResult]] = defaultdict(list)
        for test in self._failures():
            alike[_failure_key(test)].append(test)
        if alike:
            yield heading(Text("Tests that were not accepted"))
        for tests in (each for group in alike.values() for each in _by_line(group)):
            first = max(tests, key=lambda each: each.memory_error is not None)
            said = describe_test(first)
            errors = (None, first.memory_error)
            if any(each.note != first.note or each.memory_error not in errors for each in tests):
                said = Text(
                    "in test {test}, for example, {said}",
                    test=self.suite.titles[first.name],
                    said=said,
                )
            yield line(self._names(tests), joined(": ", VERDICTS[first.verdict], said))

    def advice(self) -> Iterator[Block]:
        """Yield the compiler's warnings and the advice on habits, neither of which costs points."""
        submission = self.submission
        if submission.build and submission.build.warnings:
            yield heading(Text("Compiler warnings that usually mean a bug"))
            for _, on_one_line in groupby(submission.build.warnings, key=str):
                warnings = list(on_one_line)
                yield from quoted(warnings[0], self.submission.sources)
                yield from (line("", each.message) for each in warnings)
        if submission.advice:
            yield heading(Text("Advice, at no cost"))
            yield from (line("", str(each.note)) for each in submission.advice)

    def _failures(self) -> list[TestResult]:
        """Return the failed tests, except those that only repeat the submission's own note."""
        tests, general = self.submission.tests, self.submission.note
        return [each for each in tests if each.verdict != "AC" and each.note != general]

    def _outputs(self, test: TestResult, data: TestData | None) -> Iterator[Block]:
        marks = {"marks_difference": _has_difference(test), "shows_spaces": test.verdict == "PE"}
        if test.file and test.expected:
            yield output_pane(Text("Expected {file}", file=test.file), test.expected, **marks)
            if test.got:
                yield output_pane(Text("Actual {file}", file=test.file), test.got, **marks)
            return
        is_one_of_many = self.suite.compare == "checker"
        expected = Text("One right output") if is_one_of_many else Text("Expected output")
        if test.expected:
            yield output_pane(expected, test.expected, **marks)
        elif data and (data.key.size or not is_one_of_many):
            yield output_pane(expected, Excerpt(line=1, before="", after=first_lines(data.key)))
        if test.got is None and test.verdict == "AC":
            yield Block("pane", Text("Actual output"), Text("(the same)"))
        elif test.got and test.verdict in ("AC", "PE", "WA"):
            yield output_pane(Text("Actual output"), test.got, **marks)
        elif test.got and (test.got.before or test.verdict == "RE"):
            # A killed program loses its buffer, so its empty output would mislead.
            yield output_pane(Text("Output until it stopped"), test.got)

    def _causes(self) -> Iterator[Block]:
        """Yield a hint for each likely cause, with its line where that is known."""
        causes = (each.cause for each in self.submission.tests if each.cause)
        for cause in {each.kind: each for each in causes}.values():
            yield line(HINT, hint_on_cause(cause, self.submission.language))
            if cause.place:
                yield from quoted(cause.place, self.submission.sources)

    def _names(self, tests: list[TestResult]) -> Text:
        names = some_of([self.suite.titles[each.name] for each in tests], _NAMES_IN_A_LINE)
        return plural("Test {names}", "Tests {names}", len(tests), names=names)


def _has_difference(test: TestResult) -> bool:
    """Return whether the outputs have a first difference to mark. Under `relaxed` they do not."""
    return bool(test.expected and test.note and "line" in test.note.values)


def _failure_key(test: TestResult) -> tuple[object, ...]:
    """Return a value that is equal for tests that fail in the same way, even on other data."""
    if test.note is None:
        return (test.verdict,)
    is_told_apart = (
        test.assertion or test.failure_kind is FailureKind.MISSING_NAME or test.verdict == "CE"
    )
    way = test.message if is_told_apart else test.note.id
    return test.verdict, way, test.kind_of_crash, test.hint


def _by_line(tests: list[TestResult]) -> list[list[TestResult]]:
    """Split tests by the line where they crashed, since each line is a different mistake.

    Not every crash has its line found, so they are split only if two or more lines are known.
    """
    by_line: dict[str, list[TestResult]] = defaultdict(list)
    for test in tests:
        by_line[str(test.crashed_at or "")].append(test)
    return list(by_line.values()) if len(by_line.keys() - {""}) > 1 else [tests]
