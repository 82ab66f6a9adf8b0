"""Works out which of a student's source files use which others."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from pipeline.grader.programs.sources import SourceFile, plain_name
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.syntax.outline import Import, Kind
from pipeline.reading.names import common_folders

_PACKAGE_FILES = ("__init__", "index")  # these are imported by their folder's name
_Item = TypeVar("_Item")


class Dependency(NamedTuple):
    """One file's reference to another: the name as written, and the file that it means."""

    written: str
    target: SourceFile


class _Nearness(NamedTuple):
    """A sort key for how likely a file is to be the one meant. Earlier fields count more."""

    is_at_the_path: bool
    shared_folders: int
    has_the_name: bool
    is_named_as_code: bool
    brevity: int  # funcoes.c before `funcoes - Copia.c`


class DependencyGraph:
    """Resolves the includes and imports among the files of one language.

    Of several files with the same name, it takes the one nearest to the file that uses it.
    """

    def __init__(self, sources: list[SourceFile], language: Language) -> None:
        self.language = language
        self.files = [each for each in sources if self._is_usable(each)]
        self.uses = cache(self._uses)
        self._by_name: dict[str, list[SourceFile]] = defaultdict(list)
        self._libraries_by_stem: dict[str, list[SourceFile]] = defaultdict(list)
        for file in self.files:
            for name in self._names_of(file):
                self._by_name[name].append(file)
            if file.language and not file.can_start:
                self._libraries_by_stem[plain_name(file.stem)].append(file)

    @property
    def has_includes(self) -> bool:
        """Whether the language has headers, as C does."""
        return bool(self.language.companions)

    def can_follow(self, file: SourceFile) -> bool:
        """Return whether a grammar or a pattern tells which others a file uses."""
        return bool(self.language.grammar and file.outline.root) or self.language.uses is not None

    def reached_from(self, entry: SourceFile) -> list[SourceFile]:
        """Return `entry`, followed by every file that it uses, directly or not.

        A header brings in the source of the same name, unless that source is a program itself.
        """

        def used_by(user: SourceFile) -> Iterator[SourceFile]:
            yield from (use.target for use in self.uses(user))
            if user.language is None:
                yield from _nearest(user, self._libraries_by_stem[plain_name(user.stem)], "")

        return reachable([entry], used_by)

    def with_callees(
        self, needed: list[SourceFile], nearby: list[SourceFile], must_be_declared: bool = True
    ) -> list[SourceFile]:
        """Return `needed`, plus the nearby files that define what it uses and lacks.

        With `must_be_declared`, a name that has no prototype is taken for the standard library's.
        """
        linked = list(needed)
        if not self.has_includes:
            return linked
        defined = {name for file in needed for name in _linkable(file)}
        declared = {name for file in needed for name in file.outline.declared}
        providers: dict[str, list[SourceFile]] = defaultdict(list)
        for file in (each for each in nearby if each.language):
            for name in _linkable(file):
                providers[name].append(file)
        for user in linked:
            for name in sorted(user.outline.mentioned & providers.keys()):
                if name not in defined and (name in declared or not must_be_declared):
                    (provider,) = _nearest(user, providers[name], "")
                    reached = self.reached_from(provider)
                    linked += [each for each in reached if each not in linked]
                    defined |= _linkable(provider)
                    declared.update(*(each.outline.declared for each in reached))
        return linked

    def _is_usable(self, file: SourceFile) -> bool:
        if file.language is None:
            return self.has_includes
        suffix = posixpath.splitext(file.path)[1].lower()
        return file.language is self.language or suffix in self.language.mistaken_for

    def _names_of(self, file: SourceFile) -> set[str]:
        if self.language.names_by_class:
            return file.outline.names_of(Kind.TYPE)
        if self.has_includes:
            return {plain_name(file.path)}
        folder = [_folder_of(file)] if file.stem in _PACKAGE_FILES else []
        return set(map(plain_name, [file.stem, *folder]))

    def _uses(self, user: SourceFile) -> list[Dependency]:
        matched, imports = self._matched_in(user), user.outline.imports
        if self.language.names_by_class:
            names = sorted({*(matched or user.outline.mentioned)} - self._names_of(user))
            options = {name: self._by_name.get(name, []) for name in names}
        elif self.has_includes:
            headers = matched or [each.module for each in imports]
            options = {each: self._by_name.get(plain_name(each), []) for each in headers}
        else:
            options = dict(self._modules(w for each in matched for w in re.findall(r"\w+", each)))
            options |= (found for each in imports for found in self._imported_by(each))
        return [
            Dependency(written, target)
            for written, files in options.items()
            for target in _nearest(user, [each for each in files if each is not user], written)
        ]

    def _matched_in(self, user: SourceFile) -> list[str]:
        """Return what the language's `uses` pattern finds in a file, if it has one."""
        if self.language.uses is None:
            return []
        code = self.language.code_of(user.text, keeps_strings=self.has_includes)
        return [each[each.lastindex or 0] for each in re.finditer(self.language.uses, code)]

    def _modules(self, words: Iterable[str]) -> Iterator[tuple[str, list[SourceFile]]]:
        """Yield each part of a module's name, with the student's files that it may mean."""
        for word in words:
            files = self._by_name.get(plain_name(word), [])
            is_standard = word in sys.stdlib_module_names
            yield word, [each for each in files if each.stem == word or not is_standard]

    def _imported_by(self, imported: Import) -> Iterator[tuple[str, list[SourceFile]]]:
        """Yield each name in an import, with the student's files that it may mean.

        In `from math import prod`, prod is a module only if the student has math/prod.py.
        """
        modules = imported.path
        yield from self._modules(modules)
        for word in (path[-1] for path in imported.names.values() if len(path) > len(modules)):
            files = self._by_name.get(plain_name(word), [])
            if inside := [each for each in files if not modules or _folder_of(each) == modules[-1]]:
                yield word, inside


def reachable(starts: Iterable[_Item], step: Callable[[_Item], Iterable[_Item]]) -> list[_Item]:
    """Return `starts`, and then all that `step` leads to from them, breadth first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for item in found:
        new = [each for each in dict.fromkeys(step(item)) if each not in seen]
        found += new
        seen.update(new)
    return found


def _linkable(file: SourceFile) -> set[str]:
    """Return the functions and the variables of a C or C++ file that another can use."""
    variables = (e for e in file.outline.definitions if e.kind is Kind.VARIABLE and not e.scope)
    return file.outline.names_of(Kind.FUNCTION, Kind.METHOD) | {each.name for each in variables}


def _folder_of(file: SourceFile) -> str:
    return posixpath.basename(posixpath.dirname(file.path))


def closeness(one: SourceFile, other: SourceFile) -> int:
    """Return how many leading folders the paths of two files share."""
    return len(common_folders([one.path, other.path]))


def _nearest(user: SourceFile, files: list[SourceFile], written: str) -> list[SourceFile]:
    """Return a list of the one file that `user` most likely means by `written`, or of none."""
    written = written.replace("\\", "/")
    as_written = posixpath.normpath(posixpath.join(posixpath.dirname(user.path), written))

    def nearness(file: SourceFile) -> _Nearness:
        return _Nearness(
            is_at_the_path=file.path == as_written,
            shared_folders=closeness(user, file),
            has_the_name=posixpath.basename(written) in (posixpath.basename(file.path), file.stem),
            is_named_as_code=not file.is_guessed,
            brevity=-len(file.stem),
        )

    return [max(reversed(files), key=nearness)] if files else []
