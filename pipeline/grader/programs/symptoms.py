"""What a program's failure shows of its cause."""

from typing import NamedTuple

from pipeline.grader.sandbox.program import Program


class Symptoms(NamedTuple):
    """What the compiler and the runs said of one form of a program.

    The runs' words may hold a hidden test's input, so nothing that a student reads quotes them.
    """

    compiler_said: str
    runs_said: str
    is_built: bool
    has_bad_status: bool = False  # a run failed by its exit status alone
    is_silent: bool = False  # no run printed anything
    has_decimal_commas: bool = False  # in the tests

    @property
    def said(self) -> str:
        """The words of the step that failed."""
        return self.runs_said if self.is_built else self.compiler_said


class Trial(NamedTuple):
    """One form of a program, and how it failed."""

    program: Program
    symptoms: Symptoms
