"""Decides what a name refers to: a Python problem, or an exercise or a list of the problems folder.

Every command and the daemon ask here. A name that fits nothing, or two things, is never guessed at.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Generic

from pipeline.errors import ProblemError, UsageError
from pipeline.kit.problem import Problem
from pipeline.kit.solving import validate
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, all_of, any_of, joined
from pipeline.problems.entries import (
    Content,
    Entry,
    entries_mentioned_in,
    entries_named,
    without_shadowed,
)
from pipeline.problems.names import name_of
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.names import folded, words_of
from pipeline.reading.source import Source

_GUESS_CONTENT_UP_TO = 4 << 20  # bytes


class Catalog(Generic[Content]):
    """The problems, exercises and lists, by name. A top folder wins over a list's member.

    `read_entries` may be slow, so it is called only once the entries are needed. `top_names` are
    the top folders' names and aliases: a Python problem unlike them all is found without it.
    """

    def __init__(
        self,
        registry: Registry,
        read_entries: Callable[[], Sequence[Entry[Content]]] = list,
        top_names: Sequence[str] = (),
    ) -> None:
        self.registry = registry
        self._read_entries = read_entries
        self._top_names = [name_of(each) for each in top_names]
        # A singular such as `figurinha` is the last resort: a user's problem may have that name.
        self._by_singular = {each.name.removesuffix("s"): each for each in registry.built_in}

    @cached_property
    def entries(self) -> Sequence[Entry[Content]]:
        return self._read_entries()

    @cached_property
    def top(self) -> list[Entry[Content]]:
        return [each for each in self.entries if each.is_at_top]

    @cached_property
    def exercises(self) -> list[Entry[Content]]:
        return [each for each in self.entries if not each.is_list]

    @cached_property
    def _lists(self) -> list[Entry[Content]]:
        return [each for each in self.entries if each.is_list]

    @property
    def problems(self) -> list[Problem[Any]]:
        """The Python problems, less those whose names a folder has taken."""
        return [each for each in self.registry.problems if not self._is_overridden(each)]

    @property
    def words(self) -> list[str]:
        """The names that a file may hold to say what it is for, even a broken problem's."""
        distinctive = (e for e in self.entries if e.is_at_top or not e.own_name.is_only_a_position)
        return [*(self.registry.by_word | self._by_singular), *(each.name for each in distinctive)]

    def is_taken(self, name: str) -> bool:
        """Return whether a new problem or exercise of this name would clash with another."""
        return folded(name) in self.registry.by_word or bool(entries_named(name, self.top))

    def named(self, name: str) -> Problem[Any] | Entry[Content]:
        """Return what `-p NAME` means. A member of a list may be written `lista1/ex1`."""
        if self._may_name_a_folder(name) and (found := entries_named(name, self.top)):
            return found[0]
        problem = self.registry.by_word.get(folded(name)) or self._by_singular.get(folded(name))
        if isinstance(problem, ProblemError):
            raise UsageError(str(problem))
        if problem:
            return problem
        members = self._members_named(name)
        if len(members) > 1:
            said = shared_name([each.full_name for each in members])
            raise UsageError(joined("; ", said, Text("write the one that you mean")))
        if not members:
            said = Text("no problem is named {name!r}", name=name)
            raise UsageError(joined("; ", said, self._hint([folded(name)])))
        return members[0]

    def shortest_name(self, entry: Entry[Content]) -> str:
        """Return the entry's own name if `named` finds it by that, and otherwise its path."""
        with suppress(UsageError):
            if self.named(entry.name) is entry:
                return entry.name
        return entry.full_name

    def of_file(self, path: str, source: Source) -> Problem[Any] | Entry[Content]:
        """Return what an input is for, by its name or else by the nearest folder that names any."""
        found = self._named_for_input(path)
        if len(found) == 1:
            return found[0]
        names = [each.full_name if isinstance(each, Entry) else each.name for each in found]
        if len({name_of(each.name).plain for each in found}) == 1:
            raise which_list(names)
        content = self._hint_from_content(source)
        if found:
            message = joined("; ", Text("the name mentions {names}", names=all_of(*names)), content)
            hint = Text("keep one of them in the name")
            raise Rejected([error("two-problems", message, hint=hint)])
        closest = self._hint(words_of("/".join(path.split("/")[-2:])))
        raise unknown_problem(joined("; ", Text("no problem has this name"), closest, content))

    def problems_in(self, path: str) -> list[Problem[Any]]:
        """Return the Python problems in a file's name, or else in the nearest folder with any.

        Raises `ProblemError` if one of them is broken.
        """
        for names in (self.registry.by_word, self._by_singular):
            for part in reversed(path.split("/")):
                found = [names[word] for word in words_of(part) if word in names]
                for each in found:
                    if isinstance(each, ProblemError):
                        raise each
                if found:
                    return list({id(e): e for e in found if isinstance(e, Problem)}.values())
        return []

    def entries_in(self, path: str, among: Sequence[Entry[Content]]) -> list[Entry[Content]]:
        """Return the entries in a file's name, or else in the nearest folder that names any."""
        found = (entries_mentioned_in(part, among) for part in reversed(path.split("/")))
        return next(filter(None, found), [])

    def lists_in(self, path: str) -> set[Entry[Content]]:
        """Return the lists that a file's name, or any folder above it, names."""
        return {
            each for part in path.split("/") for each in entries_mentioned_in(part, self._lists)
        }

    def exercises_for(self, path: str) -> list[Entry[Content]]:
        """Return the exercises that a file may be for, given the lists that its path names.

        Naming a list rules out the other lists, and that list's namesakes at the top. Namesakes
        that remain are a tie.
        """
        kept = set(self.exercises)
        if named := self.lists_in(path):
            kept = set(self._members_of(named))
            taken = {each.own_name.plain for each in kept}
            kept |= {each for each in self.top if each.own_name.plain not in taken}
        return without_shadowed([each for each in self.exercises if each in kept])

    def _members_of(self, lists: set[Entry[Content]]) -> list[Entry[Content]]:
        """Return the exercises of the lists that are best named: `2026/lista1` over `lista1`."""
        holders = {each: [one for one in lists if one.holds(each)] for each in self.exercises}
        most = max(map(len, holders.values()))
        return [each for each, own in holders.items() if len(own) == most]

    def _named_for_input(self, path: str) -> Sequence[Problem[Any] | Entry[Content]]:
        """Return all that an input's path may name. More than one is a tie."""
        if not (self._top_names and self._may_be_for_entry(path)):
            return self.problems_in(path)
        exercises = self.exercises_for(path)
        top_names = {each.own_name.plain for each in self.top}
        first = [each for each in exercises if each.own_name.plain in top_names]
        for part in reversed(path.split("/")):
            problems = [each for each in self.problems_in(part) if not self._is_overridden(each)]
            if found := entries_mentioned_in(part, first):
                return [*found, *problems]
            if problems:
                break
        return (
            self.problems_in(path)
            or self.entries_in(path, exercises)
            or self.entries_in(path, self._lists)
        )

    def _may_be_for_entry(self, path: str) -> bool:
        """Return False if the path surely names a Python problem, so no entry need be read."""
        for part in reversed(path.split("/")):
            if self._may_name_a_folder(part):
                break
            if problems := self.problems_in(part):
                return any(map(self._is_overridden, problems))
        return True

    def _members_named(self, name: str) -> list[Entry[Content]]:
        """Return the entries that `ex1` or `lista1/ex1` may mean, at any depth."""
        *lists, own = name.strip("/").split("/")
        above = [name_of(each).plain for each in lists]

        def is_below_those(entry: Entry[Content]) -> bool:
            theirs = iter(name_of(each).plain for each in entry.path[:-1])
            return all(each in theirs for each in above)

        return without_shadowed(entries_named(own, filter(is_below_those, self.entries)))

    def _is_overridden(self, problem: Problem[Any]) -> bool:
        """Return whether a top folder has taken this Python problem's name."""
        return self._may_name_a_folder(problem.name) and bool(entries_named(problem.name, self.top))

    def _may_name_a_folder(self, part: str) -> bool:
        return any(map(name_of(part).mentions, self._top_names))

    def _hint(self, words: list[str]) -> Text:
        """Return the name that is closest to these words, or else list the known ones."""
        known = {each.name for each in self.registry.problems} | {each.name for each in self.top}
        closest = suggestion(words, self.registry.by_word)
        return closest or Text("the problems are {names}", names=", ".join(sorted(known)))

    def _hint_from_content(self, source: Source) -> Text | None:
        """Say which problem an input is valid for, if there is exactly one."""
        if source.size > _GUESS_CONTENT_UP_TO:
            return None
        names = []
        for problem in self.registry.problems:
            with suppress(Rejected, ProblemError):
                validate(problem, source)
                names.append(problem.name)
        return Text("the content is valid for {name}", name=names[0]) if len(names) == 1 else None


def shared_name(paths: Sequence[str]) -> Text:
    """Return the message that the exercises at these paths, such as `lista1/ex1`, share a name."""
    name = paths[0].rpartition("/")[2]
    return Text("{name} could be {paths}", name=name, paths=any_of(*paths))


def which_list(paths: Sequence[str]) -> Rejected:
    """Return the rejection of a file whose name fits an exercise in each of several lists."""
    hint = Text("put the list's name in the name of the file, or of a folder above it")
    return Rejected([error("two-problems", shared_name(paths), hint=hint)])


def unknown_problem(message: str) -> Rejected:
    """Return the rejection of a file whose name does not say which problem it is for."""
    hint = Text("put the problem's name in the name of the file, or of a folder above it")
    return Rejected([error("unknown-problem", message, hint=hint)])
