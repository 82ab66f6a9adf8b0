"""What answers an input: a problem, or an exercise of the problems folder."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from pipeline.kit import solving
from pipeline.kit.problem import Problem
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source

if TYPE_CHECKING:
    from pipeline.compare.solver import Verification
    from pipeline.compare.verdicts import Mismatch
    from pipeline.grader.judging.options import Options

_SMALL_ANSWER = 4 << 20
_SHARED_FROM = 512 << 10  # bytes of input


class Examined(NamedTuple):
    """A valid input that is yet to be answered."""

    problem: str
    cases: int | None
    warnings: list[Diagnostic]
    is_whole: bool  # no more of it can be on the way
    is_slow: bool
    answer: Callable[[], Iterator[bytes]]


class TestWithAnswer(NamedTuple):
    name: str
    input: bytes
    key: Iterator[bytes]


class Solver(Protocol):
    """Its methods raise `Rejected` for an invalid input, and `PipelineError` for a failure."""

    @property
    def name(self) -> str: ...

    def examine(self, source: Source) -> Examined: ...

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]: ...

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]: ...

    def assess(self, given: Source, got: Source, scratch: str) -> "Mismatch | None": ...

    def tests(self, seed: int) -> Iterator[TestWithAnswer]: ...

    def summary(self) -> str: ...

    def describe(self) -> str: ...

    def verify(self) -> "Verification": ...


@dataclass(frozen=True)
class ProblemSolver:
    """What `solve` does not need is imported where it is used."""

    problem: Problem[Any]
    max_answer_size: int
    options: "Callable[[], Options]"
    cores: int = 1  # among which one input's cases may be shared out

    @property
    def name(self) -> str:
        return self.problem.name

    def examine(self, source: Source) -> Examined:
        valid = solving.validate(self.problem, source, self.max_answer_size)
        is_slow = (valid.answer_size or 0) > _SMALL_ANSWER
        answer = partial(valid.answer, self.max_answer_size)
        return Examined(self.name, valid.count, valid.warnings, valid.is_whole, is_slow, answer)

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]:
        if self.cores > 1 and source.size > _SHARED_FROM:
            from pipeline.jobs.splitting import answer_in_parts

            parts = answer_in_parts(self.problem, source, self.cores)
            if parts and sum(map(len, parts)) <= self.max_answer_size:
                return iter(parts), []
        return solving.solve(self.problem, source, self.max_answer_size)

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]:
        return solving.diagnose(self.problem, source, strict)

    def assess(self, given: Source, got: Source, scratch: str) -> "Mismatch | None":
        from pipeline.compare.assessing import assess, comparison_for

        with tempfile.TemporaryFile(dir=scratch) as key:
            key.writelines(self.solve(given)[0])
            key.flush()
            how = comparison_for(self.problem, self.options().terms.comparison)
            return assess(self.problem, given, Source(key.fileno()), got, how)

    def tests(self, seed: int) -> Iterator[TestWithAnswer]:
        for name, text in list(solving.generate(self.problem, seed)):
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
