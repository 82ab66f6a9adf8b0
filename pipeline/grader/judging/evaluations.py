"""An `EvaluationJob` asks for one program to be run on one exercise; an `Evaluation` answers it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pipeline.compare.verdicts import FailureKind, Verdict
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.judging.run_results import (
    BrokenRule,
    Build,
    Counterexample,
    TestResult,
    outcome,
)
from pipeline.grader.judging.stored import Stored
from pipeline.grader.programs.build_config import BuildConfig
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note


@dataclass(frozen=True, eq=False)
class EvaluationJob:
    """One program to be run on one exercise's tests."""

    program: Program
    exercise: Exercise
    shrink_time: float  # seconds in which to look for a counterexample
    max_answer_size: int
    probe_seconds: float | None = None  # for a probe: after this long, the other tests get `NO`
    known: dict[str, TestResult] = field(default_factory=dict)  # cached, by the test's digest

    @classmethod
    def of(cls, program: Program, exercise: Exercise, context: GradingContext) -> "EvaluationJob":
        return cls(program, exercise, context.shrink_time, context.max_answer_size)

    @property
    def tests(self) -> Sequence[PreparedTest]:
        return self.exercise.tests

    @property
    def build_config(self) -> BuildConfig:
        return self.exercise.programs.build_config

    @property
    def is_sandboxed(self) -> bool:
        return self.build_config.is_sandboxed

    @property
    def is_probe(self) -> bool:
        return self.probe_seconds is not None


class Evaluation(Stored):
    """How one program, or one set of answer files, did on an exercise's tests."""

    tests: list[TestResult]
    note: Note | None = None  # what holds for every test
    compiler_output: str = ""
    build: Build | None = None
    counterexample: Counterexample | None = None
    advice: list[Note] = []
    doubt: Note | None = None  # why a failure may not be the student's fault
    broken_rules: list[BrokenRule] = []
    doubt_of_rules: Note | None = None  # why only a person can tell whether it keeps a rule
    took_spare_files: bool = False  # it may have used files that it does not name

    @property
    def verdicts(self) -> set[Verdict]:
        return {test.verdict for test in self.tests}

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == {"AC"}

    @property
    def fingerprint(self) -> str:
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
