"""Finds the source code among a student's files, however it is named or wrapped."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.grader.programs.documents import notebook_files, page_text
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import UNKNOWN_BINARY, binary_kind
from pipeline.reading.source import Source

LARGEST_PROGRAM, MOST_SOURCES = 4 << 20, 500
_LARGEST_TEXT, _LARGEST_NOTEBOOK = 256 << 10, 32 << 20
_NOTEBOOK, _PAGES, _TEXTS = ".ipynb", (".html", ".htm"), (".txt", "")
_CALL = re.compile(r"\b(\w++)\s*+\(")
DEFINITION = re.compile(r"\b(\w++)\s*+\([^(){};]*+\)\s*+\{")
PYTHON_DEFINITION = re.compile(r"(?m)^(?:def|class)\s+(\w+)")
CONTROL_WORDS = {"if", "for", "while", "switch", "catch"}
_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


class TooLarge(Exception):
    """The sources exceed `LARGEST_PROGRAM` in size or `MOST_SOURCES` in number."""


@dataclass(frozen=True, eq=False)
class SourceFile:
    file: str  # the name under which it was handed in
    path: str  # the name under which it is built: ex1.c for ex1.c.txt
    text: str
    language: Language | None  # None for a header, which may serve several languages
    is_guessed: bool = False  # only its content says that it is code

    @cached_property
    def code(self) -> str:
        """Return the text with its comments and strings blanked out."""
        return self.language.code_of(self.text) if self.language else ""

    @cached_property
    def can_start(self) -> bool:
        """Return whether the file has an entry point, such as `main`."""
        return bool(self.language and re.search(self.language.entry, self.code))

    @cached_property
    def defined_functions(self) -> set[str]:
        """Return the names of the functions that it defines, in a language with C's syntax."""
        return set(DEFINITION.findall(self.code)) - CONTROL_WORDS

    @cached_property
    def called_functions(self) -> set[str]:
        return set(_CALL.findall(self.code))

    @cached_property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]


def may_be_source(name: str, languages: list[Language]) -> bool:
    """Return whether a file's extension is that of a source, a header or a notebook."""
    suffix = _suffix(name)
    return suffix == _NOTEBOOK or any(
        suffix in each.extensions or suffix in each.companions for each in languages
    )


def sources_in(tree: Tree, languages: list[Language]) -> list[SourceFile]:
    """Return the sources in a tree, with code from notebooks, texts and pages. Raise `TooLarge`."""
    sources: list[SourceFile] = []
    size = 0
    files = _without_environments(tree).files
    for name in natsorted(files):
        for source in _sources_of(name, files[name], languages):
            sources.append(_in_its_true_language(source, languages))
            size += len(source.text)
        if size > LARGEST_PROGRAM or len(sources) > MOST_SOURCES:
            raise TooLarge
    return sources


def _sources_of(file: str, on_disk: str, languages: list[Language]) -> Iterator[SourceFile]:
    suffix, path = _suffix(file), file
    if suffix == ".txt" and may_be_source(file[: -len(suffix)], languages):
        path = file[: -len(suffix)]
        suffix = _suffix(path)
    if suffix == _NOTEBOOK:
        folder, stem = posixpath.split(path[: -len(suffix)])
        for name, text in notebook_files(text_of(on_disk, _LARGEST_NOTEBOOK), f"{stem}.py").items():
            if may_be_source(name, languages):
                yield SourceFile(
                    file, posixpath.join(folder, name), text, language_of(name, languages)
                )
    elif may_be_source(path, languages):
        if os.path.getsize(on_disk) > LARGEST_PROGRAM:
            raise TooLarge
        data = Path(on_disk).read_bytes()
        if binary_kind(Source(data)) in (None, UNKNOWN_BINARY):  # not a document, renamed
            text = _CODING_LINE.sub(r"\1utf-8", decoded(data))
            yield SourceFile(file, path, text, language_of(path, languages))
    elif suffix in (*_TEXTS, *_PAGES):
        text = text_of(on_disk)
        text = page_text(text) if suffix in _PAGES else text
        if language := next((each for each in languages if _shows(each, text)), None):
            path = posixpath.splitext(file)[0] + language.extensions[0]
            yield SourceFile(file, path, text, language, is_guessed=True)


def _in_its_true_language(source: SourceFile, languages: list[Language]) -> SourceFile:
    """Correct a source's language by its content: Dev-C++ builds C++ in a file named .c."""
    for language in languages:
        if source.language and _suffix(source.path) in language.mistaken_for:
            code = source.language.code_of(source.text)
            if _shows(language, code):
                return replace(source, language=language)
    return source


def _shows(language: Language, text: str) -> bool:
    return bool(language.signs and re.search(language.signs, text))


def _without_environments(tree: Tree) -> Tree:
    """Remove the scripts of any Python virtual environment, whatever its folder is called."""
    roots = [posixpath.dirname(name) for name in tree.files if name.endswith("pyvenv.cfg")]
    folders = ("bin", "Scripts", "lib", "Lib", "include", "Include", "share")
    return tree.without({posixpath.join(root, folder) for root in roots for folder in folders})


def text_of(path: str, limit: int = _LARGEST_TEXT) -> str:
    """Return a file's text, or "" if it is larger than `limit` or is not text."""
    if os.path.getsize(path) > limit:
        return ""
    data = Path(path).read_bytes()
    return "" if binary_kind(Source(data)) else decoded(data)


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()
