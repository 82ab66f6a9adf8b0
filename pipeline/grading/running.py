"""Runs a built program on tests, and gives each run its verdict."""

import re
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.checking.assessing import assess
from pipeline.checking.verdicts import Mismatch
from pipeline.errors import PipelineError
from pipeline.exercises.suites import Test, opened
from pipeline.grading.options import WALL_FACTOR
from pipeline.grading.results import TestResult, outcome
from pipeline.grading.trials import Trial
from pipeline.kit.problem import Problem
from pipeline.messages.display import byte_size
from pipeline.messages.notes import note
from pipeline.pool.local import Lost, map_locally
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits, Run
from pipeline.sandbox.building import Built
from pipeline.sandbox.languages import Language

KEPT_OUTPUT = 8004  # bytes of each run's, enough for 2,000 characters
_SPARE_OUTPUT = 8 << 20  # on top of twice the key
_EXCEPTION = re.compile(r"^.*\b\w*(?:Error|Exception|terminate called)\b.*$", re.M)


class Attempt(NamedTuple):
    result: TestResult
    output: bytes  # its start


@dataclass(frozen=True)
class Runner:
    folder: Path
    trial: Trial
    problem: Problem[Any] | None
    built: Built

    def results(self, cores: int) -> list[TestResult]:
        tests = self.trial.tests
        if cores == 1:
            return [self._result_of(test) for test in tests]

        def share(first: int) -> list[TestResult]:
            with closing(self.built):  # each process starts a sandbox of its own
                return [self._result_of(test) for test in tests[first::cores]]

        shares = {}
        for first, results in map_locally(share, range(cores), cores):
            if isinstance(results, Lost):
                raise PipelineError(results.reason)
            shares[first] = results
        return [shares[index % cores][index // cores] for index in range(len(tests))]

    def attempt(self, name: str, given: Source, key: Source) -> Attempt:
        options, program = self.trial.options, self.built.program
        seconds = options.cpu_seconds(program.language)
        output_bytes = 2 * key.size + _SPARE_OUTPUT
        limits = Limits(seconds, WALL_FACTOR * seconds, options.memory_limit << 10, output_bytes)
        with self._fair_run(_recoded(given, "utf-8", program.encoding), limits) as run:
            details: dict[str, Any] = {"verdict": "AC"}
            got = _recoded(run.output, program.encoding, "utf-8")
            if failure := _failure(run, limits, program.language):
                details = failure._asdict() | {"stderr": _ends_of(run.errors)}
            elif mismatch := assess(self.problem, given, key, got, self.trial.comparison):
                details = mismatch._asdict()
            details |= {"cpu_ms": round(1000 * run.cpu_seconds), "memory_kb": run.memory_kb}
            return Attempt(outcome(name, **details), got.read(0, KEPT_OUTPUT))

    def _result_of(self, test: Test) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", note("judge-error", reason=test.fault))
        if known := self.trial.known.get(test.digest):
            return known.model_copy(update={"name": test.name})
        try:
            with opened(self.folder, test) as (given, key):
                return self.attempt(test.name, given, key).result
        except PipelineError as fault:
            return outcome(test.name, "JE", note("judge-error", reason=str(fault)))

    @contextmanager
    def _fair_run(self, given: Source, limits: Limits) -> Iterator[Run]:
        """A run that passed only the wall limit, while it queued for a processor, gets another."""
        with self.built.run(given, limits) as run:
            queued = run.queued_seconds / run.wall_seconds
            if run.stopped_for != "wall" or queued < 0.05:
                yield run
                return
        allowance = min(20, 2 / max(0.01, 1 - queued))
        with self.built.run(
            given, replace(limits, wall_seconds=limits.wall_seconds * allowance)
        ) as run:
            yield run


def _failure(run: Run, limits: Limits, language: Language) -> Mismatch | None:
    megabytes = limits.memory_kb >> 10
    if run.output.size > limits.output_bytes:
        return Mismatch("OLE", note("output-limit", size=byte_size(limits.output_bytes)))
    if run.memory_kb > language.resident_limit_kb(limits.memory_kb):
        return Mismatch("MLE", note("memory-limit", megabytes=megabytes))
    if run.status and language.out_of_memory and re.search(language.out_of_memory, run.errors):
        return Mismatch("MLE", note("out-of-memory", megabytes=megabytes))
    if run.cpu_seconds > limits.cpu_seconds:
        return Mismatch("TLE", note("cpu-limit", seconds=limits.cpu_seconds))
    if run.stopped_for == "wall":
        return Mismatch("TLE", note("wall-limit", seconds=round(limits.wall_seconds, 3)))
    if run.stopped_for == "processes":
        return Mismatch("RE", note("process-limit", count=limits.processes))
    if run.stopped_for == "scratch":
        return Mismatch("RE", note("scratch-limit", size=byte_size(limits.scratch_bytes)))
    if run.status < 0:
        names = {each.value: f"{each.name} ({signal.strsignal(each)})" for each in signal.Signals}
        return Mismatch(
            "RE", note("signal", signal=names.get(-run.status, f"signal {-run.status}"))
        )
    if run.status:
        lines = [line for line in _EXCEPTION.findall(run.errors) if not line[0].isspace()]
        if lines:
            return Mismatch("RE", note("exception", status=run.status, exception=lines[-1]))
        return Mismatch("RE", note("exit-status", status=run.status))
    return None


def _recoded(text: Source, old: str | None, new: str | None) -> Source:
    """A text that does not survive the change stays as it is."""
    if old and new:
        with suppress(UnicodeError):
            return Source(text.read(0, text.size).decode(old).encode(new))
    return text


def _ends_of(text: str) -> str:
    return text if len(text) <= 1600 else f"{text[:800]}\n…\n{text[-800:]}"
