"""How well the path of a student's file fits each exercise."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from pipeline.archives.names import without_archive_suffix
from pipeline.errors import ProblemError
from pipeline.kit.problem import Problem
from pipeline.problems.catalog import Catalog
from pipeline.problems.names import Name, Position, name_of

_EXTENSIONS = re.compile(r"(\.[A-Za-z][A-Za-z+]{0,4})?\.(txt|TXT)$|\.[A-Za-z][\w+]{0,5}$")


class NameMatch(IntEnum):
    """How well a file's name fits an exercise, from worst to best."""

    OTHER_EXERCISE = auto()  # it is named for another of the teacher's exercises
    FOREIGN = auto()  # it is named for an exercise, but for none of the teacher's
    SAYS_NOTHING = auto()
    STRAY_NUMBER = auto()  # main2.c: the second exercise, or a second try
    PARTIAL = auto()  # it holds the exercise's name, or has its number
    EXACT = auto()


class NamedExercise(Protocol):
    """An exercise, discovered or prepared."""

    @property
    def name(self) -> str | None: ...

    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def problem(self) -> Problem[Any] | None: ...


_Exercise = TypeVar("_Exercise", bound=NamedExercise)


def fits_of(
    path: str, label: str, exercises: Sequence[_Exercise], catalog: Catalog[Any]
) -> dict[_Exercise, NameMatch]:
    """Return how a file fits each exercise.

    `label` is the path above the student's own files, which counts if theirs says nothing.
    """
    parts = parts_of(path)
    named = _named(parts, exercises)
    if not named:
        problems = problems_named_in(path, catalog)  # as figurinha.c names `figurinhas`
        named = {each: NameMatch.PARTIAL for each in exercises if each.problem in problems}
        if not named and (problems or _has_foreign_number(parts, exercises)):
            return dict.fromkeys(exercises, NameMatch.FOREIGN)
    if not named:
        above = map(name_of, reversed(label.split("/")))
        named = _named([each for each in above if not each.is_only_a_position], exercises)
    if named:
        return {each: named.get(each, NameMatch.OTHER_EXERCISE) for each in exercises}
    return {each: _best_match(parts, each) for each in exercises}


def named_by(
    path: str, label: str, exercises: Sequence[_Exercise], catalog: Catalog[Any]
) -> list[_Exercise]:
    """Return the exercises that a file is named for."""
    fits = fits_of(path, label, exercises, catalog)
    return [each for each, match in fits.items() if match >= NameMatch.PARTIAL]


def parts_of(path: str) -> list[Name]:
    """Return the file's stem, and then the folders above it, the nearest first."""
    *folders, base = path.split("/")
    return [name_of(part) for part in (stem_of(base), *reversed(folders))]


def stem_of(file: str) -> str:
    """Return a file's name without its extensions.

    That is `ex1` for ex1.c, ex1.c.txt and ex1.tar.gz; but `ex1.2` has no extension.
    """
    base = os.path.basename(file)
    unpacked = without_archive_suffix(base)
    return unpacked if unpacked != base else _EXTENSIONS.sub("", base)


@lru_cache(maxsize=4096)
def match_of(part: Name, wanted: Name) -> NameMatch:
    """Return how well one part of a path fits one of an exercise's names."""
    if not wanted.words:
        return NameMatch.SAYS_NOTHING
    if part.is_same_as(wanted):
        return NameMatch.EXACT
    # `A` and `2` turn up inside any name, so they count only as a position, as in `ex2`.
    if not wanted.is_only_a_position and any(part.runs_of(wanted)):
        return NameMatch.PARTIAL
    position = _position_of(wanted)
    if position and any(each[: len(position)] == position for each in part.positions):
        return NameMatch.PARTIAL
    if position and len(position) == 1 and position[0] in part.loose_numbers:
        return NameMatch.STRAY_NUMBER
    return NameMatch.SAYS_NOTHING


def problems_named_in(path: str, catalog: Catalog[Any]) -> list[Problem[Any]]:
    """Return the Python problems that a student's path names, as LoteriaAna.java does.

    A broken problem is ignored, so that a student's file name cannot raise its error.
    """
    spaced = (" ".join(word.text for word in name_of(part).words) for part in path.split("/"))
    with suppress(ProblemError):
        return catalog.problems_in(path) or catalog.problems_in("/".join(spaced))
    return []


def _named(parts: list[Name], exercises: Sequence[_Exercise]) -> dict[_Exercise, NameMatch]:
    """Return the exercises that the parts of a path name, each with how well.

    An exact name decides before a partial one, and the nearest part before those above it.
    """
    for wanted in (NameMatch.EXACT, NameMatch.PARTIAL):
        for part in parts:
            matching = [each for each in exercises if _best_match([part], each) is wanted]
            if matching:
                return dict.fromkeys(_most_specific(matching), wanted)
    return {}


def _best_match(parts: list[Name], exercise: NamedExercise) -> NameMatch:
    matches = (match_of(part, name_of(name)) for part in parts for name in exercise.names)
    return max(matches, default=NameMatch.SAYS_NOTHING)


def _most_specific(exercises: list[_Exercise]) -> list[_Exercise]:
    """Drop each exercise whose name lies within another's.

    So soma_vetor_final.c is for `soma_vetor`, though it holds `soma` too.
    """
    names = {each: name_of(each.name or "") for each in exercises}

    def is_within_another(name: Name) -> bool:
        longer = (other for other in names.values() if other.plain != name.plain)
        return any(any(other.runs_of(name)) for other in longer)

    return [each for each in exercises if not is_within_another(names[each])]


@lru_cache
def _position_of(name: Name) -> Position | None:
    """Return an exercise's position: as in `ex2`, or the only number in `02-soma` or `lab2`."""
    if name.positions:
        return name.positions[-1]
    numbers = [word.text for word in name.words if word.text.isdigit()]
    return (numbers[0],) if len(numbers) == 1 else None


def _has_foreign_number(parts: list[Name], exercises: Sequence[NamedExercise]) -> bool:
    """Return whether all the exercises are numbered, and none has the file's number."""
    positions = [_position_of(name_of(each.name or "")) for each in exercises]
    theirs = [each[0] for each in parts[0].positions if each[0].isdigit()]
    ours = [each[0] for each in positions if each and each[0].isdigit()]
    return bool(theirs) and len(ours) == len(exercises) and not set(theirs) & set(ours)
