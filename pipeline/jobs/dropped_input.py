"""A dropped input: validated first, so that the daemon can tell whether it is whole."""

import os
from contextlib import suppress

from pipeline.errors import ProblemError
from pipeline.jobs.outcome import Outcome
from pipeline.jobs.rules import Rules
from pipeline.kit.solving import Valid, validate
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source
from pipeline.spool.durability import write_file


def examine(rules: Rules, name: str, source: Source) -> Valid | Outcome:
    problem = None
    try:
        problem = rules.registry.of_file(name, source)
        return validate(problem, source)
    except (Rejected, ProblemError) as fault:
        return Outcome.of(fault, problem.name if problem else None)


def answer(rules: Rules, valid: Valid, target: str) -> Outcome:
    try:
        write_file(target, valid.answer(rules.options.max_answer_size))
    except (Rejected, ProblemError) as fault:
        with suppress(FileNotFoundError):
            os.unlink(target)
        return Outcome.of(fault, valid.problem.name)
    return Outcome("solved", ".out", valid.problem.name, valid.warnings, {"cases": valid.count})
