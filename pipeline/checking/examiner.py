"""Checks outputs for one exercise: with its checker, or against its keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pipeline.checking import external, relaxed
from pipeline.checking.assessing import assess
from pipeline.checking.options import Comparison
from pipeline.checking.verdicts import Mismatch
from pipeline.kit.problem import Problem, defines
from pipeline.reading.source import Source
from pipeline.sandbox.building import Built


@dataclass(frozen=True)
class Examiner:
    problem: Problem[Any] | None
    comparison: Comparison
    checker: Built | None = None

    def assess(self, given: Source, keys: Sequence[Source], got: Source) -> Mismatch | None:
        """Any of the keys will do. A mismatch is told against the first."""
        if checker := self.checker:
            mismatches = [external.check(checker, given, key, got) for key in keys]
        else:
            mismatches = [assess(self.problem, given, key, got, self.comparison) for key in keys]
        return mismatches[0] if all(mismatches) else None

    def would_relax(self, given: Source, key: Source, got: Source) -> bool:
        """Whether `relaxed` would accept an output that this comparison does not."""
        has_checker = self.checker or (self.problem and defines(self.problem, "check"))
        if has_checker or self.comparison.mode == "relaxed" or key.size > relaxed.LARGEST:
            return False
        return not relaxed.compare(given, key, got, replace(self.comparison, mode="relaxed"))
