"""A candidate: one of a student's programs that may be graded."""

import re
from dataclasses import dataclass

from pipeline.grader.sandbox.program import Program

_TEST_STEM = re.compile(r"(?i:teste?s?(?![a-z]).*|.*[-_]teste?s?)|.+Teste?s?")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A program, with the facts that help to decide whether it is the one to grade.

    Each file is given by the name under which it was handed in.
    """

    file: str  # where it starts
    stem: str
    program: Program
    needed: frozenset[str]  # the files that it names, directly or not, and its own
    nearby: frozenset[str]  # those that it may use without naming them
    can_start: bool
    is_helper: bool  # another program uses it
    is_guessed: bool  # only its content says that it is code
    is_header: bool
    days_late: int = 0  # set when each program was handed in at a time of its own

    @property
    def is_whole(self) -> bool:
        """Return whether this is clearly a program in its own right."""
        return self.can_start and not self.is_helper and not self.is_guessed

    @property
    def is_extracted(self) -> bool:
        """Return whether the code was taken out of a text file, a web page or a notebook."""
        return self.is_guessed or self.file.lower().endswith(".ipynb")

    @property
    def is_test(self) -> bool:
        return is_test(self.stem)

    @property
    def is_main(self) -> bool:
        return self.stem.lower() in ("main", "__main__")


def is_test(stem: str) -> bool:
    """Return whether a file's stem suggests the student's own test: `teste1`, `CalcTest`."""
    return bool(_TEST_STEM.fullmatch(stem))
