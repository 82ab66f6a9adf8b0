"""Exercises that a worker of the daemon keeps ready, so that a drop waits for no solution."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.exercises.contents import CONFIG
from pipeline.grader.exercises.known import Known
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.preparing import Purpose, prepare
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.settling import settle
from pipeline.grader.exercises.shelf import Shelf
from pipeline.grader.exercises.suites import Suite
from pipeline.grader.exercises.votes import Voters
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.plan import copy_problem_files
from pipeline.grader.judging.timing import with_time_limit
from pipeline.grader.judging.workspace import Workspace, workspace
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.problems.registry import Registry

_MOST_PREPARED = 64  # then all are dropped, and with them their files
_NO_VOTES = Voters("", [], [])  # a student's names must not settle what a folder is

_Stamp = list[tuple[str, int, int]]


class _Prepared(NamedTuple):
    stamp: _Stamp
    suites: dict[str | None, Suite]  # by the exercise's name; a list has several


class Stock:
    def __init__(self, registry: Registry, options: Options) -> None:
        self._registry = registry
        self._options = options
        self._resources = ExitStack()
        self._prepared: dict[str, _Prepared] = {}
        self._count = 0
        self.space = self._new_space()

    def suites(self, wanted: list[Exercise], known: Known) -> list[Suite]:
        """As their folders are now. One that is broken has a `fault`, and is tried again."""
        if self._count > _MOST_PREPARED or not self.space.shop.suites.exists():
            self.space = self._new_space()
        homes = {known.homes[each] for each in wanted}
        ready = {home: self._suites_of(home, wanted, known) for home in homes}
        found = (ready[known.homes[each]].get(each.name) for each in wanted)
        return list(filter(None, found))

    def _suites_of(
        self, home: str, wanted: list[Exercise], known: Known
    ) -> dict[str | None, Suite]:
        stamp = _stamp_of(Shelf(self._registry).folders.get(home))
        if (prepared := self._prepared.get(home)) and prepared.stamp == stamp:
            return prepared.suites
        self._count += 1
        try:
            assignment = settle(None, home, _NO_VOTES, self._registry, self.space.shop)
            copy_problem_files(assignment, self.space)
            exercises = assignment.exercises
        except NoSandbox:
            raise
        except PipelineError as fault:
            broken = Programs(fault=str(fault))
            own = (each for each in wanted if known.homes[each] == home)
            exercises = [
                Exercise(each.name, None, [], each.aliases, equipment=broken) for each in own
            ]
        purpose = Purpose(is_for_programs=True, spare_seconds=min(1, self._options.shrink_time))
        suites = {
            each.name: with_time_limit(
                prepare(
                    each, f"{self._count}.{at}", self.space.shop, purpose, self._options.workers
                ),
                self.space,
            )
            for at, each in enumerate(exercises)
        }
        if not any(each.fault for each in suites.values()):
            self._prepared[home] = _Prepared(stamp, suites)
        return suites

    def _new_space(self) -> Workspace:
        self._resources.close()
        self._prepared, self._count = {}, 0
        return self._resources.enter_context(workspace(self._registry, self._options))


def _stamp_of(folder: Path | None) -> _Stamp:
    """It changes with any file of the exercise, and with the defaults above it."""
    if folder is None:
        return []
    paths = [str(folder.parent / CONFIG)]
    seen: set[str] = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
        seen.add(real)
        paths += [f"{parent}/{name}" for name in files]
    found = ((path, os.stat(path)) for path in sorted(paths) if os.path.exists(path))
    return [(path, status.st_ino, status.st_ctime_ns) for path, status in found]
