"""`Entry`, an exercise or a list of the problems folder, and how a name picks among entries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pipeline.problems.names import Name, name_of

Content = TypeVar("Content")


@dataclass(frozen=True, eq=False)
class Entry(Generic[Content]):
    """An exercise or a list of the problems folder. Only the grader can read its `content`."""

    path: tuple[str, ...]  # the lists that hold it, the outermost first, and then its own name
    aliases: tuple[str, ...]
    is_list: bool
    content: Content

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def full_name(self) -> str:
        return "/".join(self.path)

    @property
    def is_at_top(self) -> bool:
        return len(self.path) == 1

    @property
    def own_name(self) -> Name:
        return name_of(self.name)

    @property
    def names(self) -> list[Name]:
        """Its own name and its aliases."""
        return [name_of(each) for each in (self.name, *self.aliases)]

    def holds(self, other: "Entry[Content]") -> bool:
        """Return whether this is a list with the other in it, at any depth."""
        return self.is_list and other.path[:-1][: len(self.path)] == self.path


def shadowed(paths: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Return the paths that have a namesake further out: `lista/ex1` shadows `lista/old/ex1`."""
    known = {(*path[:-1], name_of(path[-1]).plain) for path in paths}

    def is_shadowed(path: tuple[str, ...]) -> bool:
        name = name_of(path[-1]).plain
        return any((*path[:depth], name) in known for depth in range(len(path) - 1))

    return set(filter(is_shadowed, paths))


def without_shadowed(entries: Sequence[Entry[Content]]) -> list[Entry[Content]]:
    inner = shadowed([each.path for each in entries])
    return [each for each in entries if each.path not in inner]


def entries_named(name: str, among: Iterable[Entry[Content]]) -> list[Entry[Content]]:
    """Return the entries that have this name, or else those that have it as an alias."""
    plain = name_of(name).plain
    found = [each for each in among if plain in (own.plain for own in each.names)]
    return [each for each in found if each.own_name.plain == plain] or found


def entries_mentioned_in(part: str, among: Sequence[Entry[Content]]) -> list[Entry[Content]]:
    """Return the entries in one file's or folder's name: of `soma` and `soma_vetor`, the longer."""
    said = name_of(part)
    found = [each for each in among if any(said.mentions(name) for name in each.names)]
    names = {each.own_name.plain: each.own_name for each in found}

    def is_within_another(name: Name) -> bool:
        return any(other.mentions(name) for plain, other in names.items() if plain != name.plain)

    return [each for each in found if not is_within_another(each.own_name)]
