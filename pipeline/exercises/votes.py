"""What the names of a class's files say. They count only where the teacher's side is silent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline.exercises.fitting import NameMatch, match_of, parts_of, problems_named_in
from pipeline.exercises.names import Name, name_of
from pipeline.kit.problem import Problem
from pipeline.problems.registry import Registry


class Vote(NamedTuple):
    by_most: list[Problem[Any]]
    by_few: list[Problem[Any]]


@dataclass(frozen=True)
class Voters:
    """For each student who handed in anything, the paths of their files."""

    class_label: str  # the path of the class's folder or archive; empty if there is none
    files: Sequence[Sequence[str]]
    programs: Sequence[Sequence[str]]  # the same, of whole programs only

    def problems(self, registry: Registry) -> Vote:
        """Files that were given one by one are no class: each may name its own."""
        namings = [
            {problem for path in paths for problem in problems_named_in(path, registry)}
            for paths in self.files
        ]
        votes = Counter(problem for naming in namings for problem in naming)
        named = sorted(votes, key=lambda problem: problem.name)
        if not self.class_label and _is_most(len(list(filter(None, namings))), len(namings)):
            return Vote(named, [])
        winners = [problem for problem in named if _is_most(votes[problem], len(namings))]
        return Vote(winners, [problem for problem in named if problem not in winners])

    def take_for_a_list(self, folders: list[str]) -> bool:
        """Whether most of those who wrote programs treated these folders as exercises."""
        names = [name_of(folder) for folder in folders]
        voters = list(filter(None, self.programs))
        return _is_most(
            len([paths for paths in voters if _takes_for_a_list(paths, names)]), len(voters)
        )


def _takes_for_a_list(paths: Sequence[str], folders: list[Name]) -> bool:
    """One number is not enough: ex1.c may be the only exercise, with groups `1` and `2`."""
    parts = [part for path in paths for part in parts_of(path)]
    named = [f for f in folders if any(match_of(part, f) >= NameMatch.PARTIAL for part in parts)]
    spelt_out = [
        f for f in named if not f.is_only_a_position and any(any(p.runs_of(f)) for p in parts)
    ]
    has_one_for_most = len(paths) > 1 and 2 * len(paths) >= len(folders)  # ex1.c for soma/
    return bool(spelt_out) or len(named) > 1 or has_one_for_most


def _is_most(count: int, total: int) -> bool:
    return 2 * count > total
