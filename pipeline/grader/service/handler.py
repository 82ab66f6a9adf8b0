"""The grader's handler for the inbox. It takes programs, and archives not of inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.archives.tree import Tree
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.sandbox.scratch import sweep
from pipeline.jobs.handler import Handler, Job, Limit, Lookups, Outcome, Scheduling, Split
from pipeline.spool.inbox import sender_of

if TYPE_CHECKING:
    from pipeline.grader.exercises.context import GradingContext
    from pipeline.grader.service.drops import DropGrader


@dataclass
class GradingHandler(Handler):
    """Grades programs and archives. Most of the grader is loaded only once one of them comes."""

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
        if language_of(name, self.languages):
            return True
        # In a student's folder, it also takes a header, a notebook, or Notepad's ex1.c.txt.
        is_students = self.may_run and bool(sender_of(name))
        return is_students and may_be_source(name.removesuffix(".txt"), self.languages)

    def is_complete(self, job: Job) -> bool:
        """Return True: an editor saves a source in one write, so there is nothing to wait for."""
        return True

    def holds_work(self, tree: Tree) -> bool:
        from pipeline.grader.submissions.classification import shows_work_or_tests

        return shows_work_or_tests(tree, self.languages)

    def run(self, job: Job) -> Outcome | Split:
        return self._grader.grade(job)

    def run_child(self, child: Any, lookups: Lookups) -> None:
        child.run(self.make_context().catalog.registry)

    def clean_up(self) -> None:
        sweep()

    @cached_property
    def _grader(self) -> "DropGrader":
        """This worker's grader, which is made when the worker is first given such a job."""
        from pipeline.grader.service.drops import DropGrader

        return DropGrader(self.make_context(), self.inbox, self.lang)
