"""Finds mistakes that several students share, and answers that most of the class disagrees with."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from pipeline.compare.verdicts import Verdict
from pipeline.grader.insights.authors import named, one_for_each_author
from pipeline.grader.judging.results import Crash, SubmissionResult, SuiteSummary, TestResult
from pipeline.grader.judging.revealed import DoubtfulKey, Mistake

_FEWEST = 2


class _Failure(NamedTuple):
    test: str
    verdict: Verdict
    output: str | None  # the output's digest or, if there is none, the checker's message
    crash: Crash


class _ExampleRank(NamedTuple):
    is_hidden: bool
    input_size: float


def mistakes_in(suite: SuiteSummary, submissions: list[SubmissionResult]) -> Iterator[Mistake]:
    """Yield each way of failing that two or more authors share, test for test."""
    alike: dict[tuple[_Failure, ...], list[SubmissionResult]] = defaultdict(list)
    for each in submissions:
        if each.was_tried and not each.is_unjudged:
            failed = (test for test in each.tests if test.verdict not in ("AC", "NO"))
            alike[tuple(map(_failure, failed))].append(each)
    for failures, members in alike.items():
        if failures and len(one_for_each_author(members)) >= _FEWEST:
            tests = [each.test for each in failures]
            example = min(tests, key=lambda test: _example_rank(test, suite))
            yield Mistake(**named(suite.problem, members), tests=tests, example=example)


def doubtful_keys(
    suite: SuiteSummary, submissions: list[SubmissionResult]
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
            yield DoubtfulKey(**named(suite.problem, most), test=test, out_of=len(voters))


def _failure(test: TestResult) -> _Failure:
    message = test.message if test.verdict == "WA" else None  # an interactor keeps no output
    return _Failure(test.name, test.verdict, test.output_digest or message, test.kind_of_crash)


def _example_rank(test: str, suite: SuiteSummary) -> _ExampleRank:
    """Return a sort key for an example to show in class: visible tests first, then small ones."""
    data = suite.data.get(test)
    return _ExampleRank(test in suite.hidden, data.input.size if data else inf)
