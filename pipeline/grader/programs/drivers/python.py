"""Adds the teacher's driver and modules to a Python program."""

import posixpath
import sys
from dataclasses import replace

from pipeline.grader.programs.drivers.teacher import (
    TeacherSources,
    file_under_test,
    in_student_folder,
)
from pipeline.grader.programs.scripts import without_main
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline

_RUNNER = ".run.py"
# `Finder` imports the student's file under whatever name the driver uses. It is asked last, so it
# answers only for a module that is neither installed nor the teacher's.
_RUNNER_TEXT = """\
import importlib.util, os, runpy, sys
folder = os.path.dirname(__file__)
driver, subject = (os.path.join(folder, each) for each in {paths!r})
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, subject) if name in {names!r} else None
sys.meta_path.append(Finder)
sys.path[0] = os.path.dirname(driver)
sys.path.append(os.path.dirname(subject))
runpy.run_path(driver, run_name="__main__")
"""


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the program with the teacher's modules, and with a runner for any driver."""
    teachers = given.texts_in(program.language)
    driver = given.driver_in(program.language)
    if driver is None:
        beside = posixpath.dirname(program.main)
        modules = {posixpath.join(beside, path): text for path, text in teachers.items()}
        return replace(program, files=program.files | modules)
    subject = file_under_test(program, driver)
    program = _without_shadows(program, subject, driver)
    files = {
        in_student_folder(path): without_main(each) for path, each in program.outlines().items()
    }
    paths, names = (driver.path, in_student_folder(subject)), sorted(_imported_by(driver.outline))
    files |= teachers | {_RUNNER: _RUNNER_TEXT.format(paths=paths, names=names)}
    builds = [
        [driver.path, *map(in_student_folder, dict.fromkeys([subject, *group]))]
        for group in program.builds
    ]
    missing = _missing_module(driver.outline, [*teachers, *program.files])
    return replace(program, files=files, builds=builds, main=_RUNNER, asked_for_as=missing)


def _without_shadows(program: Program, subject: str, driver: SourceFile) -> Program:
    """Remove a draft or a skeleton that the driver would import in place of the `subject`."""
    outlines = program.outlines()
    imported = _imported_by(driver.outline) - _imported_by(outlines[subject])

    def offered_by(path: str) -> set[str]:
        return driver.outline.mentioned & outlines[path].offered

    def is_shadow(path: str) -> bool:
        if path == subject or posixpath.basename(path).removesuffix(".py") not in imported:
            return False
        return outlines[path].is_blank or set() < offered_by(path) <= offered_by(subject)

    files = {path: text for path, text in program.files.items() if not is_shadow(path)}
    builds = [[path for path in group if path in files] for group in program.builds]
    return replace(program, files=files, builds=builds)


def _missing_module(driver: Outline, present: list[str]) -> str | None:
    """Return the file of a module that the driver imports and that is not `present`, or None.

    Of several, return the last, since libraries are imported first by custom.
    """
    names = [each.path[0] for each in driver.imports if each.path]
    files = [f"{name}.py" for name in names if name not in sys.stdlib_module_names]
    return next((each for each in reversed(files) if each not in present), None)


def _imported_by(outline: Outline) -> set[str]:
    strings = (each.text.strip("\"'") for each in outline.strings)  # for importlib.import_module
    return set(filter(str.isidentifier, [*(each.module for each in outline.imports), *strings]))
