"""What a class reveals, as the results hold it. It is for the teacher, and changes no grade."""

from typing import Literal

from pipeline.grader.judging.stored import Stored
from pipeline.messages.notes import Worded

Reference = Literal["solver", "solution", "checker", "majority"]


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
    file: str
    first_line: int
    last_line: int


class SimilarPair(OfStudents):
    similarity: float  # from 0 to 1
    passages: list[list[Passage]]  # what is shared, in each one's sources


class SimilarityCheck(OfStudents):
    """How many programs were compared. `names` are those with too little of their own to tell."""

    compared: int


class SuggestedTest(Stored):
    name: str  # of its two files
    input: str
    key: str
    exposes: int  # how many students' accepted programs fail it


class Probe(OfStudents):
    """What a probe found. `names` are those whose accepted programs fail on some other input."""

    obstacle: Worded | None = None  # why nothing was probed, and what to add
    reference: Reference | None = None
    accepted: int = 0  # students
    inputs: int = 0
    fewest_tried: int = 0  # of those, by any one program
    suggested: list[SuggestedTest] = []
