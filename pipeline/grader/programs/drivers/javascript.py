"""Adds the teacher's driver and modules to a JavaScript program."""

import json
import posixpath
from dataclasses import replace

from pipeline.archives.tree import relative_path
from pipeline.grader.programs.drivers.teacher_sources import STUDENT, TeacherSources, subject_of
from pipeline.grader.programs.editing import applied
from pipeline.grader.programs.scripts import own_main, removal_of
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the driver's program, in which each module that the teacher lacks is the student's."""
    driver = given.driver_in(program.language)
    if driver is None:
        return program
    theirs = {each.path: each.text for each in given.in_language(program.language)}
    subject = subject_of(program, driver)
    outlines = program.outlines()
    own = {path: applied(e.text, map(removal_of, own_main(e))) for path, e in outlines.items()}
    own[subject] = _exporting(program.language.outline_of(own[subject]), driver.outline)
    files = {f"{STUDENT}/{path}": text for path, text in own.items()}
    wanted = (_file_of(e.module, driver.path) for e in driver.outline.imports if e.is_local)
    missing = [
        each for each in wanted if each not in theirs and each[0] != "." and each.endswith("js")
    ]
    for path in missing:
        target = json.dumps(f"./{relative_path(f'{STUDENT}/{subject}', path)}")
        is_module = path.endswith(".mjs")
        files[path] = (
            f"export * from {target}" if is_module else f"module.exports = require({target})"
        )
    asked_for_as = next((each for each in missing if each not in program.files), None)
    return replace(
        program,
        files=files | theirs,
        builds=[[driver.path, f"{STUDENT}/{subject}"]],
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
