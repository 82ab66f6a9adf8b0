"""One program to be run on one exercise's tests, and how that went."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pipeline.compare.verdicts import FailureKind, Verdict
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.judging.results import BrokenRule, Build, Counterexample, TestResult, outcome
from pipeline.grader.judging.stored import Stored
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note


@dataclass(frozen=True, eq=False)
class EvaluationJob:
    """One program to be run on one exercise's tests."""

    program: Program
    exercise: Exercise
    shrink_time: float  # seconds in which to look for a counterexample
    max_answer_size: int
    probe_seconds: float | None = None  # after which a probe's tests are left as `NO`
    known: dict[str, TestResult] = field(default_factory=dict)  # by the test's digest

    @classmethod
    def of(cls, program: Program, exercise: Exercise, context: GradingContext) -> "EvaluationJob":
        return cls(program, exercise, context.shrink_time, context.max_answer_size)

    @property
    def tests(self) -> Sequence[PreparedTest]:
        return self.exercise.tests

    @property
    def is_sandboxed(self) -> bool:
        return self.exercise.programs.build_config.is_sandboxed


class Evaluation(Stored):
    """How one program, or one set of answer files, did on an exercise's tests."""

    tests: list[TestResult]
    note: Note | None = None  # what holds for every test
    compiler_output: str = ""
    build: Build | None = None
    counterexample: Counterexample | None = None
    advice: list[Note] = []
    doubt: Note | None = None  # why its result may not be the student's doing
    broken_rules: list[BrokenRule] = []
    doubt_of_rules: Note | None = None  # why only a person can tell whether it keeps one
    took_spare_files: bool = False  # it may have used files that it does not name

    @property
    def verdicts(self) -> set[Verdict]:
        return {test.verdict for test in self.tests}

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == {"AC"}

    @property
    def outcome(self) -> str:
        """A digest that is equal for programs that pass the same tests and fail the rest alike."""
        return digest_of_values([(test.verdict, test.output_digest) for test in self.tests])

    @property
    def gave_any_answer(self) -> bool:
        """Whether it ever ran to its end and printed something."""
        ended = [test for test in self.tests if test.verdict not in ("CE", "RE")]
        return any(test.failure_kind is not FailureKind.EMPTY_OUTPUT for test in ended)


def all_fail(tests: Sequence[PreparedTest], verdict: Verdict, reason: Note) -> Evaluation:
    """Return an evaluation in which every test has this verdict, for this reason."""
    return Evaluation(tests=[outcome(test.name, verdict, reason) for test in tests], note=reason)
