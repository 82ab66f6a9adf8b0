"""A dropped input: validated first, so that the daemon can tell whether it is whole."""

import os
from contextlib import suppress

from pipeline.errors import PipelineError
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome
from pipeline.jobs.solvers import Examined
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source
from pipeline.spool.durability import write_file


def examine(context: JobContext, name: str, source: Source) -> Examined | Outcome:
    solver = None
    try:
        solver = context.catalog.of_file(name, source)
        return solver.examine(source)
    except (Rejected, PipelineError) as fault:
        return Outcome.of(fault, solver.name if solver else None)


def answer(valid: Examined, target: str) -> Outcome:
    try:
        write_file(target, valid.answer())
    except (Rejected, PipelineError) as fault:
        with suppress(FileNotFoundError):
            os.unlink(target)
        return Outcome.of(fault, valid.problem)
    return Outcome("solved", ".out", valid.problem, valid.warnings, {"cases": valid.cases})
