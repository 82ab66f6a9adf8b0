"""Lays the teacher's `files/` over a program. A driver among them becomes its entry."""

from pipeline.grader.programs.drivers import c, java, pascal, python
from pipeline.grader.programs.drivers.given import Given
from pipeline.grader.sandbox.program import Program

_BY_LANGUAGE = {
    "c": c.overlay,
    "cpp": c.overlay,
    "python": python.overlay,
    "java": java.overlay,
    "pascal": pascal.overlay,
}


def overlaid(program: Program, given: Given) -> Program:
    """In other languages the files are only beside the program, as data is."""
    overlay = _BY_LANGUAGE.get(program.language.name)
    return overlay(program, given) if overlay and given.sources else program
