"""Checks a program's output, with the exercise's checker or against the test case's answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pipeline.compare import relaxed
from pipeline.compare.assessing import assess, compare, normalized_output
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import CheckResult, Mismatch
from pipeline.grader.checking.external import Checker
from pipeline.grader.checking.setups import PLAIN, Accepted, Setup
from pipeline.kit.problem import Problem, defines
from pipeline.messages.notes import note
from pipeline.reading.source import Source


@dataclass(frozen=True)
class OutputValidator:
    """Decides whether an output is right, for one exercise."""

    problem: Problem[Any] | None
    comparison: Comparison
    checker: Checker | None = None

    def check(
        self, given: Source, answers: Sequence[Source], got: Source, setup: Setup = PLAIN
    ) -> CheckResult:
        """Check the output `got` for the input `given`; any one of the answers may match.

        If none does, return the mismatch with the first answer.
        """
        if checker := self.checker:
            results = [checker.check(given, answer, got, setup) for answer in answers]
        elif setup.accepted is not None:
            results = [self._against(each, given, got) for each in setup.accepted]
        else:
            how = setup.comparison or self.comparison
            results = [
                CheckResult(assess(self.problem, given, answer, got, how)) for answer in answers
            ]
        if not results:
            return CheckResult(
                Mismatch("WA", note("no-right-output", "the test accepts no output"))
            )
        return next((each for each in results if not each.mismatch), results[0])

    def assess(self, given: Source, answers: Sequence[Source], got: Source) -> Mismatch | None:
        """Return how the output is wrong under the default setup, or None if it is right."""
        return self.check(given, answers, got).mismatch

    def normalized(
        self, given: Source, answer: Source, got: Source, setup: Setup
    ) -> Iterable[bytes]:
        """Return the output in a form that is equal for outputs that compare as equal."""
        how = setup.accepted[0].comparison if setup.accepted else setup.comparison
        how = replace(how or self.comparison, vocabulary=self.comparison.vocabulary)
        return normalized_output(given, answer, got, how)

    def would_relax(self, given: Source, answer: Source, got: Source) -> bool:
        """Return whether the `relaxed` comparison would accept an output that was rejected."""
        if self.checker or (self.problem and defines(self.problem, "check")):
            return False
        if self.comparison.mode == "relaxed" or not 0 < answer.size <= relaxed.LARGEST:
            return False
        return not relaxed.compare(given, answer, got, replace(self.comparison, mode="relaxed"))

    def _against(self, accepted: Accepted, given: Source, got: Source) -> CheckResult:
        how = replace(accepted.comparison, vocabulary=self.comparison.vocabulary)
        return CheckResult(compare(Source(accepted.text), got, how, given=given))
