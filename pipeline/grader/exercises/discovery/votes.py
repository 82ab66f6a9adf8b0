"""What the names of a class's files say. They count only where the teacher's side is silent."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline.grader.exercises.fitting import NameMatch, match_of, parts_of, problems_named_in
from pipeline.messages.notes import Note, note
from pipeline.problems.catalog import Catalog
from pipeline.problems.names import Name, name_of


class Vote(NamedTuple):
    """The names that most students' files mention, and those that only a few do."""

    by_most: list[str]
    by_few: list[str]


@dataclass(frozen=True)
class Voters:
    """The paths of the files of each student who handed in anything."""

    class_label: str  # the path of the class's folder or archive; empty if there is none
    files: Sequence[Sequence[str]]
    programs: Sequence[Sequence[str]]  # the same, of whole programs only
    is_lab: bool = False  # they dropped their work, which is for the whole problems folder

    def vote(self, named_in: Callable[[str], Iterable[str]]) -> Vote:
        """Count the students whose paths mention each name, as `named_in` finds them.

        Submissions that were given one by one, and not as a class, may each name their own problem.
        """
        namings = [{name for path in paths for name in named_in(path)} for paths in self.files]
        votes = Counter(name for naming in namings for name in naming)
        if not self.class_label and _is_most(len(list(filter(None, namings))), len(namings)):
            return Vote(sorted(votes), [])
        winners = sorted(name for name in votes if _is_most(votes[name], len(namings)))
        return Vote(winners, sorted(votes.keys() - winners))

    def on_problems(self, catalog: Catalog[Any]) -> Vote:
        """Return the vote on the catalog's Python problems."""
        return self.vote(lambda path: (each.name for each in problems_named_in(path, catalog)))

    def take_for_a_list(self, folders: list[str]) -> bool:
        """Return whether most students with programs treated these folders as exercises."""
        names = [name_of(folder) for folder in folders]
        voters = list(filter(None, self.programs))
        return _is_most(
            len([paths for paths in voters if _takes_for_a_list(paths, names)]), len(voters)
        )


NO_VOTES = Voters("", [], [])
"""A class with no files, for grading in which no student's file names may decide anything."""


def problem_by_vote(names: list[str]) -> Note:
    return note(
        "problem-by-vote",
        "most students named their files after {names}, so that was graded; to say it yourself,"
        " use -p",
        names=", ".join(names),
    )


def whole_folder(names: list[str]) -> Note:
    return note(
        "whole-shelf",
        "all that is in the problems folder was graded: {names}; to choose, use -p or --tests",
        names=", ".join(names),
    )


def problem_of_few(names: list[str]) -> Note:
    return note(
        "problem-of-few",
        "{names} was not graded, since at most half of the class named a file after it; to grade"
        " it, put it in the name of the class, or give its tests",
        names=", ".join(names),
    )


def _takes_for_a_list(paths: Sequence[str], folders: list[Name]) -> bool:
    """Return whether one student's programs treat these folders as exercises.

    One matching number is not enough: ex1.c may be the only exercise, with groups `1` and `2`.
    """
    parts = [part for path in paths for part in parts_of(path)]
    named = [f for f in folders if any(match_of(part, f) >= NameMatch.PARTIAL for part in parts)]
    spelt_out = [
        f for f in named if not f.is_only_a_position and any(any(p.runs_of(f)) for p in parts)
    ]
    has_one_for_most = len(paths) > 1 and 2 * len(paths) >= len(folders)  # ex1.c for soma/
    return bool(spelt_out) or len(named) > 1 or has_one_for_most


def _is_most(count: int, total: int) -> bool:
    return 2 * count > total
