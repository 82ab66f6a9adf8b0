"""The grader's handler for the inbox. It takes programs and archives."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.archives.names import is_archive
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.sandbox.scratch import sweep
from pipeline.jobs.context import sender_of
from pipeline.jobs.handler import Handler, Job, Limit, Outcome, Scheduling, Split

if TYPE_CHECKING:
    from pipeline.grader.exercises.context import GradingContext
    from pipeline.grader.service.drops import DropGrader

_ZIP_END = 1 << 17  # bytes, within which a zip has the record that ends it


@dataclass
class GradingHandler(Handler):
    """Takes programs and archives. Most of the grader is loaded only once one of them comes."""

    languages: list[Language]
    may_run: bool
    make_context: "Callable[[], GradingContext]"
    inbox: str
    lang: str
    size_limit: Limit
    time_limit: Limit
    scheduling = Scheduling.IN_TURN

    def start(self) -> None:
        """If programs are to be run, check the sandbox, and load now what each worker needs."""
        if self.may_run:
            import_module("pipeline.grader.service.drops")
            if not self.make_context().cluster:
                from pipeline.grader.sandbox.building import require_sandbox

                require_sandbox()

    def accepts(self, name: str) -> bool:
        if is_archive(name) or language_of(name, self.languages):
            return True
        # In a student's folder, it also takes a header, a notebook, or Notepad's ex1.c.txt.
        is_students = self.may_run and bool(sender_of(name))
        return is_students and may_be_source(name.removesuffix(".txt"), self.languages)

    def is_complete(self, job: Job) -> bool:
        """Return True for a source, which an editor writes at one go, and for a whole zip."""
        if not is_archive(job.name):
            return True
        content = io.BytesIO(job.source.read(max(0, job.source.size - _ZIP_END), _ZIP_END))
        return job.name.lower().endswith(".zip") and zipfile.is_zipfile(content)

    def run(self, job: Job) -> Outcome | Split:
        return self._grader.grade(job)

    def run_child(self, child: Any) -> None:
        child.run(self.make_context().catalog.registry)

    def clean_up(self) -> None:
        sweep()

    @cached_property
    def _grader(self) -> "DropGrader":
        """This worker's grader, which is made when the worker is first given such a job."""
        from pipeline.grader.service.drops import DropGrader

        return DropGrader(self.make_context(), self.inbox, self.lang)
