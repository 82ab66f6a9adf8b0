"""Did a program run within its limits, and end well?"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pipeline.compare.verdicts import Mismatch
from pipeline.grader.checking.crashes import crash_of
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.sandbox import Run, RunLimits
from pipeline.messages.display import byte_size
from pipeline.messages.notes import Note, note
from pipeline.reading.source import Source


@contextmanager
def fair_run(built: Executable, given: Source, limits: RunLimits, call: Call) -> Iterator[Run]:
    """A run that passed only the wall limit, while it queued for a processor, gets another."""
    with built.run(given, limits, call) as run:
        queued = run.queued_seconds / run.wall_seconds
        if run.stopped_for != "wall" or queued < 0.05:
            yield run
            return
    allowance = min(20, 2 / max(0.01, 1 - queued))
    with built.run(
        given, replace(limits, wall_seconds=limits.wall_seconds * allowance), call
    ) as run:
        yield run


def failure_of(run: Run, limits: RunLimits, language: Language) -> Mismatch | None:
    if run.output.size > limits.output_bytes:
        size = byte_size(limits.output_bytes)
        return Mismatch("OLE", note("output-limit", "it wrote more than {size}", size=size))
    if reason := _for_memory(run, limits, language):
        return Mismatch("MLE", reason)
    if reason := _for_time(run, limits):
        return Mismatch("TLE", reason)
    if reason := _for_other_limits(run, limits):
        return Mismatch("RE", reason)
    return Mismatch("RE", crash_of(run.status, run.errors)) if run.status else None


def _for_memory(run: Run, limits: RunLimits, language: Language) -> Note | None:
    limit = limits.memory_kb >> 10
    if run.memory_kb > language.resident_limit_kb(limits.memory_kb):
        return note("memory-limit", "it used more than {megabytes} MB of memory", megabytes=limit)
    if run.status and language.out_of_memory and re.search(language.out_of_memory, run.errors):
        return note(
            "out-of-memory", "it ran out of memory; the limit is {megabytes} MB", megabytes=limit
        )
    return None


def _for_time(run: Run, limits: RunLimits) -> Note | None:
    cpu, wall = limits.cpu_seconds, round(limits.wall_seconds, 3)
    if run.cpu_seconds > cpu:
        return note("cpu-limit", "it used more than {seconds} s of CPU time", seconds=cpu)
    if run.stopped_for == "wall":
        return note(
            "wall-limit", "it was still waiting or sleeping after {seconds} s", seconds=wall
        )
    return None


def _for_other_limits(run: Run, limits: RunLimits) -> Note | None:
    if run.stopped_for == "processes":
        count = limits.processes
        return note(
            "process-limit", "it started more than {count} processes or threads", count=count
        )
    if run.stopped_for == "scratch":
        size = byte_size(limits.scratch_bytes)
        return note("scratch-limit", "it wrote more than {size} of files", size=size)
    return None
