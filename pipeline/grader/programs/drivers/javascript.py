"""Adds the teacher's driver and modules to a JavaScript program."""

import json
import posixpath
from dataclasses import replace

from pipeline.archives.tree import relative_path
from pipeline.grader.programs.drivers.teacher import (
    TeacherSources,
    file_under_test,
    in_student_folder,
)
from pipeline.grader.programs.scripts import without_main
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the driver's program. A local module that the teacher omits is the student's file."""
    driver = given.driver_in(program.language)
    if driver is None:
        return program
    teachers = given.texts_in(program.language)
    subject = file_under_test(program, driver)
    outlines = program.outlines()
    own = {path: without_main(e) for path, e in outlines.items()}
    own[subject] = _exporting(program.language.outline_of(own[subject]), driver.outline)
    files = {in_student_folder(path): text for path, text in own.items()}
    wanted = (_file_of(e.module, driver.path) for e in driver.outline.imports if e.is_local)
    missing = [
        each for each in wanted if each not in teachers and each[0] != "." and each.endswith("js")
    ]
    for path in missing:
        target = json.dumps(f"./{relative_path(in_student_folder(subject), path)}")
        is_module = path.endswith(".mjs")
        files[path] = (
            f"export * from {target}" if is_module else f"module.exports = require({target})"
        )
    asked_for_as = next((each for each in missing if each not in program.files), None)
    return replace(
        program,
        files=files | teachers,
        builds=[[driver.path, in_student_folder(subject)]],
        main=driver.path,
        asked_for_as=asked_for_as,
    )


def _exporting(source: Outline, driver: Outline) -> str:
    """Return a source that exports the functions which the driver wants, if it exports none."""
    if "exports" in source.text or any(source.nodes("export_statement")):
        return source.text
    names = {each.name for each in source.definitions if each.scope is None} & driver.mentioned
    return f"{source.text}\n;module.exports = {{ {', '.join(sorted(names))} }};\n"


def _file_of(module: str, importer: str) -> str:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
    return path if posixpath.splitext(path)[1] else f"{path}.js"
