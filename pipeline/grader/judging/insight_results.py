"""The part of `Results` that `insights/` fills in. It is for the teacher, and changes no grade."""

from typing import Literal

from pipeline.grader.judging.stored import Stored
from pipeline.messages.notes import Worded

Reference = Literal["solver", "solution", "checker", "majority"]
TraitKind = Literal["comment", "spacing", "name", "string"]


class OfStudents(Stored):
    """A finding about some students on one exercise."""

    problem: str | None
    names: list[str]
    student_ids: list[str | None]  # one for each name


class Mistake(OfStudents):
    """Students whose programs fail the same tests in the same way, or have one compiler error."""

    tests: list[str]
    example: str  # the test to show in class
    compiler_error: str | None = None


class DoubtfulKey(OfStudents):
    """A test's answer that is in doubt, since most of the class agrees on another output."""

    test: str
    out_of: int  # students whose work reached the tests


class Passage(Stored):
    """Some lines that a program shares with another."""

    file: str
    first_line: int
    last_line: int


class SharedTrait(Stored):
    """A comment, an oddly spaced line, a name or a string that two programs have, and few more."""

    kind: TraitKind
    text: str  # as the first of the two has it
    others: int  # how many other programs have it


class EarlierProgram(Stored):
    """A program of an earlier year, or a known solution. It is compared, and not graded."""

    name: str  # where it was found
    language: str
    sources: dict[str, str]


class SimilarPair(OfStudents):
    """Two programs that are alike. With `earlier`, the second name is that program's."""

    similarity: float  # from 0 to 1
    passages: list[list[Passage]]  # what is shared, in each one's sources
    traits: list[SharedTrait] = []
    is_identical: bool = False
    earlier: EarlierProgram | None = None


class SimilarityCheck(OfStudents):
    """How many programs were compared. `names` are those with too little of their own to tell."""

    compared: int
    earlier: int | None = None  # how many earlier programs, if any were given


class SuggestedTest(Stored):
    """An input that a probe found, on which some accepted programs fail."""

    name: str  # of its two files
    input: str
    key: str
    exposes: int  # how many students' accepted programs fail it
    exposed: list[int] = []  # those students, by their indexes in the probe's `names`
    is_from_tests: bool = False  # its input was made from the tests, and not by a generator


class Decision(Stored):
    """The teacher's decision to accept or dismiss a suggested test."""

    problem: str | None
    test: SuggestedTest
    outcome: Literal["accepted", "dismissed"]
    group: str = ""  # that an accepted one joins, if the exercise has groups


class Probe(OfStudents):
    """What a probe found. `names` are those whose accepted programs fail on some other input."""

    obstacle: Worded | None = None  # why nothing was probed, and what to add
    reference: Reference | None = None
    accepted: int = 0  # students
    inputs: int = 0
    fewest_tried: int = 0  # of those, by any one program
    is_from_tests: bool = False  # there was no generator, so the inputs were made from the tests
    suggested: list[SuggestedTest] = []
    dismissed: int = 0  # suggested tests that are left out, with those whom only they exposed
