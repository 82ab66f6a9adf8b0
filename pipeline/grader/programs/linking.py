"""Works out which of a student's source files use which others."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox import java
from pipeline.grader.sandbox.languages import Language
from pipeline.reading.names import without_copy_number


class Use(NamedTuple):
    """One file's reference to another: the name as written, and the file that it means."""

    written: str
    target: SourceFile


class _Nearness(NamedTuple):
    """A sort key for how likely a file is to be the one meant. Earlier fields count more."""

    is_at_the_path: bool
    shared_folders: int
    is_so_named: bool
    is_plainly_code: bool
    brevity: int  # funcoes.c before `funcoes - Copia.c`


class Linker:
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
                self._libraries_by_stem[_plain(file.stem)].append(file)

    @property
    def has_includes(self) -> bool:
        """Return whether the language has headers, as C does."""
        return bool(self.language.companions)

    def reached_from(self, entry: SourceFile) -> list[SourceFile]:
        """Return `entry`, followed by every file that it uses, directly or not.

        A header brings in the source of the same name, unless that source is a program itself.
        """
        reached, seen = [entry], {entry}
        for user in reached:
            targets = [use.target for use in self.uses(user)]
            if user.language is None:
                targets += _nearest(user, self._libraries_by_stem[_plain(user.stem)], "")
            reached += [each for each in dict.fromkeys(targets) if each not in seen]
            seen.update(targets)
        return reached

    def with_callees(self, needed: list[SourceFile], nearby: list[SourceFile]) -> list[SourceFile]:
        """Return `needed`, plus the nearby files that define functions it calls and lacks."""
        linked = list(needed)
        if not self.has_includes:
            return linked
        defined = {name for file in needed for name in file.defined_functions}
        providers: dict[str, list[SourceFile]] = defaultdict(list)
        for file in nearby:
            for name in file.defined_functions:
                providers[name].append(file)
        for user in linked:
            for name in sorted(user.called_functions & providers.keys()):
                if name not in defined:
                    linked += _nearest(user, providers[name], "")
                    defined |= linked[-1].defined_functions
        return linked

    def _is_usable(self, file: SourceFile) -> bool:
        suffix = posixpath.splitext(file.path)[1].lower()
        language = self.language
        return file.language is language or suffix in (*language.companions, *language.mistaken_for)

    def _names_of(self, file: SourceFile) -> set[str]:
        if self.language.names_by_class:
            return java.names_in(file.code).types
        if self.has_includes:
            return {_plain(posixpath.basename(file.path))}
        return {_plain(_folder_of(file) if file.stem == "__init__" else file.stem)}

    def _uses(self, user: SourceFile) -> list[Use]:
        code = self.language.code_of(user.text, keeps_strings=self.has_includes)
        found = re.finditer(self.language.uses or "(?!)", code)
        mentions = list(dict.fromkeys(each[each.lastindex or 0] for each in found))
        if self.language.names_by_class:
            own = self._names_of(user)
            options = {name: self._by_name.get(name, []) for name in mentions if name not in own}
        elif self.has_includes:
            bases = {each: _plain(re.split(r"[/\\]", each)[-1]) for each in mentions}
            options = {each: self._by_name.get(base, []) for each, base in bases.items()}
        else:
            options = {word: files for line in mentions for word, files in self._modules_in(line)}
        return [
            Use(written, target)
            for written, files in options.items()
            for target in _nearest(user, [each for each in files if each is not user], written)
        ]

    def _modules_in(self, line: str) -> Iterator[tuple[str, list[SourceFile]]]:
        """Yield each name in an import line, with the student's files that it may mean.

        In `from math import prod`, prod is a module only if the student has math/prod.py.
        """
        head, _, tail = line.partition(" import ")
        modules = re.findall(r"\w+", re.sub(r"\bas\s+\w+", "", head))
        for word in modules:
            files = self._by_name.get(_plain(word), [])
            is_standard = word in sys.stdlib_module_names
            yield word, [each for each in files if each.stem == word or not is_standard]
        for word in re.findall(r"\w+", tail):
            files = self._by_name.get(_plain(word), [])
            if inside := [each for each in files if not modules or _folder_of(each) == modules[-1]]:
                yield word, inside


def _folder_of(file: SourceFile) -> str:
    return posixpath.basename(posixpath.dirname(file.path))


def closeness(one: SourceFile, other: SourceFile) -> int:
    """Return how many leading folders the paths of two files share."""
    folders = [each.path.split("/")[:-1] for each in (one, other)]
    return len(posixpath.commonprefix(folders))


def _nearest(user: SourceFile, files: list[SourceFile], written: str) -> list[SourceFile]:
    """Return a list of the one file that `user` most likely means by `written`, or of none."""
    written = written.replace("\\", "/")
    as_written = posixpath.normpath(posixpath.join(posixpath.dirname(user.path), written))

    def nearness(file: SourceFile) -> _Nearness:
        is_so_named = posixpath.basename(written) in (posixpath.basename(file.path), file.stem)
        is_at_the_path, is_code = file.path == as_written, not file.is_guessed
        return _Nearness(
            is_at_the_path, closeness(user, file), is_so_named, is_code, -len(file.stem)
        )

    return [max(reversed(files), key=nearness)] if files else []


def _plain(name: str) -> str:
    """Return a file name without its case or copy number, for matching.

    Windows finds Funcoes.h under any case, and Canvas renames a second f.h to f-1.h.
    """
    stem, extension = posixpath.splitext(name)
    return (without_copy_number(stem) + extension).casefold()
