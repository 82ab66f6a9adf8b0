"""Adds the teacher's driver to a Pascal program, which must be a unit that the driver uses."""

from dataclasses import replace

from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.layout import safe_name
from pipeline.grader.sandbox.program import Program


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the driver's program, with the student's unit in a file named after the unit.

    The compiler finds a unit only in a file of that name.
    """
    driver = given.driver_in(program.language)
    unit = program.language.outline_of(program.files[program.main]).package
    if driver is None or not unit:
        return program
    name = safe_name(f"{unit}.pas")
    teachers = given.texts_in(program.language)
    files = {name: program.files[program.main]} | teachers
    return replace(program, files=files, builds=[list(files)], main=driver.path, asked_for_as=name)
