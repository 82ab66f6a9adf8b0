"""The handler of dropped inputs: it validates each, and writes its answer."""

import os
from contextlib import suppress
from weakref import WeakKeyDictionary

from pipeline.errors import PipelineError
from pipeline.jobs.handler import Handler, Job, Limit, Outcome, Scheduling
from pipeline.jobs.solvers import Solver, Solvers, ValidInput
from pipeline.kit.problem import Problem
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Rejected, error
from pipeline.spool.durability import write_file


class InputHandler(Handler):
    """Takes every file that no other handler does."""

    scheduling = Scheduling.AT_ONCE

    def __init__(self, solvers: Solvers, size_limit: Limit, time_limit: Limit) -> None:
        self.size_limit, self.time_limit = size_limit, time_limit
        self._solvers = solvers
        self._validated: WeakKeyDictionary[Job, ValidInput | Outcome] = WeakKeyDictionary()

    def accepts(self, name: str) -> bool:
        return True

    def is_complete(self, job: Job) -> bool:
        valid = self._validate_once(job)
        return isinstance(valid, ValidInput) and valid.is_whole

    def is_valid(self, job: Job) -> bool:
        """Return whether the file is valid for a Python problem. An exercise would take any."""
        valid = self._validate_once(job)
        return isinstance(valid, ValidInput) and valid.cases is not None

    def is_slow(self, job: Job) -> bool:
        valid = self._validate_once(job)
        return isinstance(valid, ValidInput) and valid.is_slow

    def run(self, job: Job) -> Outcome:
        valid, target = self._validate_once(job), f"{job.staged}.out"
        if isinstance(valid, Outcome):
            return valid
        try:
            write_file(target, valid.answer(job.report_progress))
        except (Rejected, PipelineError) as fault:
            with suppress(FileNotFoundError):
                os.unlink(target)
            return Outcome.of(fault, valid.problem)
        return Outcome("solved", ".out", valid.problem, valid.warnings, {"cases": valid.cases})

    def _validate_once(self, job: Job) -> ValidInput | Outcome:
        """Return the valid input, or else the outcome that refuses it. Each job is read once."""
        if job not in self._validated:
            solver = None
            try:
                solver = self._solver_for(job)
                self._validated[job] = solver.validate(job.source)
            except (Rejected, PipelineError) as fault:
                self._validated[job] = Outcome.of(fault, solver.name if solver else None)
        return self._validated[job]

    def _solver_for(self, job: Job) -> Solver:
        """Return the solver for a dropped input.

        A guest gets only the built-in problems, since any other solver would give away an exam's
        answers.
        """
        if job.guest is not None and not _is_for_a_built_in(job):
            message = Text(
                "only programs and zips are graded here; the file is kept for the teacher"
            )
            raise Rejected([error("not-a-program", message)])
        return self._solvers.of_file(job.lookups.catalog, job.name, job.source)


def _is_for_a_built_in(job: Job) -> bool:
    catalog = job.lookups.catalog
    try:
        found = catalog.of_file(job.name, job.source)
    except Rejected:
        return False
    return isinstance(found, Problem) and catalog.registry.is_built_in(found)
