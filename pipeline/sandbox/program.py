"""From the files that a student sent to a program: which to build, and where it starts."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from natsort import natsorted

from pipeline.reading.encoding import decoded
from pipeline.sandbox import java
from pipeline.sandbox.languages import Language, language_of

_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
_TEST_FILE = re.compile(r"(?i:teste?s?(?![a-z]).*|.*[-_]teste?s?)|.+Teste?s?")
_COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$|$)")  # main-1.c, main (2).c


@dataclass(frozen=True)
class Program:
    language: Language
    files: dict[str, str]  # path: text
    builds: list[list[str]]  # the sources to build; if that fails, only those that it uses
    main: str  # the file, or the class, where it starts
    chosen: str  # the student's name for the file where it starts
    passed_over: list[str]  # other programs among the files


@dataclass(eq=False)
class _File:
    path: str
    text: str
    language: Language

    @cached_property
    def name(self) -> str:
        """What other files call it."""
        public = java.names_in(self.text)[0] if self.language.names_by_class else None
        return public or os.path.splitext(os.path.basename(self.path))[0]

    @cached_property
    def references(self) -> set[str]:
        """File names and bare words, as they are written."""
        found = re.findall(self.language.uses or "(?!)", self.text)
        return {*map(os.path.basename, found), *re.findall(r"\w+", " ".join(found))}

    @cached_property
    def _plain_references(self) -> set[str]:
        return set(map(_plain, self.references))

    def uses(self, other: "_File") -> bool:
        is_twin = self.language.names_by_class and self.name == other.name
        return other is not self and not is_twin and _plain(other.name) in self._plain_references

    def includes(self, other: "_File") -> bool:
        return _plain(os.path.basename(other.path)) in self._plain_references

    def can_start(self) -> bool:
        return bool(re.search(self.language.entry, self.text))

    def is_test(self) -> bool:
        return bool(_TEST_FILE.fullmatch(self.name))


def assemble(
    contents: Mapping[str, bytes],
    languages: list[Language],
    rank: Mapping[str, int] | None = None,
    barred: Collection[str] = (),
) -> Program | None:
    """Of several programs, the highest `rank` is taken; or else `main`; or else the last by name.

    The `barred` files can be used by the program, but it does not start in one.
    """
    texts = {p: _CODING_LINE.sub(r"\1utf-8", decoded(contents[p])) for p in natsorted(contents)}
    files = [
        _File(p, text, found) for p, text in texts.items() if (found := language_of(p, languages))
    ]
    eligible = [file for file in files if file.path not in barred]
    if not eligible:
        return None
    startable = [file for file in files if file.can_start()]
    candidates = [file for file in eligible if file in startable] or eligible
    users = [file for file in eligible if not file.is_test()]
    entries = [f for f in candidates if not any(user.uses(f) for user in users)] or candidates

    def merit(file: _File) -> tuple[bool, int, bool, int]:
        is_main = file.name.lower() in ("main", "__main__")
        return not file.is_test(), (rank or {}).get(file.path, 0), is_main, -file.path.count("/")

    entry = max(reversed(entries), key=merit)
    language = entry.language
    own = [file for file in files if file.language is language]
    headers = [
        _File(path, text, language)
        for path, text in texts.items()
        if os.path.splitext(path)[1].lower() in language.companions
    ]
    needed = _reached_from(entry, own + headers)
    spare = [file for file in own if file not in needed and file not in startable]
    passed_over = [file.path for file in entries if file not in needed and file in startable]

    places = _places(needed + [file for file in own + headers if file not in needed])
    builds = [
        # A source that another #includes must not be compiled a second time.
        [
            places[f]
            for f in group
            if f in own and (f is entry or not any(o.includes(f) for o in group))
        ]
        for group in ([needed + spare, needed] if spare else [needed])
    ]
    written = _under_the_names_used(needed, places) | {places[f]: f.text for f in places}
    main = (java.names_in(entry.text)[1] or entry.name) if language.names_by_class else entry.path
    return Program(language, written, builds, main, entry.path, passed_over)


def _reached_from(entry: _File, files: list[_File]) -> list[_File]:
    """Another program is reached only if it is used as a module is, and not by a header's name."""
    reached = [entry]
    for user in reached:
        for file in files:
            is_rival = (
                bool(file.language.companions) and file.can_start() and not user.includes(file)
            )
            if file not in reached and user.uses(file) and not is_rival:
                reached.append(file)
    return reached


def _places(files: list[_File]) -> dict[_File, str]:
    places: dict[_File, str] = {}
    for file in files:
        path = file.path
        if file.language.names_by_class:
            path = file.name + file.language.extensions[0]
        places[file] = f"{len(places)}/{path}" if path in places.values() else path
    return places


def _under_the_names_used(needed: list[_File], places: dict[_File, str]) -> dict[str, str]:
    """Windows finds Funcoes.h under any case, and Canvas renames a second f.h to f-1.h."""
    copies = {}
    for file in needed if not needed[0].language.names_by_class else ():
        folder, base = os.path.split(places[file])
        extension = os.path.splitext(base)[1]
        for used in {name for user in needed for name in user.references}:
            name = used if used.lower().endswith(extension.lower()) else used + extension
            if _plain(name) == _plain(base):
                copies[os.path.join(folder, name)] = file.text
    return dict(sorted(copies.items()))


def _plain(name: str) -> str:
    return _COPY_NUMBER.sub("", name).casefold()
