"""Finds the data files that came with a program: those that its strings name."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.tree import folders_above
from pipeline.grader.programs.sources import SourceFile

LARGEST_DATA, _MOST_FILES = 8 << 20, 200
_LONGEST_NAME = 200  # in bytes
_FORMAT_MARKS = ("%", "{")  # as in "dados%d.txt" or f"dados{n}.txt"


class DataFiles(NamedTuple):
    """A program's data files."""

    contents: dict[str, bytes]  # by the path under which the program opens each
    files: frozenset[str]  # as they were handed in
    too_large: tuple[str, ...]  # those that were left out


def data_of(sources: list[SourceFile], others: Mapping[str, str]) -> DataFiles:
    """Return the data of the program made of these sources, the first of which is its entry.

    `others` has the path on disk of each file that is no source, by the name that was handed in.
    """
    if not others:
        return DataFiles({}, frozenset(), ())
    contents: dict[str, bytes] = {}
    files, too_large, room = set(), [], LARGEST_DATA
    finder = _Finder(posixpath.dirname(sources[0].file), others)
    strings = dict.fromkeys(text for each in sources for text in _strings_in(each))
    places = {found.place: found.file for text in strings for found in finder.named_by(text)}
    for place, file in places.items():
        size = os.path.getsize(others[file])
        if size > room or len(contents) == _MOST_FILES:
            too_large.append(file)
        elif _is_safe(place):
            contents[place], room = Path(others[file]).read_bytes(), room - size
            files.add(file)
    return DataFiles(contents, frozenset(files), tuple(too_large))


class _DataFile(NamedTuple):
    place: str  # where the program looks for it
    file: str


class _Finder:
    """Looks for files from a program's folder, ignoring case as Windows does."""

    def __init__(self, folder: str, others: Mapping[str, str]) -> None:
        self._bases = [folder, *reversed(folders_above(folder)), ""]  # an IDE runs it from above
        self._files = {name.casefold(): name for name in others}
        self._below: dict[str, list[_DataFile]] = {}  # by each part of the path, and by extension
        for name in others:
            if not folder or name.startswith(f"{folder}/"):
                place = name.removeprefix(f"{folder}/")
                keys = [*place.split("/"), posixpath.splitext(place)[1]]
                for key in {each.casefold() for each in keys if each}:
                    self._below.setdefault(key, []).append(_DataFile(place, name))

    def named_by(self, text: str) -> list[_DataFile]:
        """Return the files that a string names: by their path, by a part of it, or by a pattern."""
        written = text.removeprefix("./")
        parts = written.replace("\\", "/").casefold().rstrip("/").split("/")
        for first in range(len(parts)):  # it may be a whole path of the student's own machine
            for base in self._bases:
                if file := self._files.get(posixpath.join(base.casefold(), *parts[first:])):
                    return [_DataFile(written, file)]
        if any(mark in written for mark in _FORMAT_MARKS):
            return self._below.get(posixpath.splitext(parts[-1])[1], [])
        return self._below.get(parts[-1], [])


def _strings_in(source: SourceFile) -> Iterator[str]:
    """Yield each short string of a source, without its quotes, and each local import's name."""
    outline = source.outline
    for node in (each for each in outline.strings if each.end - each.start <= _LONGEST_NAME):
        yield node.text.lstrip("rRfFbBuUL").strip("\"'`").replace("\\\\", "\\")
    for module in (each.module for each in outline.imports if each.is_local):
        yield from (module, f"{module}.json")  # which JavaScript's `require` supplies


def _is_safe(place: str) -> bool:
    """Return whether a path stays in its folder, and clear of the judge's hidden files."""
    is_plain = place.isprintable() and len(place.encode()) <= _LONGEST_NAME
    return is_plain and all(part and part[0] != "." for part in place.split("/"))
