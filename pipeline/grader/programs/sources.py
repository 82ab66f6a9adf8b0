"""Finds the source code among a student's files, however it is named or wrapped."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.grader.programs.documents import notebook_files, page_text
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.syntax import outline_of
from pipeline.grader.syntax.outline import Import, Outline
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import UNKNOWN_BINARY, binary_kind
from pipeline.reading.names import without_copy_number
from pipeline.reading.source import Source

LARGEST_PROGRAM, MOST_SOURCES = 4 << 20, 500
_LARGEST_TEXT, _LARGEST_NOTEBOOK = 256 << 10, 32 << 20
_NOTEBOOK, _PAGES, _TEXTS = ".ipynb", (".html", ".htm"), (".txt", "")
_ONLY_DECLARES = re.compile(r"\binterface\s|\bextends\s+\w*(?:Exception|Error)\b")
_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


class TooLarge(Exception):
    """The sources exceed `LARGEST_PROGRAM` in size or `MOST_SOURCES` in number."""


@dataclass(frozen=True, eq=False)
class SourceFile:
    """One source or header, of a student's or of the teacher's."""

    file: str  # the name under which it was handed in
    path: str  # the name under which it is built: ex1.c for ex1.c.txt
    text: str
    language: Language | None  # None for a header, which may serve several languages
    is_guessed: bool = False  # only its content says that it is code
    is_misnamed: bool = False  # its extension is another language's

    @cached_property
    def outline(self) -> Outline:
        """Its outline. A header is read as C++, as is a language with headers and no grammar."""
        if self.language is None or (self.language.companions and not self.language.grammar):
            return outline_of(self.text, "cpp")
        return self.language.outline_of(self.text)

    @cached_property
    def can_start(self) -> bool:
        """Whether it has an entry point, such as `main`."""
        return bool(self.language and self.language.can_start(self.outline))

    @property
    def only_declares(self) -> bool:
        """Whether it is a header with no function's body, or a Java interface or exception."""
        if self.language is None:
            return not any(self.outline.nodes("function_definition"))
        return bool(_ONLY_DECLARES.search(self.outline.code().partition("{")[0]))

    @cached_property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]

    @property
    def name_for_compiler(self) -> str:
        """Its path; or in Java, which insists on it, the file name of its public class."""
        if self.language and self.language.names_by_class:
            return (self.outline.public_class or self.stem) + self.language.extensions[0]
        return self.path

    def __getstate__(self) -> dict[str, object]:
        """Leave the outline out of a pickle: it is quicker to read the text again."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


def plain_name(path: str) -> str:
    """Return a file's name without its folders, case or copy number, for matching.

    Windows finds Funcoes.h under any case, and Canvas renames a second f.h to f-1.h.
    """
    stem, extension = posixpath.splitext(path.replace("\\", "/").rpartition("/")[2])
    return (without_copy_number(stem) + extension).casefold()


def may_be_source(name: str, languages: list[Language]) -> bool:
    """Return whether a file's extension is that of a source, a header or a notebook."""
    suffix = _suffix(name)
    return suffix == _NOTEBOOK or any(
        suffix in each.extensions or suffix in each.companions for each in languages
    )


def sources_in(tree: Tree, languages: list[Language]) -> list[SourceFile]:
    """Return the sources in a tree, with code from notebooks, texts and pages. Raise `TooLarge`.

    A file that a source includes is a header, whatever its extension.
    """
    sources: list[SourceFile] = []
    size = 0

    def add(source: SourceFile) -> None:
        nonlocal size
        size += len(source.text)
        if size > LARGEST_PROGRAM or len(sources) >= MOST_SOURCES:
            raise TooLarge
        sources.append(_in_its_true_language(source, languages))

    files = _without_environments(tree).files
    others: dict[str, list[str]] = defaultdict(list)
    for name in natsorted(files):
        for source in _sources_of(name, files[name], languages):
            add(source)
        if not may_be_source(name.removesuffix(".txt"), languages):
            others[plain_name(name)].append(name)
    included = set()
    for source in sources:  # the list grows, since a header may include another
        if others and (source.language is None or source.language.companions):
            for name in (n for e in source.outline.imports for n in _included_by(e, others)):
                included.add(name)
                add(SourceFile(name, name, text_of(files[name], LARGEST_PROGRAM), None))
    return [each for each in sources if not (each.is_guessed and each.file in included)]


def _included_by(include: Import, others: dict[str, list[str]]) -> list[str]:
    """Take out of `others`, and return, the files that an `#include "…"` may mean."""
    return others.pop(plain_name(include.module), []) if include.is_local else []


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
        if binary_kind(Source(data)) in (None, UNKNOWN_BINARY):  # and not a renamed PDF, say
            text = _CODING_LINE.sub(r"\1utf-8", decoded(data))
            yield SourceFile(file, path, text, language_of(path, languages))
    elif suffix in (*_TEXTS, *_PAGES):
        text = text_of(on_disk)
        text = page_text(text) if suffix in _PAGES else text
        if language := next((each for each in languages if _looks_like(each, text)), None):
            path = posixpath.splitext(file)[0] + language.extensions[0]
            yield SourceFile(file, path, text, language, is_guessed=True)


def _in_its_true_language(source: SourceFile, languages: list[Language]) -> SourceFile:
    """Correct a source's language by its content.

    Dev-C++ builds C++ in a file named .c. Any other extension is taken for wrong only if the source
    does not parse in that language, and does parse in another whose `signs` pattern it matches.
    """
    named = source.language
    if named is None:
        return source
    for language in (each for each in languages if _suffix(source.path) in each.mistaken_for):
        if _looks_like(language, source.text) and _looks_like(language, named.code_of(source.text)):
            return replace(source, language=language)
    others = [each for each in languages if each is not named and _looks_like(each, source.text)]
    others = [each for each in others if not (each.companions and named.companions)]
    if others and source.outline.root and not source.outline.is_clean and not source.is_guessed:
        for language in sorted(others, key=lambda each: not each.mistaken_for):  # C++ before C
            outline = language.outline_of(source.text)
            if outline.is_clean and _looks_like(language, outline.code(keeps_strings=True)):
                path = posixpath.splitext(source.path)[0] + language.extensions[0]
                return replace(source, path=path, language=language, is_misnamed=True)
    return source


def _looks_like(language: Language, text: str) -> bool:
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
