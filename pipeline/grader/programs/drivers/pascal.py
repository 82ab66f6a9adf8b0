"""The teacher's files in Pascal, where a driver uses the student's unit."""

import re
from dataclasses import replace

from pipeline.grader.programs.drivers.given import Given
from pipeline.grader.sandbox.program import Program

_UNIT = re.compile(r"(?i)\s*unit\s+(\w{1,100})\s*;")


def overlay(program: Program, given: Given) -> Program:
    """The compiler finds a unit only in the file of its name."""
    driver = given.driver_in(program.language)
    unit = _UNIT.match(program.language.code_of(program.files[program.main]))
    if driver is None or unit is None:
        return program
    name = f"{unit[1].lower()}.pas"
    theirs = {each.path: each.text for each in given.in_language(program.language)}
    files = {name: program.files[program.main]} | theirs
    return replace(program, files=files, builds=[list(files)], main=driver.path, asked_for_as=name)
