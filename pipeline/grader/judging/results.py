"""The `Results` that every report is made from, and that `results.json` holds.

These models are stored and public, so their fields keep their names.
"""

from datetime import datetime
from functools import cached_property
from typing import Literal

from pipeline.compare.verdicts import SourceLine, Verdict
from pipeline.grader.judging.insight_results import (
    Decision,
    DoubtfulKey,
    Mistake,
    Probe,
    SimilarityCheck,
    SimilarPair,
)
from pipeline.grader.judging.run_results import (
    BrokenRule,
    Build,
    Counterexample,
    TestResult,
    WithNote,
    penalty_of,
)
from pipeline.grader.judging.scales import Scale, after_penalty
from pipeline.grader.judging.stored import Stored
from pipeline.grader.submissions.submission import OF_ANOTHER_EXERCISE
from pipeline.messages.notes import Note, Worded
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.names import common_start


class Remark(Stored):
    """A `Note`, with its message in English for those who read the JSON."""

    message: str
    note: Note  # the message, for translation

    @classmethod
    def of(cls, note: Note) -> "Remark":
        return cls(message=str(note), note=note)


class GroupResult(Stored):
    """What one group of tests, or subtask, earned."""

    name: Worded
    points: float
    earned: float
    is_all_or_nothing: bool = False
    remark: Worded | None = None  # why it earned what it did, where its tests do not show that


class Declared(Stored):
    """The result that an exercise declares for one of its own solutions."""

    word: str  # such as `wrong_answer`
    unmet: Worded | None = None  # how the result differs from that


class Points(Stored):
    """What a submission's tests earned, before any rule."""

    earned: float
    out_of: float

    @property
    def percent(self) -> float:
        return 100 * self.earned / self.out_of

    def score_under(self, broken_rules: list[BrokenRule]) -> float:
        """Return the unrounded score out of 100, less the penalties of these rules."""
        return after_penalty(self.percent, penalty_of(broken_rules))


class LineComment(SourceLine):
    comment: str


class Mend(Stored):
    """A run that the teacher made in review, of an edited copy or of another exercise's file."""

    file: str  # where the program starts
    score: float  # out of 100
    diff: str = ""  # from what was handed in


class Adjusted(Stored):
    """The teacher's grade or comments for one exercise or, with no `problem`, for the whole."""

    problem: str | None
    grade: float | None  # on the teacher's scale; null if there are only comments
    comment: str
    score: float | None = None  # `grade`, out of 100
    counts_lateness: bool = False
    lines: list[LineComment] = []
    mend: Mend | None = None

    @property
    def is_final(self) -> bool:
        """Whether it gives a grade from which nothing is taken for lateness."""
        return self.grade is not None and not self.counts_lateness

    def says_the_same_as(self, other: "Adjusted") -> bool:
        """Return whether both have one grade and comment, which is all that 1.1 recorded."""
        is_same_grade = self.problem == other.problem and self.grade == other.grade
        return is_same_grade and self.comment == other.comment


class AdjustedWork(Stored):
    """An adjustment, with the work that it was made on."""

    name: str
    student_id: str | None = None
    adjusted: Adjusted
    scale: Scale
    work: dict[str, str]  # a digest, by exercise


class UnusedFile(Stored):
    file: str
    why: Worded


class SubmissionResult(WithNote):
    """How one student did on one exercise."""

    name: str
    student_id: str | None = None  # tells apart two students with one name
    problem: str | None
    verdict: Verdict
    score: float | None  # null after a JE, and for review
    points: Points | None = None  # from which the score comes
    review: str | None = None  # why a teacher must look; `note` says the same
    file: str | None = None  # where the program that was graded starts
    work: str | None = None  # a digest of what was handed in for it; empty if nothing was
    choice: Remark | None = None  # why that was graded
    not_run: list[str] = []  # other programs for the exercise, whose names fit less well
    rivals: list[str] = []  # all the programs for it, where they may be several people's
    advice: list[Remark] = []  # on habits that cost no marks
    broken_rules: list[BrokenRule] = []  # whose penalties are already off the score
    compiler_output: str = ""
    build: Build | None = None
    sources: dict[str, str] = {}
    language: str | None = None
    late: bool = False
    upload_path: str | None = None  # where the platform expects this student's feedback
    group: str | None = None
    groups: list[GroupResult] = []  # of tests
    tests: list[TestResult]
    counterexample: Counterexample | None = None
    declared: Declared | None = None

    @property
    def is_as_it_should_be(self) -> bool:
        """Whether it is accepted or, if it is an exercise's own solution, does as declared."""
        if self.declared:
            return self.declared.unmet is None
        is_clean = not self.review and not penalty_of(self.broken_rules)
        return (self.verdict == "AC" and is_clean) or self.note == OF_ANOTHER_EXERCISE

    @property
    def was_tried(self) -> bool:
        """Whether it ran on any test. If not, it says nothing about which tests are hard."""
        return any(test.verdict == "AC" or test.is_own_failure for test in self.tests)

    @property
    def is_unjudged(self) -> bool:
        """Whether the judge failed on it."""
        return not self.tests or any(test.verdict == "JE" for test in self.tests)


class StudentResult(Stored):
    """One student's score and grade over all the exercises."""

    name: str
    student_id: str | None = None
    login: str | None = None  # a username or an e-mail address, where the download gives one
    score: float | None  # out of 100; null while any exercise has none
    grade: float | None  # on the teacher's scale, after lateness and adjustments
    computed_grade: float | None = None  # before lateness and adjustments
    final_score: float | None = None  # `grade`, out of 100
    days_late: int | None = None  # null where it is not known
    late_percent: float = 0  # that was taken off
    late_for: list[str] = []  # the late exercises, if others were on time
    too_late: list[str] = []  # dropped files that do not count, each with its time
    extension: datetime | None = None  # their own deadline
    adjustments: list[Adjusted] = []
    outdated: list[Adjusted] = []  # not applied, since they were made on earlier work
    kept_grade: str | None = None  # typed in the worksheet by a person, and left there
    unused: list[UnusedFile] = []  # all that they handed in, and that no result came from

    def adjustment_of(self, problem: str | None) -> Adjusted | None:
        return next((each for each in self.adjustments if each.problem == problem), None)


class Change(Stored):
    """A grade that differs from the one which the report folder held before."""

    name: str
    student_id: str | None = None
    before: float | None
    after: float | None
    why: Worded


class InvalidTest(Stored):
    name: str
    diagnostics: list[Diagnostic]


class FileStart(Stored):
    """The first part of a file."""

    text: str
    size: int  # of the file, in bytes
    is_whole: bool


class TestData(Stored):
    """What the reports show of a test's input and answer."""

    kind: Literal["input", "code", "unit"] = "input"  # for the last two, `input` is the test's code
    input: FileStart
    key: FileStart
    whole_input: str | None = None  # where `input` is only its start, and a student is to get it
    arguments: list[str] = []
    files: dict[str, FileStart] = {}  # that the program is given for this test


class ExerciseSummary(Stored):
    """What the results say about one exercise and its tests."""

    problem: str | None
    title: str | None = None
    names: list[str] = []  # all by which it may be called
    weight: float = 1
    digest: str | None = None  # of its tests and settings
    is_generated: bool
    compare: str
    input_file: str | None = None  # that programs read in place of the standard input
    output_file: str | None = None
    tests: list[Worded]  # the name of a generated one can be translated
    data: dict[str, TestData] = {}
    hidden: list[str] = []
    fault: Worded | None = None  # why no one could be judged
    invalid: list[InvalidTest] = []
    wrong_keys: list[TestResult] = []  # supplied answers that the reference disagrees with
    accepts_either_key: bool = False  # the reference is a solution.*, which may be the one at fault

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each test's name as it can be translated, by its name."""
        return {name: name for name in self.tests}

    @cached_property
    def shared_prefix(self) -> str:
        """The start that the names of all its unit tests share, such as `test_a.py::TestA::`."""
        holders = [each.partition("[")[0].split("::")[:-1] for each in self.tests]
        return "".join(f"{each}::" for each in common_start(holders))


class TimeAndMemory(Stored):
    """The limits that one language's programs ran under."""

    language: str
    problem: str | None = None  # where the exercises' limits differ
    cpu_seconds: float
    wall_seconds: float
    memory_mb: int


class Results(Stored):
    """All that one grading found: its exercises, students, submissions and insights."""

    format: Literal[1] = 1
    created_at: datetime
    is_audit: bool = False
    is_sandboxed: bool = True
    max_grade: float | None = None  # where a scale, lateness or adjustments were asked for
    scale: Scale = Scale()  # that the grades are on
    late: float = 0  # the percentage that each day of lateness costs
    compared_with: datetime | None = None  # when the grading was made that `changes` are from
    changes: list[Change] = []
    layouts: list[Worded] = []  # the platforms, or other ways, in which the class was laid out
    limits: list[TimeAndMemory] = []
    problems: list[ExerciseSummary]
    unpaired: list[str] = []
    skipped: list[Worded] = []  # files that were not used, each with the reason
    inferences: list[Remark] = []  # what the teacher did not say, and was worked out
    students: list[StudentResult] = []
    submissions: list[SubmissionResult]  # for each student in turn, one for each exercise
    mistakes: list[Mistake] = []  # the largest first
    doubtful_keys: list[DoubtfulKey] = []
    probes: list[Probe] = []
    decisions: list[Decision] = []  # on the tests that probes suggested
    pending_decisions: int = 0  # those of them that will change the grades at the next grading
    similar: list[SimilarPair] = []  # for each exercise, the most alike first
    similarity_checks: list[SimilarityCheck] = []

    @property
    def weights(self) -> dict[str | None, float]:
        """The weight of each exercise, by its name."""
        return {each.problem: each.weight for each in self.problems}


def submissions_for(results: Results, exercise: int) -> list[SubmissionResult]:
    """Return every student's submission for the exercise that has this index."""
    return results.submissions[exercise :: len(results.problems)]
