"""Writes the driver for tests that call a student's code: unit tests, and inputs that are code.

The tests go in the program's `harness` files, in which no habit is corrected. A test that does not
compile against the student's code is then replaced by one that says so.
"""

from pipeline.grader.programs.drivers.harness import TESTS
from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.harnesses import c, java, java_stubs, python
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline

_OVERLAYS = {"c": c.overlay, "cpp": c.overlay, "python": python.overlay, "java": java.overlay}
_STUBS = {"c": c.with_stubs, "cpp": c.with_stubs, "java": java_stubs.with_stubs}
CODE_LANGUAGES = tuple(_OVERLAYS)


def harnessed(program: Program, given: TeacherSources) -> Program:
    """Return the program with the tests of `given.harness`, and the teacher's libraries."""
    return _OVERLAYS[program.language.name](program, given)


def with_stubs(program: Program, compiler_output: str) -> Program | None:
    """Return the program with stubs for the tests that did not compile; None if there are none."""
    stub = _STUBS.get(program.language.name)
    stubbed = stub(program, compiler_output) if stub and program.harness else None
    return None if stubbed == program else stubbed


def test_outline(program: Program, file: str) -> Outline | None:
    """Return the outline of a program's file of unit tests, by the runner's name for it."""
    content = program.harness.get(f"{TESTS}/{file}") or program.harness.get(file)
    return program.language.outline_of(content.decode(errors="replace")) if content else None
