"""Decides whether a run passed a limit or crashed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pipeline.compare.verdicts import FailureKind, Mismatch
from pipeline.grader.checking.crashes import crash_of
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import UNBUILT, Call
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.sandbox import Run, RunLimits
from pipeline.messages.display import byte_size
from pipeline.messages.notes import Note, note
from pipeline.reading.source import Source

LEFT_EARLY = Mismatch("RE", note("left-early", "it ended the program before the test was over"))


@contextmanager
def fair_run(built: Executable, given: Source, limits: RunLimits, call: Call) -> Iterator[Run]:
    """Run a program, and yield the run.

    If it passed the wall limit while it queued for a processor, it is run again with more time.
    """
    with built.run(given, limits, call) as run:
        queued = run.queued_seconds / run.wall_seconds
        if run.stopped_for != "wall" or queued < 0.05:
            yield run
            return
    factor = min(20, 2 / max(0.01, 1 - queued))
    with built.run(given, replace(limits, wall_seconds=limits.wall_seconds * factor), call) as run:
        yield run


def failure_of(run: Run, limits: RunLimits, language: Language) -> Mismatch | None:
    """Return the limit that a run passed, or how it crashed; or None if it ended well."""
    if run.output.size > limits.output_bytes:
        said = note(
            "output-limit", "it wrote more than {size}", size=byte_size(limits.output_bytes)
        )
        return Mismatch("OLE", said, failure_kind=FailureKind.OUTPUT_LIMIT)
    if reason := _memory_failure(run, limits, language):
        return Mismatch("MLE", reason, failure_kind=FailureKind.MEMORY_LIMIT)
    if run.cpu_seconds > limits.cpu_seconds:
        return over_cpu_limit(limits)
    if stopped := _stop_failure(run, limits):
        return stopped
    if UNBUILT in run.errors:
        return unbuilt(run.errors)
    if run.status:
        return crash_of(run.status, run.errors)
    return LEFT_EARLY if run.left_early else None


def over_cpu_limit(limits: RunLimits) -> Mismatch:
    seconds = limits.cpu_seconds
    said = note("cpu-limit", "it used more than {seconds} s of CPU time", seconds=seconds)
    return Mismatch("TLE", said, failure_kind=FailureKind.CPU_LIMIT)


def out_of_memory(megabytes: int) -> Note:
    return note(
        "out-of-memory", "it ran out of memory; the limit is {megabytes} MB", megabytes=megabytes
    )


def unbuilt(said: str) -> Mismatch:
    """Return the `CE` of a test that did not compile, from the stderr of its stub."""
    error = compiler_words(said).partition("\n")[0]
    reason = note("test-unbuilt", "the test does not compile with this code: {error}", error=error)
    return Mismatch("CE", reason)


def compiler_words(said: str) -> str:
    """Return the compiler's message, from the stderr of a test's stub."""
    return said.partition(UNBUILT)[2].strip()


def _memory_failure(run: Run, limits: RunLimits, language: Language) -> Note | None:
    limit = limits.memory_kb >> 10
    if run.memory_kb > language.resident_limit_kb(limits.memory_kb):
        return note("memory-limit", "it used more than {megabytes} MB of memory", megabytes=limit)
    if run.status and language.out_of_memory and re.search(language.out_of_memory, run.errors):
        return out_of_memory(limit)
    return None


def _stop_failure(run: Run, limits: RunLimits) -> Mismatch | None:
    """Return the failure of a run that was stopped for its wall time, processes or files."""
    if run.stopped_for == "wall":
        wall = round(limits.wall_seconds, 3)
        said = note(
            "wall-limit", "it was still waiting or sleeping after {seconds} s", seconds=wall
        )
        return Mismatch("TLE", said, failure_kind=FailureKind.WALL_LIMIT)
    if run.stopped_for == "processes":
        count = limits.processes
        said = note(
            "process-limit", "it started more than {count} processes or threads", count=count
        )
        return Mismatch("RE", said, failure_kind=FailureKind.PROCESS_LIMIT)
    if run.stopped_for == "scratch":
        size = byte_size(limits.scratch_bytes)
        said = note("scratch-limit", "it wrote more than {size} of files", size=size)
        return Mismatch("RE", said, failure_kind=FailureKind.SCRATCH_LIMIT)
    return None
