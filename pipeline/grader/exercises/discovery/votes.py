"""Infers the exercises from the names of a class's files, where the teacher has not said."""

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
    is_lab: bool = False  # the students dropped their work, which may be for any exercise

    def vote(self, named_in: Callable[[str], Iterable[str]]) -> Vote:
        """Count the students whose paths mention each name, as `named_in` finds them.

        Submissions that were given one by one, and not as a class, may each name their own problem.
        """
        ballots = [{name for path in paths for name in named_in(path)} for paths in self.files]
        votes = Counter(name for ballot in ballots for name in ballot)
        half = len(ballots) / 2
        if not self.class_label and len(list(filter(None, ballots))) > half:
            return Vote(sorted(votes), [])
        winners = sorted(name for name in votes if votes[name] > half)
        return Vote(winners, sorted(votes.keys() - winners))

    def on_problems(self, catalog: Catalog[Any]) -> Vote:
        """Return the vote on the catalog's Python problems."""
        return self.vote(lambda path: (each.name for each in problems_named_in(path, catalog)))

    def take_for_a_list(self, folders: list[str]) -> bool:
        """Return whether most students with programs treated these folders as exercises."""
        names = [name_of(folder) for folder in folders]
        voters = list(filter(None, self.programs))
        in_favour = [paths for paths in voters if _takes_for_a_list(paths, names)]
        return len(in_favour) > len(voters) / 2


NO_VOTES = Voters("", [], [])
"""A class with no files, for grading in which no student's file names may decide anything."""


def note_on_vote(names: list[str]) -> Note:
    return note(
        "problem-by-vote",
        "most students named their files after {names}, so that was graded; to say it yourself,"
        " use -p",
        names=", ".join(names),
    )


def _takes_for_a_list(paths: Sequence[str], folders: list[Name]) -> bool:
    """Return whether one student's programs treat these folders as exercises.

    One matching number is not enough: ex1.c may be the only exercise, with groups `1` and `2`.
    """
    parts = [part for path in paths for part in parts_of(path)]
    named = [f for f in folders if any(match_of(part, f) >= NameMatch.PARTIAL for part in parts)]
    real_names = (each for each in named if not each.is_only_a_position)
    spells_one_out = any(any(part.runs_of(each)) for each in real_names for part in parts)
    has_enough_programs = len(paths) >= max(2, len(folders) / 2)  # whatever their names
    return spells_one_out or len(named) > 1 or has_enough_programs
