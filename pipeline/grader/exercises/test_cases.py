"""Tests as a format's loader finds them."""

from typing import NamedTuple

from pipeline.grader.checking.setups import PLAIN, Setup


class TestCase(NamedTuple):
    """A test as the teacher gave it."""

    name: str
    id: str  # what an answer file's name is compared with
    file: str  # the input's name in the test set
    input: str  # on disk
    answer: str | None  # on disk
    setup: Setup = PLAIN
    is_generated: bool = False


class Loaded(NamedTuple):
    """The test cases that pairing files by name found, and the files that were left over."""

    test_cases: list[TestCase]
    unpaired: list[str]  # the names of files that lack a partner
