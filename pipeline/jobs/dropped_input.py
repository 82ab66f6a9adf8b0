"""A dropped input: validated first, so that the daemon can tell whether it is whole."""

import os
from contextlib import suppress

from pipeline.errors import ProblemError
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome
from pipeline.kit.solving import Valid, validate
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source
from pipeline.spool.durability import write_file


def examine(context: JobContext, name: str, source: Source) -> Valid | Outcome:
    problem = None
    try:
        problem = context.registry.of_file(name, source)
        return validate(problem, source, context.options.max_answer_size)
    except (Rejected, ProblemError) as fault:
        return Outcome.of(fault, problem.name if problem else None)


def answer(context: JobContext, valid: Valid, target: str) -> Outcome:
    try:
        write_file(target, valid.answer(context.options.max_answer_size))
    except (Rejected, ProblemError) as fault:
        with suppress(FileNotFoundError):
            os.unlink(target)
        return Outcome.of(fault, valid.problem.name)
    return Outcome("solved", ".out", valid.problem.name, valid.warnings, {"cases": valid.count})
