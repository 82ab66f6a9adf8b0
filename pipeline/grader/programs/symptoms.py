"""The evidence of why a program failed, from which `habits/` and `lacks/` choose a correction."""

from typing import NamedTuple

from pipeline.grader.sandbox.program import Program


class Symptoms(NamedTuple):
    """The compiler's messages and the failed runs' stderr, for one version of a program.

    The stderr may hold a hidden test's input, so nothing that a student reads quotes it.
    """

    compiler_output: str
    stderr: str
    is_built: bool
    has_bad_status: bool = False  # a run failed by its exit status alone
    is_silent: bool = False  # no run printed anything
    has_decimal_commas: bool = False  # in the tests

    @property
    def errors(self) -> str:
        """The messages of the step that failed: the build, or else the runs."""
        return self.stderr if self.is_built else self.compiler_output


class FailedProgram(NamedTuple):
    """One version of a program, and how it failed."""

    program: Program
    symptoms: Symptoms
