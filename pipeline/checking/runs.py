"""Did a program run within its limits, and end well?"""

import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pipeline.checking.verdicts import Mismatch
from pipeline.messages.display import byte_size
from pipeline.messages.notes import note
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits, Run
from pipeline.sandbox.building import Built
from pipeline.sandbox.languages import Language

_EXCEPTION = re.compile(r"^.*\b\w*(?:Error|Exception|terminate called)\b.*$", re.M)


@contextmanager
def fair_run(built: Built, given: Source, limits: Limits, *arguments: str) -> Iterator[Run]:
    """A run that passed only the wall limit, while it queued for a processor, gets another."""
    with built.run(given, limits, arguments) as run:
        queued = run.queued_seconds / run.wall_seconds
        if run.stopped_for != "wall" or queued < 0.05:
            yield run
            return
    allowance = min(20, 2 / max(0.01, 1 - queued))
    with built.run(
        given, replace(limits, wall_seconds=limits.wall_seconds * allowance), arguments
    ) as run:
        yield run


def failure_of(run: Run, limits: Limits, language: Language) -> Mismatch | None:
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
