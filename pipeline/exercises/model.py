"""An exercise, as every later step sees it, whatever the format that it came in."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline.kit.problem import Problem
from pipeline.messages.notes import Note


class Pair(NamedTuple):
    """A test as the teacher gave it."""

    name: str
    id: str  # what an answer file's name is compared with
    file: str  # the input's name in the test set
    input: str  # on disk
    key: str | None  # on disk


class Loaded(NamedTuple):
    """What a format's loader finds."""

    pairs: list[Pair]
    unpaired: list[str]  # the names of files that lack a partner


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str | None  # None: nothing names it
    problem: Problem[Any] | None  # None: there is no solver, and the teacher's keys are the truth
    pairs: list[Pair]
    aliases: tuple[str, ...] = ()  # more names by which a student may call it
    is_generated: bool = False
    is_strict: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        known = (self.problem.name, *self.problem.aliases) if self.problem else ()
        return tuple(dict.fromkeys(filter(None, (self.name, *known, *self.aliases))))


@dataclass(frozen=True)
class Assignment:
    """All that the teacher's side settles."""

    exercises: list[Exercise]
    unpaired: list[str]  # files of the test set that are in no test
    inferences: list[Note]  # what the teacher did not say, and was worked out
