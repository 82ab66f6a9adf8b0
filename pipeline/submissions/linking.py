"""Which of a student's source files use which."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pipeline.exercises.names import without_copy_number
from pipeline.sandbox import java
from pipeline.sandbox.languages import Language
from pipeline.submissions.sources import SourceFile


class Use(NamedTuple):
    """One file's mention of another."""

    written: str
    target: SourceFile


class Linker:
    """For the programs of one language. Of several files with one name, the nearest is meant."""

    def __init__(self, sources: list[SourceFile], language: Language) -> None:
        self.language = language
        self.files = [each for each in sources if self._is_usable(each)]
        self.uses = cache(self._uses)
        self._by_name: dict[str, list[SourceFile]] = defaultdict(list)
        for file in self.files:
            for name in self._names_of(file):
                self._by_name[name].append(file)

    @property
    def has_includes(self) -> bool:
        return bool(self.language.companions)

    def reached_from(self, entry: SourceFile) -> list[SourceFile]:
        """The entry first. With a header comes the source of its name, unless that is a program."""
        reached = [entry]
        for user in reached:
            targets = [use.target for use in self.uses(user)]
            if user.language is None:
                twins = [
                    f for f in self.files if f.language and _plain(f.stem) == _plain(user.stem)
                ]
                targets += _nearest(user, [twin for twin in twins if not twin.can_start], "")
            reached += [each for each in dict.fromkeys(targets) if each not in reached]
        return reached

    def _is_usable(self, file: SourceFile) -> bool:
        suffix = posixpath.splitext(file.path)[1].lower()
        language = self.language
        return file.language is language or suffix in (*language.companions, *language.mistaken_for)

    def _names_of(self, file: SourceFile) -> set[str]:
        if self.language.names_by_class:
            return java.names_in(file.code).types
        if self.has_includes:
            return {_plain(posixpath.basename(file.path))}
        is_package = file.stem == "__init__"
        return {
            _plain(posixpath.basename(posixpath.dirname(file.path)) if is_package else file.stem)
        }

    def _uses(self, user: SourceFile) -> list[Use]:
        own = self._names_of(user) if self.language.names_by_class else set()
        uses = []
        for written in dict.fromkeys(self._mentions(user)):
            base = posixpath.basename(written.replace("\\", "/"))
            name = base if self.language.names_by_class else _plain(base)
            others = [each for each in self._by_name.get(name, ()) if each is not user]
            if name not in own:
                uses += [Use(written, each) for each in _nearest(user, others, written)]
        return uses

    def _mentions(self, user: SourceFile) -> Iterator[str]:
        code = self.language.code_of(user.text, keeps_strings=self.has_includes)
        for found in re.finditer(self.language.uses or "(?!)", code):
            mention = found[found.lastindex or 0]
            yield from [mention] if self.has_includes else re.findall(r"\w+", mention)


def closeness(one: SourceFile, other: SourceFile) -> int:
    """How many folders their paths share."""
    folders = [each.path.split("/")[:-1] for each in (one, other)]
    return len(posixpath.commonprefix(folders))


def _nearest(user: SourceFile, files: list[SourceFile], written: str) -> list[SourceFile]:
    """The one that `user` most likely means by `written`, if there is any."""
    written = written.replace("\\", "/")
    as_written = posixpath.normpath(posixpath.join(posixpath.dirname(user.path), written))

    def merit(file: SourceFile) -> tuple[bool, int, bool, bool]:
        is_so_named = posixpath.basename(written) in (posixpath.basename(file.path), file.stem)
        return file.path == as_written, closeness(user, file), is_so_named, not file.is_guessed

    return [max(reversed(files), key=merit)] if files else []


def _plain(name: str) -> str:
    """Windows finds Funcoes.h under any case, and Canvas renames a second f.h to f-1.h."""
    stem, extension = posixpath.splitext(name)
    return (without_copy_number(stem) + extension).casefold()
