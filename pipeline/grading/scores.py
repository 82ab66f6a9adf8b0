"""The score of one submission."""

from collections.abc import Sequence
from statistics import fmean

from pipeline.exercises.scoring import Scoring
from pipeline.grading.results import GroupResult, TestResult


def passed(tests: Sequence[TestResult]) -> int:
    return [test.verdict for test in tests].count("AC")


def score_of(tests: Sequence[TestResult], scoring: Scoring) -> float | None:
    """Out of 100, and not rounded. None if the judge failed."""
    if not tests or any(test.verdict == "JE" for test in tests):
        return None
    groups = group_results(tests, scoring)
    if total := sum(group.points for group in groups):
        return 100 * sum(group.earned for group in groups) / total
    return 100 * fmean(_credit(test, scoring) for test in tests)


def group_results(tests: Sequence[TestResult], scoring: Scoring) -> list[GroupResult]:
    """A group whose tests were all invalid is left out, as they are."""
    results = []
    for group in scoring.groups:
        if credits := [_credit(test, scoring) for test in tests if test.name in group.tests]:
            share = min(credits) if group.is_all_or_nothing else fmean(credits)
            results.append(
                GroupResult(
                    name=group.name,
                    points=group.points,
                    earned=group.points * share,
                    is_all_or_nothing=group.is_all_or_nothing,
                )
            )
    return results


def rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 2)


def _credit(test: TestResult, scoring: Scoring) -> float:
    return {"AC": 1, "PE": scoring.presentation_credit}.get(test.verdict, 0)
