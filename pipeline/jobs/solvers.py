"""Solvers answer inputs. Each is of a Python problem, or of an exercise of the problems folder."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from pipeline.kit import solving
from pipeline.kit.problem import Problem
from pipeline.problems.catalog import Catalog
from pipeline.problems.entries import Entry
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source

if TYPE_CHECKING:
    from pipeline.compare.options import Comparison
    from pipeline.compare.solver import Verification
    from pipeline.compare.verdicts import Mismatch

_SMALL_ANSWER = 4 << 20  # bytes; an input with a larger answer is slow
_LEAST_TO_SPLIT = 512 << 10  # bytes of an input that is shared among the cores


class ValidInput(NamedTuple):
    """A valid input that is yet to be answered."""

    problem: str
    cases: int | None  # None for an exercise, which does not read its inputs
    warnings: list[Diagnostic]
    is_whole: bool  # no more of it can be on the way
    is_slow: bool
    answer: Callable[[Callable[[int, int], None]], Iterator[bytes]]  # it reports its progress


class TestWithAnswer(NamedTuple):
    """One test of a generated test set."""

    name: str
    input: bytes
    answer: Iterator[bytes]
    extras: Mapping[str, bytes] = {}  # its other files, by what follows its name: `.args`


class Solver(Protocol):
    """Answers and checks the inputs of one problem.

    Its methods raise `Rejected` for an invalid input, and `PipelineError` for a failure.
    """

    @property
    def name(self) -> str: ...

    def validate(self, source: Source) -> ValidInput:
        """Validate an input, and return it ready to be answered."""

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]:
        """Return the blocks of an input's answer, and the input's warnings."""

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]:
        """Return an input's errors and warnings, without solving it."""

    def assess(self, given: Source, got: Source, scratch: str) -> "Mismatch | None":
        """Return how the output `got` is wrong for the input `given`, or None if it is right."""

    def tests(self, seed: int) -> Iterator[TestWithAnswer]:
        """Yield a test set for this seed."""

    def summary(self) -> str:
        """Return the problem's line in `pipeline problems`."""

    def describe(self) -> str:
        """Return what `pipeline problems NAME` shows."""

    def verify(self) -> "Verification":
        """Check the solver against the problem's own tests."""


@dataclass(frozen=True)
class ProblemSolver:
    """The solver of a Python problem. What `solve` does not need is imported where it is used."""

    problem: Problem[Any]
    max_answer_size: int
    chosen_comparison: "Callable[[], Comparison | None]"  # by the settings
    cores: int = 1  # among which one input's cases may be shared out

    @property
    def name(self) -> str:
        return self.problem.name

    def validate(self, source: Source) -> ValidInput:
        valid = solving.validate(self.problem, source, self.max_answer_size)
        is_slow = (valid.answer_size or 0) > _SMALL_ANSWER
        answer = partial(valid.answer, self.max_answer_size)
        return ValidInput(self.name, valid.count, valid.warnings, valid.is_whole, is_slow, answer)

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]:
        if self.cores > 1 and source.size > _LEAST_TO_SPLIT:
            from pipeline.jobs.splitting import answer_in_parts

            parts = answer_in_parts(self.problem, source, self.cores)
            if parts and sum(map(len, parts)) <= self.max_answer_size:
                return iter(parts), []
        return solving.solve(self.problem, source, self.max_answer_size)

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]:
        return solving.diagnose(self.problem, source, strict)

    def assess(self, given: Source, got: Source, scratch: str) -> "Mismatch | None":
        from pipeline.compare.assessing import assess, comparison_for

        with tempfile.TemporaryFile(dir=scratch) as answer:
            answer.writelines(self.solve(given)[0])
            answer.flush()
            how = comparison_for(self.problem, self.chosen_comparison())
            return assess(self.problem, given, Source(answer.fileno()), got, how)

    def tests(self, seed: int) -> Iterator[TestWithAnswer]:
        from pipeline.kit.generating import generate

        for name, text in list(generate(self.problem, seed)):
            yield TestWithAnswer(name, text, self.solve(Source(text))[0])

    def summary(self) -> str:
        from pipeline.kit.describing import summary

        return summary(self.problem)

    def describe(self) -> str:
        from pipeline.kit.describing import describe

        return describe(self.problem)

    def verify(self) -> "Verification":
        from pipeline.compare.solver import verify

        return verify(self.problem, self.max_answer_size)


@dataclass(frozen=True)
class Solvers:
    """Gives the solver of anything in a catalog."""

    max_answer_size: int
    chosen_comparison: "Callable[[], Comparison | None]"
    of_entry: Callable[[Catalog[Any], Entry[Any]], Solver]  # an exercise's, which the grader makes
    cores: int = 1  # among which one input's cases may be shared out

    def named(self, catalog: Catalog[Any], name: str) -> Solver:
        return self._of(catalog, catalog.named(name))

    def of_file(self, catalog: Catalog[Any], path: str, source: Source) -> Solver:
        return self._of(catalog, catalog.of_file(path, source))

    def _of(self, catalog: Catalog[Any], found: Problem[Any] | Entry[Any]) -> Solver:
        if isinstance(found, Entry):
            return self.of_entry(catalog, found)
        # A user's `solve` may count its cases, so it is given them all, in their order.
        return self.of_problem(found, self.cores if catalog.registry.is_built_in(found) else 1)

    def of_problem(self, problem: Problem[Any], cores: int = 1) -> Solver:
        return ProblemSolver(problem, self.max_answer_size, self.chosen_comparison, cores)
