"""What an exercise's tests are worth: a tree of groups, each of which combines its parts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from pipeline.messages.text import Text


class Combination(Enum):
    """How a group's points come from those of its parts."""

    SUM = auto()
    MEAN = auto()
    LOWEST = auto()
    HIGHEST = auto()
    PRODUCT = auto()  # it multiplies the fractions that the parts earned, as CMS's GroupMul does
    DEDUCTION = auto()  # the group's `points`, less what each part lost


class Acceptance(Enum):
    """When a group counts as accepted."""

    IF_ALL = auto()
    IF_ANY = auto()
    ALWAYS = auto()


class Worth(NamedTuple):
    """What one test is worth in a group."""

    test: str
    points: float
    if_failed: float = 0


class Dependency(NamedTuple):
    """Tests that must all be accepted, for another group to earn anything."""

    name: str
    tests: frozenset[str]


@dataclass(frozen=True)
class TestGroup:
    """Tests, or other groups, that are scored together."""

    name: str  # empty for one that is not shown
    parts: "tuple[Worth | TestGroup, ...]"
    combination: Combination = Combination.SUM
    points: float | None = None  # the most that it gives; by default, what its parts can
    needs: tuple[Dependency, ...] = ()
    acceptance: Acceptance = Acceptance.IF_ALL
    stops_at_failure: bool = False  # the parts after the first that fails do not count
    must_be_accepted: bool = False  # it earns nothing unless it is accepted

    @classmethod
    def of_tests(
        cls, name: str, tests: Iterable[str], points: float, combination: Combination
    ) -> "TestGroup":
        """Return a group in which each test is worth all the points, as for `LOWEST`."""
        return cls(name, tuple(Worth(each, points) for each in tests), combination)

    @classmethod
    def pass_fail(cls, tests: Iterable[str]) -> "TestGroup":
        """Return a group that gives 100 points if every test is accepted, as ICPC's rules do."""
        return cls.of_tests(Text("All tests"), tests, 100, Combination.LOWEST)

    @property
    def tests(self) -> list[str]:
        below = ([each.test] if isinstance(each, Worth) else each.tests for each in self.parts)
        return [test for tests in below for test in tests]

    def with_test(self, test: str, group: str) -> "TestGroup":
        """Return a copy in which the group named `group` has one more test, worth as its last."""
        parts = [e.with_test(test, group) if isinstance(e, TestGroup) else e for e in self.parts]
        if self.name == group and parts and isinstance(parts[-1], Worth):
            parts.append(parts[-1]._replace(test=test))
        return replace(self, parts=tuple(parts))


@dataclass(frozen=True)
class Scoring:
    """How the results of an exercise's tests become its score."""

    top_group: TestGroup | None = None  # None if all tests count equally
    presentation_credit: float = 0
