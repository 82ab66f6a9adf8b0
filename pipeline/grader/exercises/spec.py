"""Exercises as they are discovered: names, files and settings, with nothing built or run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.config import NO_CONFIG, ConfigFile, ExerciseConfig
from pipeline.grader.exercises.formats import DetectedPackage
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note


@dataclass(frozen=True, eq=False)
class ExerciseSpec:
    """One exercise. A built-in problem is one with a `problem` and no folder."""

    name: str | None  # None if nothing names it
    problem: Problem[Any] | None = None  # a known one, whose solver gives the answers
    test_cases: Sequence[TestCase] = ()  # those that are in no package
    packages: Sequence[DetectedPackage] = ()  # in its folder; more than one is an error
    aliases: tuple[str, ...] = ()  # from the names of folders
    lists: tuple[str, ...] = ()  # the lists that hold it, the outermost first
    tree: Tree = field(default_factory=Tree)  # all that is in its folder
    folder: str = ""  # within its test set; empty if it is the whole set
    label: str = ""  # the name of its test set
    parents: Sequence[ConfigFile] = ()  # the exercise.toml files above it, the outermost first
    own: ConfigFile | None = None  # its own exercise.toml
    is_trusted: bool = False  # its problem.py may be loaded
    fault: str | None = None  # why its folder could not be read

    @classmethod
    def of_problem(cls, problem: Problem[Any]) -> "ExerciseSpec":
        return cls(problem.name, problem)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name by which a student may call it, as far as is known before it is prepared."""
        config = self.own_config
        return names_of(self.name, self.problem, [*self.aliases, *config.aliases, config.title])

    @property
    def path(self) -> tuple[str, ...]:
        """The names of the lists that hold it, and its own."""
        return (*self.lists, self.name or "")

    @property
    def origin(self) -> str:
        """Its folder, as a message names it."""
        return printable("/".join(filter(None, [self.label, self.folder])))

    @property
    def own_config(self) -> ExerciseConfig:
        return self.own.config if self.own else NO_CONFIG

    @property
    def config_files(self) -> list[ConfigFile]:
        return [*self.parents, self.own] if self.own else list(self.parents)

    def file_of(self, key: str) -> ConfigFile:
        """Return the `exercise.toml` whose value for this key holds."""
        return next(e for e in reversed(self.config_files) if key in e.config.model_fields_set)


@dataclass(frozen=True)
class AssignmentSpec:
    """The exercises that are to be graded together, as discovered and not yet prepared."""

    exercises: Sequence[ExerciseSpec]
    unpaired: Sequence[str] = ()  # files of the test set that are in no test
    skipped: Sequence[str] = ()  # entries that were not read, each with the reason
    inferences: Sequence[Note] = ()  # what the teacher did not say, and was worked out
    list_files: Mapping[tuple[str, ...], ConfigFile] = field(default_factory=dict)  # by path

    def __add__(self, other: "AssignmentSpec") -> "AssignmentSpec":
        return AssignmentSpec(
            list(dict.fromkeys([*self.exercises, *other.exercises])),
            [*self.unpaired, *other.unpaired],
            [*self.skipped, *other.skipped],
            [*self.inferences, *other.inferences],
            {**self.list_files, **other.list_files},
        )

    def within(self, path: tuple[str, ...]) -> "AssignmentSpec":
        """Return the part that is this list or this exercise."""
        exercises = [each for each in self.exercises if each.path[: len(path)] == path]
        files = {own: each for own, each in self.list_files.items() if own[: len(path)] == path}
        if len(exercises) == len(self.exercises):
            return replace(self, list_files=files)
        return AssignmentSpec(exercises, list_files=files)


def names_of(
    name: str | None, problem: Problem[Any] | None, aliases: Iterable[str | None]
) -> tuple[str, ...]:
    """Return an exercise's names, each once."""
    known = (problem.name, *problem.aliases) if problem else ()
    return tuple(dict.fromkeys(filter(None, (name, *known, *aliases))))
