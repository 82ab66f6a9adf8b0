"""Puts the exercises and lists of the problems folder in a catalog, and keeps that current."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.folders import read_folder
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError
from pipeline.grader.exercises.discovery.discover import discover_named
from pipeline.grader.exercises.discovery.test_set import TestSet, may_be_exercise, test_set_in
from pipeline.grader.exercises.discovery.votes import NO_VOTES
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.grader.exercises.test_cases import Extras, TestCase
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.problems.catalog import Catalog
from pipeline.problems.entries import Entry
from pipeline.problems.folders import CONFIG
from pipeline.problems.names import name_of
from pipeline.problems.registry import Registry
from pipeline.reading.roles import Role, role_of
from pipeline.reading.strays import is_clutter

_SETTLED_NS = 1_000_000_000  # a coarse clock may not show a second change within this time

Stamp = dict[str, tuple[int, int]]
"""The inode and the change time of some files, by path. Any edit of one makes a different stamp."""


class _Snapshot(NamedTuple):
    """What one top folder held when it was last read."""

    entries: list[Entry[AssignmentSpec]]
    watched: list[str]  # the paths that change when a name or a setting does
    stamp: Stamp | None  # None if the folder may still have been changing


class ProblemsFolder:
    """The reader of the problems folder.

    It reads a top folder again only if that has changed. A broken one does not affect the others.
    """

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._snapshots: dict[Path, _Snapshot] = {}

    def entries(self, folders: Sequence[Path]) -> list[Entry[AssignmentSpec]]:
        self._snapshots = {folder: self._current(folder) for folder in folders}
        return [each for snapshot in self._snapshots.values() for each in snapshot.entries]

    def _current(self, folder: Path) -> _Snapshot:
        last = self._snapshots.get(folder)
        if last and last.stamp == stamp_of(last.watched):
            return last
        began = time.time_ns()
        watched = [str(folder.parent / CONFIG), *_structure_of(str(folder), set())]
        stamp = stamp_of(watched)
        try:
            entries = self._entries_in(folder, read_folder(folder, Pruning(), follows_links=True))
        except OSError as fault:
            is_closed = fault.filename == str(folder)  # like lost+found, it may be no exercise
            entries = [] if is_closed else _entries_of(_broken(folder, cause_of(fault)), ())
        is_settled = all(changed < began - _SETTLED_NS for _, changed in stamp.values())
        return _Snapshot(entries, watched, stamp if is_settled else None)

    def _entries_in(self, folder: Path, tree: Tree) -> list[Entry[AssignmentSpec]]:
        tests = test_set_in(tree, str(folder), is_trusted=True)
        if not self._is_exercise_or_list(tests):
            return []
        try:
            found = discover_named(tests, Catalog(self._registry), NO_VOTES)
        except (PipelineError, OSError) as fault:
            found = _broken(folder, cause_of(fault))
        own = tests.own_config if tests.is_list else None
        return _entries_of(found, tuple(own.config.aliases) if own else ())

    def _is_exercise_or_list(self, tests: TestSet) -> bool:
        """Return whether a top folder is an exercise or a list.

        It may take a built-in problem's name only if it declares that it is an exercise.
        """
        if taken := self._registry.get(tests.name):
            return tests.declares() and "/" not in tests.label and self._registry.is_built_in(taken)
        has_inputs = any(_is_plainly_a_test(each, tests.name) for each in tests.test_cases)
        has_only_plain_texts = bool(tests.test_cases) and not has_inputs and not tests.packages
        if tests.holds_tests and not has_only_plain_texts:
            return True
        if tests.is_list:  # `solucoes/ex1/solution.c` makes no list
            return tests.declares() or name_of(tests.name).is_like_a_list
        return tests.declares() and (name_of(tests.name).is_like_a_list or "/" not in tests.label)


def _is_plainly_a_test(test: TestCase, top: str) -> bool:
    """Return whether a test is more than a text file. Unit tests in `tests/` are no exercise."""
    if test.is_unit:
        return may_be_exercise(top)
    return role_of(test.file) is Role.INPUT or test.extras != Extras()


def stamp_of(paths: Iterable[str]) -> Stamp:
    """Return a value that changes when any of these paths is edited, replaced or removed."""
    stamp = {}
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamp[path] = status.st_ino, status.st_ctime_ns
    return stamp


def _structure_of(folder: str, seen: set[str]) -> Iterator[str]:
    """Yield the paths that change when any name or setting does: folders, links and settings."""
    yield folder
    seen.add(os.path.realpath(folder))
    with suppress(OSError), os.scandir(folder) as scan:
        for entry in list(scan):
            if entry.is_dir() and not is_clutter(entry.name):
                if os.path.realpath(entry.path) not in seen:
                    yield from _structure_of(entry.path, seen)
            elif entry.is_symlink() or entry.name == CONFIG:
                yield entry.path


def _broken(folder: Path, fault: str) -> AssignmentSpec:
    return AssignmentSpec([ExerciseSpec(printable(folder.name), fault=fault)])


def _entries_of(found: AssignmentSpec, aliases: tuple[str, ...]) -> list[Entry[AssignmentSpec]]:
    """Return an entry for each list and each exercise. `aliases` are the top list's."""
    entries: dict[tuple[str, ...], Entry[AssignmentSpec]] = {}
    for spec in found.exercises:
        for depth in range(1, len(spec.path)):
            if (path := spec.path[:depth]) not in entries:
                entries[path] = Entry(path, aliases if depth == 1 else (), True, found.within(path))
        own = tuple(spec.own_config.aliases)
        entries[spec.path] = Entry(spec.path, own, False, found.within(spec.path))
    return list(entries.values())
