"""Builds the parts from the settings, and plugs the grader into the drop folder.

The grader is imported only where it is needed. Without it, inputs and answers are still handled.
"""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pipeline.errors import UsageError
from pipeline.jobs.solvers import Solver, Solvers
from pipeline.machine import require_linux
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.problems.catalog import Catalog
from pipeline.problems.entries import Entry
from pipeline.problems.folders import names_of_folder
from pipeline.problems.registry import Registry
from pipeline.settings import Settings, unknown_variables

if TYPE_CHECKING:
    from pipeline.archives.limits import ArchiveLimits
    from pipeline.compare.options import Comparison
    from pipeline.daemon.doctor import Check
    from pipeline.grader.exercises.context import GradingContext
    from pipeline.grader.exercises.discovery.problems_folder import ProblemsFolder
    from pipeline.grader.sandbox.languages import Languages
    from pipeline.jobs.context import JobContext
    from pipeline.jobs.handler import Handler

_DEFAULT_CLASS_SIZE = 8 << 30  # bytes


class Wiring:
    """The parts of one command. `may_run` says whether it is allowed to run programs."""

    def __init__(self, settings: Settings, may_run: bool = True) -> None:
        self.settings = settings
        self._may_run = may_run

    @cached_property
    def registry(self) -> Registry:
        """The Python problems. A problems folder inside the inbox or the outbox is refused."""
        settings = self.settings
        for name, folder in (("inbox", settings.inbox), ("outbox", settings.outbox)):
            if settings.problems.resolve().is_relative_to(folder.resolve()):
                if not settings.problems.exists() and "problems" not in settings.model_fields_set:
                    return Registry()
                raise UsageError(
                    Text("the problems folder holds code, so it cannot be in the {name}", name=name)
                )
        return Registry(settings.problems)

    def catalog(self) -> Catalog[Any]:
        """Return the catalog as the problems folder is now."""
        top = self.registry.folder
        folders = sorted(e.absolute() for e in top.glob("[!_.]*/") if e.is_dir()) if top else []
        if folders and _has_grader():
            names = [name for folder in folders for name in names_of_folder(folder)]
            return Catalog(self.registry, lambda: self._problems_folder.entries(folders), names)
        return Catalog(self.registry)

    def solvers(self, cores: int = 1) -> Solvers:
        """Return the solvers. One large input may be shared among so many `cores`."""
        return Solvers(self.settings.max_answer_size, self._comparison, self._solver_of, cores)

    def archive_limits(self) -> "ArchiveLimits":
        from pipeline.archives.limits import ArchiveLimits

        settings = self.settings
        return ArchiveLimits(
            settings.max_archive_entries, settings.max_archive_size, settings.max_archive_depth
        )

    def grading_context(self, catalog: Catalog[Any], is_sandboxed: bool = True) -> "GradingContext":
        """Return what the grader needs of the settings, with this catalog."""
        return replace(self._grading_context, catalog=catalog, is_sandboxed=is_sandboxed)

    def job_context(self) -> "JobContext":
        """Return the daemon's folders and handlers. Raise `UsageError` if the settings clash."""
        from pipeline.jobs.context import JobContext

        settings = self.settings
        _check_folders(settings)
        self._comparison()  # options that do not go together are refused at the start
        inbox = os.path.abspath(settings.inbox)  # unresolved, so a link can be pointed elsewhere
        return JobContext(
            inbox=inbox,
            outbox=str(settings.outbox.resolve()),
            handlers=list(self._handlers(inbox)),
            read_catalog=self.catalog,
            lang=settings.lang,
            settle=settings.settle,
            has_private_folders=settings.run_programs,
        )

    def checks(self) -> Iterator["Check"]:
        """Yield what `doctor` finds."""
        from pipeline.daemon.doctor import Check, check_drop_folder

        yield from check_drop_folder(self.job_context(), self.registry)
        yield from (Check("note", Text("settings"), each) for each in unknown_variables())
        if _has_grader():
            from pipeline.grader.service.doctor import check_grader

            yield from check_grader(self._grading_context, self.settings.run_programs)

    def _handlers(self, inbox: str) -> Iterator["Handler"]:
        """Yield the handlers, in the order in which they are offered a file."""
        from pipeline.jobs.answers import AnswerHandler
        from pipeline.jobs.archives import ArchiveHandler
        from pipeline.jobs.handler import Limit
        from pipeline.jobs.inputs import InputHandler

        def limit(setting: str) -> Limit:
            return Limit(setting, getattr(self.settings, setting))

        inputs = InputHandler(self.solvers(), limit("max_input_size"), limit("job_timeout"))
        grader = None
        if _has_grader():
            from pipeline.grader.service.handler import GradingHandler

            grader = GradingHandler(
                languages=self._languages.installed,
                may_run=self._may_run,
                make_context=lambda: self._grading_context,
                inbox=inbox,
                lang=self.settings.lang,
                size_limit=limit("max_input_size"),
                time_limit=limit("grading_timeout"),
            )
        yield ArchiveHandler(
            inputs,
            grader,
            self.archive_limits(),
            Translator(self.settings.lang),
            size_limit=limit("max_input_size"),
            time_limit=limit("grading_timeout"),
        )
        if grader:
            yield grader
        yield AnswerHandler(self.solvers(), limit("max_answer_size"), limit("job_timeout"))
        yield inputs

    def _comparison(self) -> "Comparison | None":
        """Return the comparison that the settings choose, or None if they leave it open."""
        from pipeline.compare.config import ComparisonConfig

        options = self.settings.model_dump(include=set(ComparisonConfig.model_fields))
        return ComparisonConfig(**options).over(None)

    def _solver_of(self, catalog: Catalog[Any], entry: Entry[Any]) -> Solver:
        from pipeline.grader.service.exercise_solver import ExerciseSolver

        return ExerciseSolver(catalog.shortest_name(entry), entry, self.grading_context(catalog))

    @cached_property
    def _problems_folder(self) -> "ProblemsFolder":
        require_linux(Text("an exercise of the problems folder"))
        from pipeline.grader.exercises.discovery.problems_folder import ProblemsFolder

        return ProblemsFolder(self.registry)

    @cached_property
    def _languages(self) -> "Languages":
        from pipeline.grader.sandbox.languages import languages_here

        return languages_here(self.settings.languages)

    @cached_property
    def _grading_context(self) -> "GradingContext":
        from pipeline.grader.exercises.config import ExerciseConfig
        from pipeline.grader.exercises.context import GradingContext

        settings = self.settings
        # The setting `languages` defines them, while an exercise's says which it allows.
        keys = set(ExerciseConfig.model_fields) - {"languages"}
        values = settings.model_dump(include=keys)
        return GradingContext(
            catalog=Catalog(self.registry),
            defaults=ExerciseConfig.model_construct(**values),
            flags=ExerciseConfig.model_construct(**{k: values[k] for k in keys & settings.flags}),
            languages=self._languages.installed,
            missing_languages=self._languages.missing,
            may_run=self._may_run,
            is_sandboxed=True,
            workers=settings.workers,
            cluster=settings.cluster,
            shrink_time=float(settings.shrink_time),
            probe_time=settings.probe_time,
            max_answer_size=settings.max_answer_size,
            archive_limits=self.archive_limits(),
            max_class_size=settings.max_class_size
            or max(_DEFAULT_CLASS_SIZE, settings.max_archive_size),
        )


@cache
def _has_grader() -> bool:
    return find_spec("pipeline.grader") is not None


def _check_folders(settings: Settings) -> None:
    inbox, outbox = settings.inbox.resolve(), settings.outbox.resolve()
    if outbox.is_relative_to(inbox):
        said = Text(
            "the outbox {outbox} cannot be inside the inbox: results would be read", outbox=outbox
        )
        raise UsageError(said)
    if inbox.is_relative_to(outbox):
        raise UsageError(Text("the inbox {inbox} cannot be inside the outbox", inbox=inbox))
    for folder in (inbox, outbox):
        if folder.exists() and not folder.is_dir():
            raise UsageError(Text("{folder} is not a folder", folder=folder))
