"""Adds the teacher's driver and classes to a Java program."""

import re
from dataclasses import replace

from pipeline.grader.programs.drivers.given import STUDENT, Given, subject_of
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.sources import DEFINITION
from pipeline.grader.sandbox.java import names_in
from pipeline.grader.sandbox.program import Program

_PACKAGE = re.compile(r"\bpackage\s++([\w.]++)\s*+;")
_IMPORT = re.compile(r"\bimport\s++(?:static\s++)?([\w.]+)\.(?:\w+|\*)\s*+;")
_FIRST_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_MISSING_TYPE = re.compile(r"symbol:\s+(?:variable|class) ([A-Z]\w*)")


def overlay(program: Program, given: Given) -> Program:
    """Return the program with the teacher's classes added, and the student's in their package."""
    code_of = program.language.code_of
    theirs, driver = given.in_language(program.language), given.driver_in(program.language)
    if not theirs:
        return program
    libraries = {name for f in theirs if f is not driver for name in names_in(f.code).types}
    own = {
        f"{STUDENT}/{path}": text
        for path, text in program.files.items()
        if not names_in(code_of(text)).types <= libraries  # a copy of what they were given
    }
    program = replace(
        program, files=own, builds=[[f"{STUDENT}/{p}" for p in group] for group in program.builds]
    )
    program = _in_package(program, _PACKAGE.search(theirs[0].code))
    if driver:
        for name in names_in(driver.code).types:
            program = _renamed(program, name, f"Student{name}")
    files = {f"{names_in(each.code).public or each.stem}.java": each.text for each in theirs}
    builds = [
        [*(path for path in group if path in program.files), *files] for group in program.builds
    ]
    main = (names_in(driver.code).main or driver.stem) if driver else program.main
    return replace(program, files=program.files | files, builds=builds, main=main)


def with_the_class_wanted(program: Program, given: Given, compiler_said: str) -> Program | None:
    """Give the student's class the name that the driver could not find, or else return None."""
    driver, missing = given.driver_in(program.language), _MISSING_TYPE.search(compiler_said)
    own = {path: text for path, text in program.files.items() if path.startswith(STUDENT)}
    if not (driver and missing and own and re.search(rf"\b{missing[1]}\b", driver.code)):
        return None
    subject = subject_of(
        replace(program, files=own, builds=[list(own)]), driver, DEFINITION.pattern
    )
    code = program.language.code_of(own[subject])
    first = _FIRST_TYPE.search(code)
    return _renamed(program, names_in(code).public or first[1], missing[1]) if first else None


def _in_package(program: Program, package: re.Match[str] | None) -> Program:
    """Move the student's classes into the teacher's package, whatever packages their IDE made."""
    codes = {path: program.language.code_of(text) for path, text in program.files.items()}
    packages = {found[1] for code in codes.values() if (found := _PACKAGE.search(code))}
    files = {}
    for path, code in codes.items():
        imports = [found for found in _IMPORT.finditer(code) if found[1] in packages]
        edits = [Edit(*found.span(), "") for found in (*_PACKAGE.finditer(code), *imports)]
        files[path] = (package[0] if package else "") + applied(program.files[path], edits)
    main = program.main.rpartition(".")[2]
    return replace(program, files=files, main=f"{package[1]}.{main}" if package else main)


def _renamed(program: Program, old: str, new: str) -> Program:
    """Rename the student's type `old`, if they have one, and the file that is named after it."""
    codes = {
        p: program.language.code_of(t) for p, t in program.files.items() if p.startswith(STUDENT)
    }
    if not any(old in names_in(code).types for code in codes.values()):
        return program
    word = re.compile(rf"(?<![\w$]){re.escape(old)}(?![\w$])")

    def moved(path: str) -> str:
        return path.replace(f"/{old}.java", f"/{new}.java") if path in codes else path

    files = {
        moved(path): applied(
            text, (Edit(*each.span(), new) for each in word.finditer(codes.get(path, "")))
        )
        for path, text in program.files.items()
    }
    return replace(
        program, files=files, builds=[list(map(moved, group)) for group in program.builds]
    )
