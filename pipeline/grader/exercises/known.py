"""The exercises that a dropped file may be for, by their names alone. Nothing is built here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pipeline.grader.exercises.fitting import NameMatch, fits_of
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.shelf import Shelf, aliases_in, members_of
from pipeline.problems.registry import Registry


@dataclass(frozen=True)
class Known:
    """Each exercise stands with the name by which `-p` asks for it, or for its list."""

    registry: Registry
    homes: dict[Exercise, str]

    @classmethod
    def of(cls, registry: Registry, path: str = "") -> "Known":
        """Of two lists that each have an ex1, the one that `path` names counts, else the last."""
        shelf = Shelf(registry)
        mentioned = {name for part in path.split("/") for name in shelf.mentioned_in(part)}
        by_name: dict[str, tuple[Exercise, str]] = {}
        for home in sorted(shelf.folders, key=lambda each: each in mentioned):
            for folder in members_of(shelf.folders[home]):
                aliases = tuple(aliases_in(folder, with_title=True))
                by_name[folder.name] = Exercise(folder.name, None, [], aliases), home
        for problem in (each for each in registry.problems if not shelf.named(each.name)):
            by_name.setdefault(problem.name, (Exercise(problem.name, problem, []), problem.name))
        return cls(registry, dict(by_name.values()))

    @cached_property
    def on_shelf(self) -> list[Exercise]:
        return [each for each in self.homes if each.problem is None]

    def named_by(self, files: Iterable[str], label: str = "") -> list[Exercise]:
        """`label` is the path above the files."""
        fits = [fits_of(file, label, list(self.homes), self.registry) for file in files]
        return [each for each in self.homes if any(own[each] >= NameMatch.PARTIAL for own in fits)]
