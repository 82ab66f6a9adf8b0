"""Finds mistakes that several students share, and answers that most of the class disagrees with."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from pipeline.compare.verdicts import Verdict
from pipeline.grader.insights.authors import author_fields, one_for_each_author
from pipeline.grader.judging.insight_results import DoubtfulKey, Mistake
from pipeline.grader.judging.results import ExerciseSummary, SubmissionResult
from pipeline.grader.judging.run_results import Crash, TestResult
from pipeline.grader.sandbox.compiler_output import first_error_in
from pipeline.messages.display import printable, shortened

_FEWEST = 2
_DETAILS = {  # patterns for what differs between compiler errors that are the same mistake
    r" before .*|,? but .* found.*|[;.] [Dd]id you mean.*| \(first use.*": "",
    r" (?:\(detected )?(?:at|on) line \d+\)?| \(.*, line \d+\)": "",
    r"^expected .*['\u2018];['\u2019].*": "expected ';'",
    r"""['\u2018"](?!main\b)[^\W\d]\w*['\u2019"]""": "…",
}


class _Failure(NamedTuple):
    test: str
    verdict: Verdict
    output: str | None  # the cause, the output's digest, or the checker's message
    crash: Crash


class _ExampleRank(NamedTuple):
    is_hidden: bool
    input_size: float


def mistakes_in(suite: ExerciseSummary, submissions: list[SubmissionResult]) -> Iterator[Mistake]:
    """Yield each way of failing that two or more authors share."""
    for members in failing_alike(submissions):
        if len(one_for_each_author(members)) >= _FEWEST:
            yield mistake_of(members, suite)


def failing_alike(submissions: Iterable[SubmissionResult]) -> list[list[SubmissionResult]]:
    """Return the failing programs in groups: by compiler error, or else test for test."""
    alike: dict[object, list[SubmissionResult]] = defaultdict(list)
    for each in submissions:
        failures = tuple(map(_failure, _failed_in(each)))
        if failures and not each.is_unjudged:
            alike[_compiler_error_of(each) or failures].append(each)
    return list(alike.values())


def mistake_of(members: list[SubmissionResult], suite: ExerciseSummary) -> Mistake:
    tests = [each.name for each in _failed_in(members[0])]
    return Mistake(
        **author_fields(suite.problem, members),
        tests=tests,
        example=min(tests, key=lambda test: _example_rank(test, suite)),
        compiler_error=_compiler_error_of(members[0]),
    )


def doubtful_keys(
    suite: ExerciseSummary, submissions: list[SubmissionResult]
) -> Iterator[DoubtfulKey]:
    """Yield the tests on which over half of the class prints the same rejected, nonblank output."""
    voters = one_for_each_author(each for each in submissions if each.was_tried)
    for at, test in enumerate(suite.tests):
        by_output: dict[str, list[SubmissionResult]] = defaultdict(list)
        for each in voters:
            result = each.tests[at]
            if result.verdict in ("WA", "PE") and result.output_digest:
                by_output[result.output_digest].append(each)
        most = max(by_output.values(), key=len, default=[])
        if len(most) >= _FEWEST and 2 * len(most) > len(voters):
            yield DoubtfulKey(**author_fields(suite.problem, most), test=test, out_of=len(voters))


def _failed_in(submission: SubmissionResult) -> list[TestResult]:
    return [test for test in submission.tests if test.verdict not in ("AC", "NO")]


def _compiler_error_of(submission: SubmissionResult) -> str | None:
    """Return the first error of a program that does not compile, less its place and its names."""
    if submission.was_tried or submission.verdict != "CE":
        return None
    error = first_error_in(submission.compiler_output) or submission.message
    for detail, plain in _DETAILS.items():
        error = re.sub(detail, plain, error)
    return printable(shortened(error.strip(), 200))


def _failure(test: TestResult) -> _Failure:
    if test.cause:  # programs with one cause are alike, whatever they print
        return _Failure(test.name, test.verdict, test.cause.kind, test.kind_of_crash)
    if test.relaxed_accepts and test.verdict == "WA":  # so are those wrong only in their prompts
        return _Failure(test.name, test.verdict, "right among prompts", test.kind_of_crash)
    message = test.message if test.verdict == "WA" else None  # an interactor keeps no output
    return _Failure(test.name, test.verdict, test.output_digest or message, test.kind_of_crash)


def _example_rank(test: str, suite: ExerciseSummary) -> _ExampleRank:
    """Return a sort key for an example to show in class: visible tests first, then small ones."""
    data = suite.data.get(test)
    return _ExampleRank(test in suite.hidden, data.input.size if data else inf)
