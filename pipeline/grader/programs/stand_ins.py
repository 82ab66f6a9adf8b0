"""Finds the teacher's sources that would be run in place of a student's own."""

import posixpath
import re
from collections.abc import Iterable

from pipeline.grader.programs.drivers.given import Given
from pipeline.grader.programs.sources import CONTROL_WORDS, DEFINITION, SourceFile
from pipeline.grader.sandbox.program import Program

_DEFINITIONS = (DEFINITION, re.compile(r"(?m)^(?:def|class)\s+(\w+)"))


def stand_ins(program: Program, given: Given) -> list[str]:
    """Return the teacher's files that are a skeleton or a solution of what the student writes.

    Under a driver, those are the files that answer its calls when the student's code would not
    be called at all. Any other is a library, whose copy the teacher's replaces.
    """
    driver, theirs = given.driver_in(program.language), _libraries(program, given)
    entry = _base(program.builds[-1][0])
    if driver is None:
        return [each.path for each in theirs if _base(each.path) == entry]

    def defined_in(texts: Iterable[str]) -> set[str]:
        return _defined_in(program, texts)

    def is_blank(source: SourceFile) -> bool:
        return not program.language.code_of(source.text).strip() and source.stem != "__init__"

    texts = [driver.text, *(each.text for each in theirs)]
    left_to_write = {word for text in texts for word in re.findall(r"\w+", text)} - defined_in(
        texts
    )
    called = [path for path, text in program.files.items() if defined_in([text]) & left_to_write]
    if called:
        return [e.path for e in theirs if _base(e.path) in map(_base, called) or is_blank(e)]
    wanted = defined_in(program.files.values()) & set(re.findall(r"\w+", driver.code))
    return [e.path for e in theirs if _base(e.path) == entry or defined_in([e.text]) & wanted]


def changed_copies(program: Program, given: Given) -> list[str]:
    """Return the teacher's libraries of which the student has a copy with other code."""
    own = {_base(path): text for path, text in program.files.items()}

    def is_changed(library: SourceFile) -> bool:
        copy = own.get(_base(library.path), library.text)
        return copy.split() != library.text.split() and bool(_defined_in(program, [copy]))

    skeletons = stand_ins(program, given)
    return [e.path for e in _libraries(program, given) if is_changed(e) and e.path not in skeletons]


def _libraries(program: Program, given: Given) -> list[SourceFile]:
    language, driver = program.language, given.driver_in(program.language)
    headers = [each for each in given.sources if each.language is None and language.companions]
    return [each for each in (*given.in_language(language), *headers) if each is not driver]


def _defined_in(program: Program, texts: Iterable[str]) -> set[str]:
    codes = list(map(program.language.code_of, texts))
    names = {name for code in codes for pattern in _DEFINITIONS for name in pattern.findall(code)}
    return names - CONTROL_WORDS - {"main"}


def _base(path: str) -> str:
    return posixpath.basename(path).lower()
