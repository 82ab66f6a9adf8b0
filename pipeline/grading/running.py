"""Runs a built program on tests, and gives each run its verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pipeline.checking.crashes import line_in
from pipeline.checking.examiner import Examiner
from pipeline.checking.runs import failure_of, fair_run
from pipeline.checking.verdicts import Excerpt, Mismatch
from pipeline.checking.views import ending_of
from pipeline.errors import PipelineError
from pipeline.exercises.suites import INPUT, Test, opened
from pipeline.grading.evidence import assessed
from pipeline.grading.results import TestResult, judge_error, outcome
from pipeline.grading.trials import Trial
from pipeline.pool.local import Lost, map_locally
from pipeline.programs.recipe import as_the_student_knows_them
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits, Run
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

    def size_of(self, test: Test) -> int:
        return (self.folder / f"{test.stem}{INPUT}").stat().st_size

    def close(self) -> None:
        for built in filter(None, [self.built, self.examiner.checker]):
            built.close()

    def attempt(self, name: str, given: Source, keys: Sequence[Source]) -> Attempt:
        """One with no `name` is not a test, but a try for a counterexample."""
        program, examiner = self.built.program, self.examiner
        limits = self.trial.conditions.terms.limits(program.language, keys[0].size)
        typed = _recoded(given, "utf-8", program.encoding)
        with fair_run(self.built, typed, limits) as run:
            got = _recoded(run.output, program.encoding, "utf-8")
            if failure := failure_of(run, limits, program.language):
                result = self._failed(name, failure, run, self._printed(run, typed, limits))
            else:
                mismatch = examiner.assess(given, keys, got)
                result = assessed(name, mismatch, keys[0], got)
                if mismatch and name:
                    result.relaxed_accepts = examiner.would_relax(given, keys[0], got)
            result.cpu_ms, result.memory_kb = round(1000 * run.cpu_seconds), run.memory_kb
            return Attempt(result, got.read(0, KEPT_OUTPUT))

    def _failed(self, name: str, failure: Mismatch, run: Run, printed: Excerpt) -> TestResult:
        said = as_the_student_knows_them(run.errors)
        line = line_in(said, self.trial.program.files) if failure.verdict == "RE" else None
        return outcome(
            name, failure.verdict, failure.note, got=printed, stderr=_ends_of(said), crashed_at=line
        )

    def _printed(self, run: Run, typed: Source, limits: Limits) -> Excerpt:
        """A signal loses what C had printed into its buffer, so the run is repeated with none."""
        if run.status < 0 and not run.stopped_for:
            with self.built.run(typed, limits, wrapper=["stdbuf", "-o0"]) as again:
                if again.status == run.status:
                    return ending_of(again.output)
        return ending_of(run.output)

    def _result_of(self, test: Test) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", judge_error(test.fault))
        if known := self.trial.known.get(test.digest):
            return known.model_copy(update={"name": test.name})
        try:
            with opened(self.folder, test) as (given, keys):
                return self.attempt(test.name, given, keys).result
        except PipelineError as fault:
            return outcome(test.name, "JE", judge_error(str(fault)))


def _recoded(text: Source, old: str | None, new: str | None) -> Source:
    """A text that does not survive the change stays as it is."""
    if old and new:
        with suppress(UnicodeError):
            return Source(text.read(0, text.size).decode(old).encode(new))
    return text


def _ends_of(text: str) -> str:
    return text if len(text) <= 1600 else f"{text[:800]}\n…\n{text[-800:]}"
