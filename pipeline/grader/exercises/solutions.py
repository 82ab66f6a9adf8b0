"""The programs that come with an exercise to test it, each with what it is said to get."""

from math import inf
from typing import NamedTuple, get_args

from pipeline.archives.tree import Tree
from pipeline.compare.verdicts import Verdict

Verdicts = frozenset[Verdict]
ANY: Verdicts = frozenset(get_args(Verdict)) - {"CE", "JE", "NO"}
ACCEPTED: Verdicts = frozenset({"AC"})


class Expectation(NamedTuple):
    """What a solution should get: a `permitted` verdict on all tests, a `required` one on some."""

    permitted: Verdicts = ANY
    required: Verdicts = ANY
    tests: frozenset[str] | None = None  # None for all
    least: float = -inf  # the fewest points that those tests' group may earn
    most: float = inf
    is_partial: bool = False  # it earns some of the points, and not all


class Solution(NamedTuple):
    """A program that comes with an exercise, and the results that it should get."""

    name: str  # within the exercise's folder
    tree: Tree
    declared: str  # what the package calls it, such as `wrong_answer`
    expectations: tuple[Expectation, ...] = (Expectation(ACCEPTED),)
    sets_time: bool = False  # the time limit may be worked out from it

    @property
    def must_be_accepted(self) -> bool:
        return any(each.permitted == ACCEPTED and each.tests is None for each in self.expectations)
