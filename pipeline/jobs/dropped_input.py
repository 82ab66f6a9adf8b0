"""A dropped input: validated first, so that the daemon can tell whether it is whole."""

import os
from contextlib import suppress

from pipeline.errors import PipelineError
from pipeline.jobs.catalog import Catalog
from pipeline.jobs.outcome import Outcome
from pipeline.jobs.solvers import Examined, Solver
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.durability import write_file


def examine(catalog: Catalog, name: str, source: Source, is_guests: bool) -> Examined | Outcome:
    solver = None
    try:
        solver = _built_in(catalog, name, source) if is_guests else catalog.of_file(name, source)
        return solver.examine(source)
    except (Rejected, PipelineError) as fault:
        return Outcome.of(fault, solver.name if solver else None)


def _built_in(catalog: Catalog, name: str, source: Source) -> Solver:
    """For a guest. Any other solver would be an oracle for the exam."""
    with suppress(Rejected):
        if catalog.is_built_in(solver := catalog.of_file(name, source)):
            return solver
    message = Text("only programs and zips are graded here; the file is kept for the teacher")
    raise Rejected([error("not-a-program", message)])


def answer(valid: Examined, target: str) -> Outcome:
    try:
        write_file(target, valid.answer())
    except (Rejected, PipelineError) as fault:
        with suppress(FileNotFoundError):
            os.unlink(target)
        return Outcome.of(fault, valid.problem)
    return Outcome("solved", ".out", valid.problem, valid.warnings, {"cases": valid.cases})
