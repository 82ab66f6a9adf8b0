"""Adds the teacher's driver, libraries and headers to a C or C++ program."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from pipeline.archives.tree import relative_path
from pipeline.grader.programs.drivers.teacher import (
    STUDENT,
    TeacherSources,
    file_under_test,
    in_student_folder,
)
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Kind, Outline


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the program with the teacher's sources at the top and the student's in `STUDENT`."""
    language = _language_for(program, given)
    driver = given.driver_in(language)
    teachers = [*given.in_language(language), *given.headers]
    libraries = {
        posixpath.basename(each.path).lower(): each for each in teachers if not each.can_start
    }

    files = {}
    for number, (path, text) in enumerate(program.files.items()):
        if copy := libraries.get(posixpath.basename(path).lower()):  # the teacher's copy wins
            text = "" if copy.language else _include(copy.path, in_student_folder(path))
        elif driver:
            text = applied(text, _as_library(language.outline_of(text), driver, number))
        files[in_student_folder(path)] = text

    included = _included_by(teachers)
    aliases = {}  # the student's file, by each name that the teacher's files include it by
    if driver:
        for name in _left_to_the_student(teachers):
            own = [path for path in program.files if posixpath.basename(path) == name]
            target = own[0] if own else file_under_test(program, driver)
            aliases[name] = in_student_folder(target)
    files |= {each.path: each.text for each in teachers}
    files |= {name: _include(path, name) for name, path in aliases.items()}

    compiled = [each.path for each in libraries.values() if each.language]
    first = [*([driver.path] if driver else []), *(p for p in compiled if p not in included)]
    builds = [
        [*first, *(path for path in map(in_student_folder, group) if path not in aliases.values())]
        for group in program.builds
    ]
    folders = dict.fromkeys(posixpath.dirname(each.path) for each in teachers)
    flags = (
        *(flag.replace("{folder}", f"{{folder}}/{STUDENT}") for flag in program.flags),
        *(f"-I{{folder}}/{folder}" for folder in folders),
        "-Wl,--allow-multiple-definition",  # students paste in what they were given
    )
    missing = (name for name, path in aliases.items() if posixpath.basename(path) != name)
    program = replace(program, asked_for_as=next(missing, None))
    return replace(program, language=language, files=files, builds=builds, main="", flags=flags)


def is_lone_header(program: Program) -> bool:
    """Return whether the work is only a header, which does not say if it is C or C++."""
    return not program.main.lower().endswith((*program.language.extensions, ".c"))


def _language_for(program: Program, given: TeacherSources) -> Language:
    """Return the language to build in: the program's own, unless it is a lone header.

    A lone header takes a driver's language. Of several drivers, one that includes a file of the
    student's is preferred.
    """
    drivers = [e for e in given.sources if e.language and e.language.companions and e.can_start]
    if not is_lone_header(program) or not drivers:
        return program.language
    driver = max(drivers, key=lambda each: bool(_left_to_the_student([each, *given.headers])))
    return driver.language or program.language


def _left_to_the_student(teachers: list[SourceFile]) -> list[str]:
    """Return the names that the teacher's files include but do not supply."""
    supplied = {posixpath.basename(each.path).lower() for each in teachers}
    names = (n for n in _included_by(teachers) if ".." not in n and not n.startswith("/"))
    return sorted(name for name in names if posixpath.basename(name).lower() not in supplied)


def _included_by(sources: list[SourceFile]) -> set[str]:
    return {each.module for source in sources for each in source.outline.imports if each.is_local}


def _as_library(outline: Outline, driver: SourceFile, number: int) -> Iterator[Edit]:
    """Yield the edits that turn the student's code into a library for the driver.

    Its `main` is emptied and renamed, and functions that the driver calls lose `static` and
    `inline`.
    """
    for main in (each for each in outline.functions_named("main") if each.kind is Kind.FUNCTION):
        yield Edit.of(main.node, f"int main_{number}(void) {{ return 0; }}")
    wanted = driver.outline.mentioned - driver.outline.offered
    for function in outline.nodes("function_definition", "declaration"):
        name = next((e for e in function["declarator"].walk() if e.type == "identifier"), None)
        if name and name.text in wanted and name.parent.type == "function_declarator":
            words = (each for each in function.parts if each.type == "storage_class_specifier")
            yield from (Edit.of(each, "") for each in words if each.text in ("static", "inline"))


def _include(target: str, file: str) -> str:
    return f'#include "{relative_path(target, file)}"\n'
