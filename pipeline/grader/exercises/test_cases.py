"""Tests as a format's loader finds them."""

from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.grader.checking.setups import PLAIN, Setup
from pipeline.messages.display import printable


class Extras(NamedTuple):
    """What lies beside a test's input: `1.args`, `1.files/` and `1.written/`."""

    arguments: str | None = None  # a path on disk
    files: Tree = Tree()
    written: Tree = Tree()


class TestCase(NamedTuple):
    """A test as the teacher gave it."""

    name: str
    id: str  # what an answer file's name is compared with
    file: str  # the input's name in the test set
    input: str  # a path on disk
    answer: str | None  # a path on disk
    setup: Setup = PLAIN
    is_generated: bool = False
    is_unit: bool = False  # `input` is a file of unit tests; once they are listed, one test's code
    extras: Extras = Extras()  # preparing puts them in its `setup`

    @property
    def shown_name(self) -> str:
        """The name by which groups, hidden tests and results refer to it."""
        return printable(self.name)

    @property
    def is_answered(self) -> bool:
        """Whether the teacher said what is right, so that no solution is needed."""
        return bool(self.answer or self.is_unit or self.extras.written.files)


class PairedTests(NamedTuple):
    """The test cases that pairing files by name found, and the files that were left over."""

    test_cases: list[TestCase]
    unpaired: list[str]  # the names of files that lack a partner
