"""What building and running one program gives: the part of `Results` that the cache also holds.

These models are stored and public, so their fields keep their names.
"""

from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from pipeline.compare.verdicts import Excerpt, FailureKind, SourceLine, Verdict
from pipeline.grader.judging.stored import Stored
from pipeline.messages.notes import Note, Worded, note


class Crash(NamedTuple):
    """A kind of crash. It is equal for crashes that differ only in their values."""

    signal: object
    exception: str


class WithNote(Stored):
    """A model with a message, which is kept both in English and in a form to translate."""

    message: str = ""
    note: Note | None = None  # the message, for translation

    @model_validator(mode="after")
    def _with_note_filled(self) -> Self:
        """Copy the message into a note that has no text, as version 1.0 stored it."""
        if self.note and not self.note.text:
            self.note = self.note.model_copy(update={"text": self.message})
        return self


class Assertion(Stored):
    """What a failed unit test checked. Values are as the test's language shows them."""

    call: str = ""  # of the student's code
    expected: Worded | None = None
    actual: str | None = None
    message: str = ""  # the teacher's; or the runner's, where the values do not tell enough


CauseKind = Literal["no-ampersand", "integer-division", "overflow", "slow", "endless", "unfinished"]


class Cause(Stored):
    """Why a test probably failed, where the run and the source give evidence of that."""

    kind: CauseKind
    place: SourceLine | None = None
    seconds: float | None = None  # of CPU: what a slow run took, or after which it was stopped


class TestResult(WithNote):
    """The verdict of one test, with the evidence for it."""

    name: str
    verdict: Verdict
    failure_kind: FailureKind | None = None
    cpu_ms: int | None = None
    memory_kb: int | None = None
    expected: Excerpt | None = None
    got: Excerpt | None = None  # null for an accepted output that is the answer, byte for byte
    file: str | None = None  # the written file that those two are from; null for the output
    assertion: Assertion | None = None
    stderr: str = ""
    crashed_at: SourceLine | None = None
    memory_error: Worded | None = None  # what the sanitizers found in a test that failed anyway
    cause: Cause | None = None
    relaxed_accepts: bool = False  # it failed, but would pass under `--compare relaxed`
    hidden: bool = False
    credit: float | None = None  # the share of its points that a checker gave
    hint: str | None = None  # the teacher's words for whoever fails it
    output_digest: str | None = None  # the same for failed outputs that say the same; none if blank
    output: bytes = Field(default=b"", exclude=True, repr=False)  # its start, for a counterexample

    @property
    def is_own_failure(self) -> bool:
        """Whether this test failed by itself, and not with a program that never reached it."""
        is_unbuilt_alone = self.verdict == "CE" and bool(self.stderr)
        return is_unbuilt_alone or self.verdict not in ("AC", "NO", "CE", "JE")

    @property
    def kind_of_crash(self) -> Crash:
        values = self.note.values if self.note else {}
        return Crash(values.get("signal"), str(values.get("exception", "")).partition(":")[0])


class Counterexample(Stored):
    """A small input on which a program fails."""

    input: str
    expected: str
    got: str
    result: TestResult | None = None  # it holds the difference, even where the outputs are cut
    is_from_probe: bool = False  # the program was accepted, and its student is not told
    is_from_tests: bool = False  # the probe made its input from the tests, so it may be invalid


class CompilerWarning(SourceLine):
    message: str


class Build(Stored):
    """How a program was built, and how its student can build it again."""

    command: str  # that the judge ran
    by_hand: list[str]  # commands for a student; the last runs the program
    file: str | None = None  # the name of the student's file in those commands
    driver: str | None = None  # the teacher's driver, which those commands need
    given: dict[str, str | None] = {}  # the teacher's sources, by name; null if one is withheld
    warnings: list[CompilerWarning] = []  # those that usually mean a bug
    version: str | None = None  # of the compiler or the interpreter, with its name


class BrokenRule(Stored):
    """A rule of the exercise that the program does not keep."""

    message: Worded  # the teacher's, or else `demand`
    demand: Worded  # the part of the rule that was broken
    file: str
    line: int | None = None  # null where something required is missing
    penalty: float  # percent of the score


def outcome(name: str, verdict: Verdict, note: Note | None = None, **details: Any) -> TestResult:
    """Return a test's result, with the note as its message."""
    return TestResult(name=name, verdict=verdict, note=note, message=str(note or ""), **details)


def penalty_of(broken_rules: list[BrokenRule]) -> float:
    """Return the percentage of a score that these rules take off together."""
    return min(100, sum(each.penalty for each in broken_rules))


def judge_error(reason: str) -> Note:
    return note("judge-error", "the judge failed: {reason}", reason=reason)


def verdict_of(verdicts: list[Verdict]) -> Verdict:
    """Return the first verdict that is not `AC`, or else `AC`."""
    return next((verdict for verdict in verdicts if verdict != "AC"), "AC")
