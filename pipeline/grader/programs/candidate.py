"""A candidate: one of a student's programs that may be graded."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from pipeline.grader.sandbox.program import Program

_TEST_STEM = re.compile(r"(?i:teste?s?(?![a-z]).*|.*[-_]teste?s?)|.+Teste?s?")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A program, with the facts that help to decide whether it is the one to grade.

    Each file is given by the name under which it was handed in.
    """

    file: str  # the one with its entry point
    stem: str
    program: Program
    needed: frozenset[str]  # `file`, and all that it includes, imports or opens
    sources: Mapping[str, str]  # the needed files that are code, by their paths in the build
    spare: Mapping[str, str]  # sources that it may use without naming them, by the same paths
    data_left_out: tuple[str, ...]  # data files that it names, and that are too large
    can_start: bool
    is_helper: bool  # another program uses it
    is_guessed: bool  # only its content says that it is code
    is_header: bool  # its file is a header that nothing includes
    days_late: int = 0  # set when each program was handed in at a time of its own

    @property
    def nearby(self) -> frozenset[str]:
        """The files that it may use without naming them."""
        return frozenset(self.spare.values())

    def program_without(self, files: Collection[str]) -> Program:
        """Return its program, less those of its spare files that are among `files`."""
        program = self.program
        dropped = {path for path, file in self.spare.items() if file in files}
        builds = dict.fromkeys(tuple(p for p in e if p not in dropped) for e in program.builds)
        return replace(
            program,
            files={path: text for path, text in program.files.items() if path not in dropped},
            builds=list(map(list, builds)),
            spare=tuple(path for path in program.spare if path not in dropped),
        )

    @property
    def is_whole(self) -> bool:
        """Whether this is clearly a program in its own right."""
        return self.can_start and not self.is_helper and not self.is_guessed

    @property
    def is_extracted(self) -> bool:
        """Whether the code was taken out of a text file, a web page or a notebook."""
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
