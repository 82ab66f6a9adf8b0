"""Keeps exercises prepared in a worker of the daemon, so that each drop need not prepare them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.problems_folder import Stamp, stamp_of
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.preparation.answers import Purpose
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.grader.service.grading import prepare_assignment
from pipeline.problems.catalog import Catalog

_MOST_PREPARED = 64  # past this many, all are discarded with their files
_MOST_SHRINK_SECONDS = 1  # for making inputs in which to look for counterexamples


class _CachedList(NamedTuple):
    stamp: Stamp
    exercises: dict[tuple[str, ...], Exercise]  # by path


class ExerciseCache:
    """The prepared exercises of one worker.

    A list is prepared whole, since its settings are checked against all of its members.
    """

    def __init__(self, context: GradingContext) -> None:
        self._without_scratch = context
        self._scratch = ExitStack()
        self._prepared: dict[tuple[str, ...], _CachedList] = {}
        self._count = 0
        self._context = self._scratch.enter_context(context.with_scratch())

    def context_for(self, catalog: Catalog[AssignmentSpec]) -> GradingContext:
        """Return the context in which to ask for exercises, and to run programs on them."""
        if self._count > _MOST_PREPARED or not self._context.prepared.exists():
            self._scratch.close()
            self._prepared, self._count = {}, 0
            self._context = self._scratch.enter_context(self._without_scratch.with_scratch())
        return replace(self._context, catalog=catalog)

    def exercises(self, specs: Sequence[ExerciseSpec], context: GradingContext) -> list[Exercise]:
        """Return the exercises as their folders are now. A broken one has a `fault`."""
        by_path = {each.path: each.content for each in context.catalog.entries}
        ready: dict[tuple[str, ...], Exercise] = {}
        for spec in specs:
            if spec.path not in ready:
                list_path = spec.lists or spec.path
                ready |= self._up_to_date(
                    list_path, by_path.get(list_path, AssignmentSpec([spec])), context
                )
        return [ready[spec.path] for spec in specs]

    def _up_to_date(
        self, list_path: tuple[str, ...], spec: AssignmentSpec, context: GradingContext
    ) -> dict[tuple[str, ...], Exercise]:
        stamp = _stamp_of(spec)
        if (prepared := self._prepared.get(list_path)) and prepared.stamp == stamp:
            return prepared.exercises
        self._count += 1
        hurried = replace(context, shrink_time=min(_MOST_SHRINK_SECONDS, context.shrink_time))
        try:
            exercises = prepare_assignment(spec, hurried, Purpose.PROGRAMS).exercises
        except NoSandbox:
            raise
        except PipelineError as fault:
            exercises = [Exercise(each, fault=str(fault)) for each in spec.exercises]
        by_path = {each.spec.path: each for each in exercises}
        if not any(each.fault for each in exercises):  # a broken one is prepared again next time
            self._prepared[list_path] = _CachedList(stamp, by_path)
        return by_path


def _stamp_of(assignment: AssignmentSpec) -> Stamp:
    """Return a stamp that changes with any file of the exercises, or of their settings."""
    paths = set()
    for spec in assignment.exercises:
        paths |= {*spec.tree.files.values(), *(each.path for each in spec.config_files)}
        paths |= {path for each in spec.test_cases for path in (each.input, each.answer) if path}
    return stamp_of(paths)
