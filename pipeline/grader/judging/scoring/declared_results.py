"""Says whether an exercise's own solution gets what the exercise declares of it."""

from collections.abc import Iterator

from pipeline.grader.exercises.groups import Scoring, TestGroup
from pipeline.grader.exercises.solutions import Expectation, Solution
from pipeline.grader.judging.results import Declared
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.scoring.submission_scores import Earned, earned_by
from pipeline.messages.display import printable
from pipeline.messages.text import Text, all_of

_TOLERANCE = 1e-6


def as_declared(solution: Solution, tests: list[TestResult], scoring: Scoring) -> Declared:
    """Return what a solution is declared to get, and the first way in which it does not."""
    differences = (
        fault
        for expectation in solution.expectations
        for fault in _differences(expectation, tests, scoring)
    )
    return Declared(word=printable(solution.declared), unmet=next(differences, None))


def _differences(
    expectation: Expectation, results: list[TestResult], scoring: Scoring
) -> Iterator[Text]:
    tests = [
        each for each in results if expectation.tests is None or each.name in expectation.tests
    ]
    for test in tests:
        if test.verdict not in expectation.permitted:
            yield Text("it got {verdict} on test {test}", verdict=test.verdict, test=test.name)
    if tests and not any(each.verdict in expectation.required for each in tests):
        got = all_of(*sorted({each.verdict for each in tests}))
        yield Text("its tests gave only {verdicts}", verdicts=got)
    whole = earned_by(results, scoring)
    groups = reversed(list(whole.groups())) if whole else ()
    if group := next((each for each in groups if _is_about(expectation, each)), None):
        is_within = expectation.least - _TOLERANCE <= group.earned <= expectation.most + _TOLERANCE
        if not is_within or (expectation.is_partial and not 0 < group.earned < group.points):
            earned, points = round(float(group.earned), 2), round(float(group.points), 2)
            yield Text("it earned {earned} of {points} points", earned=earned, points=points)


def _is_about(expectation: Expectation, group: Earned) -> bool:
    assert isinstance(group.part, TestGroup)
    return expectation.tests is None or expectation.tests == set(group.part.tests)
