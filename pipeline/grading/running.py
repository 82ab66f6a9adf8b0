"""Judges one program on a suite. It runs in a worker, here or on a cluster."""

import re
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pipeline.checking.assessing import assess
from pipeline.checking.options import Comparison
from pipeline.checking.verdicts import Verdict
from pipeline.errors import PipelineError
from pipeline.grading.options import WALL_FACTOR, Options
from pipeline.grading.results import Counterexample, TestResult, outcome
from pipeline.grading.suites import Test, opened
from pipeline.kit.problem import Problem
from pipeline.kit.shrinking import shrink
from pipeline.kit.solving import solve
from pipeline.messages.display import byte_size, shortened
from pipeline.messages.notes import Note, note
from pipeline.pool.local import Lost, map_locally
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits, Run
from pipeline.sandbox.bubblewrap import NoSandbox
from pipeline.sandbox.building import BuildFailed, Built, build, require_sandbox
from pipeline.sandbox.languages import Language
from pipeline.sandbox.program import Program

_SPARE_OUTPUT = 8 << 20  # on top of twice the key
_LONGEST_SHOWN = 2000  # characters of a counterexample's input or output
_EXCEPTION = re.compile(r"^.*\b\w*(?:Error|Exception|terminate called)\b.*$", re.M)


@dataclass(frozen=True)
class Trial:
    program: Program
    problem: str | None
    tests: list[Test]
    comparison: Comparison
    options: Options
    known: dict[str, TestResult]  # from an earlier grading, by the test's digest


class Judged(BaseModel):
    tests: list[TestResult]
    note: Note | None = None
    compiler_output: str = ""
    counterexample: Counterexample | None = None


def all_fail(tests: list[Test], verdict: Verdict, reason: Note) -> Judged:
    return Judged(tests=[outcome(test.name, verdict, reason) for test in tests], note=reason)


def judge_program(
    folder: Path, trial: Trial, registry: Registry | None = None, cores: int = 1
) -> Judged:
    """On a cluster there is no `registry`, and the user's problems have come in `folder`."""
    language = trial.program.language
    if tool := language.missing_tool():
        reason = note("missing-tool", tool=tool, package=language.package or tool)
        return all_fail(trial.tests, "JE", reason)
    try:
        registry = registry or _problems_in(folder)
        problem = registry.named(trial.problem) if trial.problem else None
        with build(
            trial.program, trial.options.is_sandboxed, 15 * trial.options.time_limit
        ) as built:
            judge = _Judge(folder, trial, problem, built)
            results = judge.results(cores)
            return Judged(tests=results, counterexample=judge.counterexample(results))
    except BuildFailed as failure:
        if "No space left on device" in failure.output and not _has_room():
            return all_fail(trial.tests, "JE", note("judge-error", reason="the disk is full"))
        reason = note("build-limit" if failure.passed_limit else "build-failed")
        judged = all_fail(trial.tests, "CE", reason)
        judged.compiler_output = shortened("\n".join(failure.output.splitlines()[:20]), 3000)
        return judged
    except (PipelineError, OSError) as fault:
        return all_fail(trial.tests, "JE", note("judge-error", reason=str(fault)))


def shortcoming(languages: list[Language], is_sandboxed: bool, installed: list[str]) -> str | None:
    """Why this machine cannot judge these programs. `installed` names problems from packages."""
    for language in languages:
        if tool := language.missing_tool():
            return str(note("missing-tool", tool=tool, package=language.package or tool))
    if missing := set(installed) - {problem.name for problem in Registry().problems}:
        return f"the package with the problem {min(missing)} is not installed"
    try:
        if is_sandboxed:
            require_sandbox()
    except NoSandbox as fault:
        return str(fault)
    return None


class _Judge:
    def __init__(
        self, folder: Path, trial: Trial, problem: Problem[Any] | None, built: Built
    ) -> None:
        self._folder = folder
        self._trial = trial
        self._problem = problem
        self._built = built

    def results(self, cores: int) -> list[TestResult]:
        tests = self._trial.tests
        if cores == 1:
            return [self._result_of(test) for test in tests]

        def share(first: int) -> list[TestResult]:
            with closing(self._built):  # each process starts a sandbox of its own
                return [self._result_of(test) for test in tests[first::cores]]

        shares = {}
        for first, results in map_locally(share, range(cores), cores):
            if isinstance(results, Lost):
                raise PipelineError(results.reason)
            shares[first] = results
        return [shares[index % cores][index // cores] for index in range(len(tests))]

    def _result_of(self, test: Test) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", note("judge-error", reason=test.fault))
        if known := self._trial.known.get(test.digest):
            return known.model_copy(update={"name": test.name})
        try:
            with opened(self._folder, test) as (given, key):
                return self._attempt(test.name, given, key)[0]
        except PipelineError as fault:
            return outcome(test.name, "JE", note("judge-error", reason=str(fault)))

    def counterexample(self, results: list[TestResult]) -> Counterexample | None:
        problem, options = self._problem, self._trial.options
        pairs = zip(self._trial.tests, results, strict=True)
        wrong = [self._folder / f"{test.stem}.in" for test, got in pairs if got.verdict == "WA"]
        if problem is None or not wrong or not options.shrink_time:
            return None
        smallest: list[Counterexample] = []

        def fails(text: bytes) -> bool:
            try:
                key = b"".join(solve(problem, Source(text), options.max_answer_size)[0])
                result, got = self._attempt("", Source(text), Source(key))
            except (PipelineError, Rejected):
                return False
            if result.verdict == "WA":
                given, expected, shown = map(_shown, (text, key, got))
                smallest[:] = [Counterexample(input=given, expected=expected, got=shown)]
            return result.verdict == "WA"

        start = min(wrong, key=lambda path: path.stat().st_size).read_bytes()
        if not fails(start):
            return None
        is_small = len(shrink(problem, start, fails, options.shrink_time)) <= _LONGEST_SHOWN
        return smallest[0] if is_small else None

    def _attempt(self, name: str, given: Source, key: Source) -> tuple[TestResult, bytes]:
        options, language = self._trial.options, self._trial.program.language
        seconds = options.cpu_seconds(language)
        output_bytes = 2 * key.size + _SPARE_OUTPUT
        limits = Limits(seconds, WALL_FACTOR * seconds, options.memory_limit << 10, output_bytes)
        with self._fair_run(given, limits) as run:
            details: dict[str, Any] = {"verdict": "AC"}
            if failure := _failure(run, limits, language):
                details = {
                    "verdict": failure[0],
                    "note": failure[1],
                    "stderr": _ends_of(run.errors),
                }
            elif found := assess(self._problem, given, key, run.output, self._trial.comparison):
                details = found._asdict()
            details |= {"cpu_ms": round(1000 * run.cpu_seconds), "memory_kb": run.memory_kb}
            return outcome(name, **details), run.output.read(0, 4 * _LONGEST_SHOWN + 4)

    @contextmanager
    def _fair_run(self, given: Source, limits: Limits) -> Iterator[Run]:
        """A run that passed only the wall limit, while it queued for a processor, gets another."""
        with self._built.run(given, limits) as run:
            queued = run.queued_seconds / run.wall_seconds
            if run.stopped_for != "wall" or queued < 0.05:
                yield run
                return
        allowance = min(20, 2 / max(0.01, 1 - queued))
        with self._built.run(
            given, replace(limits, wall_seconds=limits.wall_seconds * allowance)
        ) as run:
            yield run


def _failure(run: Run, limits: Limits, language: Language) -> tuple[Verdict, Note] | None:
    megabytes = limits.memory_kb >> 10
    if run.output.size > limits.output_bytes:
        return "OLE", note("output-limit", size=byte_size(limits.output_bytes))
    if run.memory_kb > limits.memory_kb:
        return "MLE", note("memory-limit", megabytes=megabytes)
    if run.status and language.out_of_memory and re.search(language.out_of_memory, run.errors):
        return "MLE", note("out-of-memory", megabytes=megabytes)
    if run.cpu_seconds > limits.cpu_seconds:
        return "TLE", note("cpu-limit", seconds=limits.cpu_seconds)
    if run.stopped_for == "wall":
        return "TLE", note("wall-limit", seconds=round(limits.wall_seconds, 3))
    if run.stopped_for == "processes":
        return "RE", note("process-limit", count=limits.processes)
    if run.status < 0:
        names = {each.value: f"{each.name} ({signal.strsignal(each)})" for each in signal.Signals}
        return "RE", note("signal", signal=names.get(-run.status, f"signal {-run.status}"))
    if run.status:
        lines = [line for line in _EXCEPTION.findall(run.errors) if not line[0].isspace()]
        if lines:
            return "RE", note("exception", status=run.status, exception=lines[-1])
        return "RE", note("exit-status", status=run.status)
    return None


@lru_cache(maxsize=1)
def _problems_in(folder: Path) -> Registry:
    return Registry(folder / "problems")


def _has_room() -> bool:
    return shutil.disk_usage(tempfile.gettempdir()).free > 64 << 20


def _ends_of(text: str) -> str:
    return text if len(text) <= 1600 else f"{text[:800]}\n…\n{text[-800:]}"


def _shown(data: bytes) -> str:
    return shortened(data[: 4 * _LONGEST_SHOWN + 4].decode(errors="replace"), _LONGEST_SHOWN)
