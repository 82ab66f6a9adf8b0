"""A dropped input: validated first, so that the daemon can tell whether it is whole."""

import os
from contextlib import suppress

from pipeline.errors import PipelineError
from pipeline.jobs.catalog import Catalog
from pipeline.jobs.outcome import Outcome
from pipeline.jobs.solvers import Examined
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.durability import write_file


def examine(catalog: Catalog, name: str, source: Source, is_guests: bool) -> Examined | Outcome:
    solver = None
    try:
        solver = catalog.of_file(name, source)
        if is_guests and not catalog.is_built_in(solver):  # or it would be an oracle for the exam
            message = Text(
                "only programs and zips are graded here; the file is kept for the teacher"
            )
            raise Rejected([error("not-a-program", message)])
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
