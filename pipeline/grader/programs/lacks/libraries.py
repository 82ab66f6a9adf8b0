"""Finds a library that a program imports and this machine lacks, unless its name is misspelt."""

import posixpath
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.programs.habits.c_library import WINDOWS_HEADERS
from pipeline.grader.programs.habits.python import WINDOWS_MODULE
from pipeline.grader.programs.symptoms import FailedProgram, Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Import, Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.reading.names import common_start

_HEADERS = """assert ctype errno float inttypes iso646 limits locale math setjmp signal stdarg
    stdbool stddef stdint stdio stdlib string time unistd wchar algorithm array bitset cassert
    cctype cfloat chrono climits clocale cmath complex cstdint cstdio cstdlib cstring ctime deque
    fstream functional iomanip iostream istream iterator list map memory numeric ostream queue
    random set sstream stack stdc++ stdexcept tuple unordered_map unordered_set utility vector"""
_STANDARD_HEADERS = frozenset(_HEADERS.split())
_COURSE_HEADERS = ("cs50.h", "genlib.h", "simpio.h", "graphics.h", "raylib.h")
_PYTHON_PACKAGES = ("numpy", "pandas", "matplotlib", "scipy", "sympy", "pygame", "colorama")
_JAVA_VENDORS = (
    *("javafx", "javax", "jakarta", "org", "com", "net", "io", "edu", "sun", "jdk"),
    *("lombok", "junit", "android", "kotlin"),
)
_NODE_MODULES = ("readline", "path", "util", "process", "assert", "prompt-sync", "readline-sync")
_UNITS = ("crt", "math", "sysutils", "strutils", "classes", "dateutils")


def _is_c_library(header: Import) -> bool:
    if header.is_local or header.module.lower() in WINDOWS_HEADERS:
        return header.module in _COURSE_HEADERS
    stem = posixpath.splitext(header.module.strip().replace(",", "."))[0].removeprefix("bits/")
    return stem not in _STANDARD_HEADERS and not is_typo(stem, _STANDARD_HEADERS)


def _is_python_library(module: Import) -> bool:
    known = {*sys.stdlib_module_names, *_PYTHON_PACKAGES}
    is_habit = module.module == WINDOWS_MODULE
    return not (module.is_local or is_habit or is_typo(module.path[0], known))


class _LibraryErrors(NamedTuple):
    """How one language's tools report a library that is missing."""

    missing: str  # a pattern whose group is a name that was not found
    is_library: Callable[[Import], bool]  # and neither a typo nor a file that was not handed in
    unknown_name: str  # a pattern for the use of a name that nothing declares
    replacement: str = ""  # code that does nothing, to put in an import's place


_C = _LibraryErrors(
    r"fatal error: (.+): No such file",
    _is_c_library,
    r"undefined reference|undeclared|not (?:been )?declared|unknown type|does not name|implicit",
)
_BY_LANGUAGE = {
    "c": _C,
    "cpp": _C,
    "python": _LibraryErrors(
        r"(?m)No module named '([\w.]+)'$", _is_python_library, "NameError", "pass"
    ),
    "java": _LibraryErrors(
        r"error: package ([\w.]+) does not exist",
        lambda each: each.path[0] in _JAVA_VENDORS,
        "cannot find symbol|does not exist",
    ),
    "javascript": _LibraryErrors(
        r"Cannot find (?:module|package) '([^']+)'",
        lambda each: not each.is_local and not is_typo(each.module, _NODE_MODULES),
        "is not defined|is not a (?:function|constructor)",
        "(() => {})",
    ),
    "pascal": _LibraryErrors(
        r"Can't find unit (\S+)",
        lambda each: not each.is_local and not is_typo(each.module, _UNITS),
        "Identifier not found",
    ),
}


def without_missing(program: Program, symptoms: Symptoms) -> Correction | None:
    """Leave out the imports of missing libraries, except those whose names the program uses."""
    missing = {each.module for each in _missing(program, symptoms)}

    def edits_for(outline: Outline) -> Iterator[Edit]:
        used = {each.path[0] for each in outline.mentions}
        for each in outline.imports:
            if each.module in missing and used.isdisjoint(each.names):
                advice = note(
                    "unused-library",
                    "leave out {name}: the grading machine lacks it, so the program ran without it",
                    name=each.module,
                )
                yield _removal(each, _BY_LANGUAGE[program.language.name])._replace(advice=advice)

    return edited(program, edits_for) if missing else None


def needed_by(versions: Sequence[FailedProgram]) -> str | None:
    """Return a library that is still missing, or that was left out and may have been in use."""
    program, symptoms = versions[-1]
    missing = _missing(program, symptoms)
    if not missing and program.language.name in _BY_LANGUAGE:
        left_out = [each for version in versions for each in _missing(*version)]
        if symptoms.is_silent:  # importing it was all that the program did
            missing = left_out
        elif re.search(_BY_LANGUAGE[program.language.name].unknown_name, symptoms.errors):
            missing = [each for each in left_out if not each.names]
    return Text("the library {name}", name=missing[0].module) if missing else None


def is_misspelt(program: Program, symptoms: Symptoms) -> bool:
    """Return whether what was not found is only a typo, or a file that was not handed in."""
    is_not_found = any(each.module != WINDOWS_MODULE for each in _not_found(program, symptoms))
    return is_not_found and not _missing(program, symptoms)


def is_typo(name: str, known: Collection[str]) -> bool:
    """Return whether a name is a known one but for its case, or for one letter or swap."""
    return name not in known and any(
        _differ_by_a_typo(name.lower(), each) for each in known if len(each) > 2
    )


def _differ_by_a_typo(one: str, other: str) -> bool:
    same = len(common_start([one, other]))
    one, other = one[same:], other[same:]
    is_swap = one[:2] == other[:2][::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


def _missing(program: Program, symptoms: Symptoms) -> list[Import]:
    """Return the imports that were not found, and that name real libraries."""
    not_found = _not_found(program, symptoms)
    return [each for each in not_found if _BY_LANGUAGE[program.language.name].is_library(each)]


def _not_found(program: Program, symptoms: Symptoms) -> list[Import]:
    """Return the imports that the compiler or a run could not find."""
    libraries = _BY_LANGUAGE.get(program.language.name)
    found = re.findall(libraries.missing, symptoms.errors) if libraries else []
    names = {each.lower() for each in found}
    if not names:
        return []
    imports = (each for outline in program.outlines().values() for each in outline.imports)
    return [each for each in imports if each.path and _is_among(each.module.lower(), names)]


def _is_among(module: str, names: set[str]) -> bool:
    return any(module == name or module.startswith(f"{name}.") for name in names)


def _removal(imported: Import, libraries: _LibraryErrors) -> Edit:
    """Return the edit that takes an import out. In Python's list of modules, `sys` replaces it."""
    node = imported.node
    match node.type:
        case "moduleName":
            return _without_unit(node)
        case "dotted_name" | "aliased_import":
            return Edit.of(node, "sys")
        case "preproc_include":
            return Edit(node.start, node["path"].end, "")
    return Edit.of(node, libraries.replacement)


def _without_unit(unit: Node) -> Edit:
    clause = unit.parent
    units = [each for each in clause.parts if each.type == unit.type]
    if len(units) == 1:
        return Edit.of(clause, "")
    at = units.index(unit)
    return Edit(units[at - 1].end, unit.end, "") if at else Edit(unit.start, units[1].start, "")
