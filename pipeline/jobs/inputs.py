"""The handler of dropped inputs: it validates each, and writes its answer."""

import os
from contextlib import suppress
from weakref import WeakKeyDictionary

from pipeline.errors import PipelineError
from pipeline.jobs.handler import Handler, Job, Limit, Outcome, Scheduling
from pipeline.jobs.solvers import Solver, Solvers, ValidInput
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
        """Return whether a Python problem takes the file as an input; a solution takes any."""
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
        catalog = job.lookups.catalog
        if job.guest is None:
            return self._solvers.of_file(catalog, job.name, job.source)
        with suppress(Rejected):
            if catalog.of_file(job.name, job.source) in catalog.registry.built_in:
                return self._solvers.of_file(catalog, job.name, job.source)
        message = Text("only programs and zips are graded here; the file is kept for the teacher")
        raise Rejected([error("not-a-program", message)])
