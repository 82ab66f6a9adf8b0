"""Runs a built program on tests, and gives each run its verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.checking.examiner import Examiner
from pipeline.checking.runs import failure_of, fair_run
from pipeline.errors import PipelineError
from pipeline.exercises.suites import Test, opened
from pipeline.grading.results import TestResult, outcome
from pipeline.grading.trials import Trial
from pipeline.messages.notes import note
from pipeline.pool.local import Lost, map_locally
from pipeline.programs.recipe import as_the_student_knows_them
from pipeline.reading.source import Source
from pipeline.sandbox.building import Built

KEPT_OUTPUT = 8004  # bytes of each run's, enough for 2,000 characters


class Attempt(NamedTuple):
    result: TestResult
    output: bytes  # its start


@dataclass(frozen=True)
class Runner:
    folder: Path
    trial: Trial
    examiner: Examiner
    built: Built

    def results(self, cores: int) -> list[TestResult]:
        tests = self.trial.tests
        if cores == 1:
            return [self._result_of(test) for test in tests]

        def share(first: int) -> list[TestResult]:
            try:
                return [self._result_of(test) for test in tests[first::cores]]
            finally:
                self.close()

        self.close()  # each process starts sandboxes of its own
        shares = {}
        for first, results in map_locally(share, range(cores), cores):
            if isinstance(results, Lost):
                raise PipelineError(results.reason)
            shares[first] = results
        return [shares[index % cores][index // cores] for index in range(len(tests))]

    def close(self) -> None:
        for built in filter(None, [self.built, self.examiner.checker]):
            built.close()

    def attempt(self, name: str, given: Source, keys: Sequence[Source]) -> Attempt:
        """One with no `name` is not a test, but a try for a counterexample."""
        program, examiner = self.built.program, self.examiner
        limits = self.trial.conditions.terms.limits(program.language, keys[0].size)
        with fair_run(self.built, _recoded(given, "utf-8", program.encoding), limits) as run:
            details: dict[str, Any] = {"verdict": "AC"}
            got = _recoded(run.output, program.encoding, "utf-8")
            if failure := failure_of(run, limits, program.language):
                said = _ends_of(as_the_student_knows_them(run.errors))
                details = failure._asdict() | {"stderr": said}
            elif mismatch := examiner.assess(given, keys, got):
                would_relax = bool(name) and examiner.would_relax(given, keys[0], got)
                details = mismatch._asdict() | {"relaxed_accepts": would_relax}
            details |= {"cpu_ms": round(1000 * run.cpu_seconds), "memory_kb": run.memory_kb}
            return Attempt(outcome(name, **details), got.read(0, KEPT_OUTPUT))

    def _result_of(self, test: Test) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", note("judge-error", reason=test.fault))
        if known := self.trial.known.get(test.digest):
            return known.model_copy(update={"name": test.name})
        try:
            with opened(self.folder, test) as (given, keys):
                return self.attempt(test.name, given, keys).result
        except PipelineError as fault:
            return outcome(test.name, "JE", note("judge-error", reason=str(fault)))


def _recoded(text: Source, old: str | None, new: str | None) -> Source:
    """A text that does not survive the change stays as it is."""
    if old and new:
        with suppress(UnicodeError):
            return Source(text.read(0, text.size).decode(old).encode(new))
    return text


def _ends_of(text: str) -> str:
    return text if len(text) <= 1600 else f"{text[:800]}\n…\n{text[-800:]}"
