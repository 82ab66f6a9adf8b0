"""Computes one submission's score from its tests' verdicts, by groups if there are any."""

from collections.abc import Iterator, Sequence
from math import fsum, prod
from statistics import fmean
from typing import NamedTuple

from pipeline.grader.exercises.groups import Acceptance, Combination, Scoring, TestGroup, Worth
from pipeline.grader.judging.results import GroupResult, Points
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.scales import half_up
from pipeline.messages.text import Text, joined, some_of

_MOST_DEDUCTIONS_NAMED = 20


class Earned(NamedTuple):
    """The points that a test or a group earned."""

    part: Worth | TestGroup
    earned: float
    points: float
    is_accepted: bool
    below: Sequence["Earned"] = ()
    remark: str | None = None  # why it earned less than its parts

    def groups(self) -> Iterator["Earned"]:
        """Yield the result of each group below this one, and then its own if it is a group."""
        for each in self.below:
            yield from each.groups()
        if isinstance(self.part, TestGroup):
            yield self


def passed(tests: Sequence[TestResult]) -> int:
    """Return how many of the tests were accepted."""
    return [test.verdict for test in tests].count("AC")


def points_of(tests: Sequence[TestResult], scoring: Scoring) -> Points | None:
    """Return what the tests earned, or None if the judge failed. Ungrouped, each is worth 1."""
    if not tests or any(test.verdict == "JE" for test in tests):
        return None
    whole = earned_by(tests, scoring)
    if whole and whole.points:
        return Points(earned=whole.earned, out_of=whole.points)
    return Points(earned=fsum(min(1, _credit(test, scoring)) for test in tests), out_of=len(tests))


def score_of(tests: Sequence[TestResult], scoring: Scoring) -> float | None:
    """Return the score out of 100 before any rule's penalty, or None if the judge failed."""
    points = points_of(tests, scoring)
    return points.percent if points else None


def earned_by(tests: Sequence[TestResult], scoring: Scoring) -> Earned | None:
    """Return what the tests earned in their groups, or None if there are no groups.

    Work that never ran earns nothing, whatever a failed test is worth.
    """
    if scoring.top_group is None:
        return None
    whole = _earned_by(scoring.top_group, {each.name: each for each in tests}, scoring)
    if whole and whole.earned and all(test.verdict in ("CE", "NO") for test in tests):
        return whole._replace(earned=0, below=(), remark=None)
    return whole


def group_results(tests: Sequence[TestResult], scoring: Scoring) -> list[GroupResult]:
    """Return what each group earned, for those that have a name or a remark."""
    whole = earned_by(tests, scoring)
    if whole is None:
        return []
    return [
        GroupResult(
            name=each.part.name or Text("All tests"),
            points=each.points,
            earned=each.earned,
            is_all_or_nothing=_is_all_or_nothing(each.part),
            remark=each.remark,
        )
        for each in whole.groups()
        if isinstance(each.part, TestGroup) and (each.part.name or each.remark)
    ]


def rounded(score: float | None) -> float | None:
    return None if score is None else half_up(score)


def _earned_by(
    part: Worth | TestGroup, results: dict[str, TestResult], scoring: Scoring
) -> Earned | None:
    """Return what a test or a group earned, or None if it has no valid test."""
    if isinstance(part, Worth):
        if (result := results.get(part.test)) is None:
            return None
        credit, is_accepted = _credit(result, scoring), result.verdict == "AC"
        earned = credit * part.points if credit or is_accepted else part.if_failed
        return Earned(part, earned, part.points, is_accepted)
    below = list(filter(None, (_earned_by(each, results, scoring) for each in part.parts)))
    return _earned_by_group(part, below, results) if below else None


def _earned_by_group(
    group: TestGroup, below: list[Earned], results: dict[str, TestResult]
) -> Earned:
    points = group.points
    if points is None:
        points = _combined(group, [each._replace(earned=each.points) for each in below])
    counted = _until_a_failure(below) if group.stops_at_failure else below
    earned = max(0, min(points, _combined(group, counted)))
    result = Earned(group, earned, points, _is_accepted(group, counted), below)
    for need in group.needs:
        if any(results[each].verdict != "AC" for each in need.tests if each in results):
            remark = Text("it counts only if every test of {name} is accepted", name=need.name)
            return result._replace(earned=0, is_accepted=False, remark=remark)
    if group.must_be_accepted and earned and not result.is_accepted:
        return result._replace(earned=0, remark=Text("its points count only if it is accepted"))
    if earned < min(points, _combined(group, below)):
        return result._replace(remark=Text("nothing counts after its first failure"))
    if group.combination is Combination.DEDUCTION:
        return result._replace(remark=_deductions(below))
    return result


def _combined(group: TestGroup, parts: list[Earned]) -> float:
    earned = [each.earned for each in parts]
    match group.combination:
        case Combination.SUM:
            return sum(earned)
        case Combination.MEAN:
            return fmean(earned)
        case Combination.LOWEST:
            return min(earned)
        case Combination.HIGHEST:
            return max(earned)
        case Combination.PRODUCT:
            return parts[0].points * prod(each.earned / (each.points or 1) for each in parts)
        case Combination.DEDUCTION:
            return (group.points or 0) - sum(each.points - each.earned for each in parts)


def _until_a_failure(parts: list[Earned]) -> list[Earned]:
    failures = (at for at, each in enumerate(parts) if not each.is_accepted)
    return parts[: next(failures, len(parts)) + 1]


def _is_accepted(group: TestGroup, parts: list[Earned]) -> bool:
    rule = any if group.acceptance is Acceptance.IF_ANY else all
    return group.acceptance is Acceptance.ALWAYS or rule(each.is_accepted for each in parts)


def _is_all_or_nothing(group: TestGroup) -> bool:
    return group.combination in (Combination.LOWEST, Combination.PRODUCT)


def _deductions(parts: list[Earned]) -> Text | None:
    losses = [
        joined(" ", each.part.test, joined("", "(", half_up(each.earned - each.points), ")"))
        for each in parts
        if isinstance(each.part, Worth) and each.earned != each.points
    ]
    named = some_of(losses, _MOST_DEDUCTIONS_NAMED)
    return Text("taken off: {tests}", tests=named) if losses else None


def _credit(test: TestResult, scoring: Scoring) -> float:
    if test.credit is not None:
        return test.credit
    return {"AC": 1, "PE": scoring.presentation_credit}.get(test.verdict, 0)
