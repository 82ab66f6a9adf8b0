"""Adds the sources in the teacher's `files/` to a student's program.

A driver is a source of the teacher's that calls the student's code. If there is one, it becomes the
program's entry point.
"""

from pipeline.grader.programs.drivers import c, java, javascript, pascal, python
from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.sandbox.program import Program

_BY_LANGUAGE = {
    "c": c.overlay,
    "cpp": c.overlay,
    "python": python.overlay,
    "java": java.overlay,
    "javascript": javascript.overlay,
    "pascal": pascal.overlay,
}


def overlaid(program: Program, given: TeacherSources) -> Program:
    """Return the program with the teacher's sources added.

    In a language with no module here it is unchanged, and the files only lie beside it, like data.
    """
    overlay = _BY_LANGUAGE.get(program.language.name)
    return overlay(program, given) if overlay and given.sources else program
