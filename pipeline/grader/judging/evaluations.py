"""One program to be run on one exercise's tests, and how that went."""

from dataclasses import dataclass, field

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Verdict
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.suites import PreparedTest, Suite
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.results import Build, Counterexample, TestResult, outcome
from pipeline.grader.judging.stored import Stored
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note


@dataclass(frozen=True, eq=False)
class Conditions:
    """What a worker needs to know of an exercise, here or on a cluster."""

    problem: str | None
    tests: list[PreparedTest]
    spares: list[PreparedTest]
    comparison: Comparison
    terms: Limits
    equipment: Programs
    is_strict: bool
    memory_errors: str
    shrink_time: float
    max_answer_size: int
    probe_seconds: float | None = None  # after which a probe's tests are left as `NO`

    @property
    def is_sandboxed(self) -> bool:
        return self.equipment.build_config.is_sandboxed


def conditions_of(suite: Suite, options: Options) -> Conditions:
    exercise = suite.exercise
    return Conditions(
        problem=exercise.problem.name if exercise.problem else None,
        tests=suite.tests,
        spares=suite.spares,
        comparison=suite.comparison,
        terms=suite.terms,
        equipment=exercise.equipment,
        is_strict=exercise.rules.strict,
        memory_errors=exercise.rules.memory_errors,
        shrink_time=options.shrink_time,
        max_answer_size=options.max_answer_size,
    )


@dataclass(frozen=True, eq=False)
class EvaluationJob:
    program: Program
    conditions: Conditions
    known: dict[str, TestResult] = field(default_factory=dict)  # by the test's digest

    @property
    def tests(self) -> list[PreparedTest]:
        return self.conditions.tests


class Evaluation(Stored):
    tests: list[TestResult]
    note: Note | None = None  # what holds for every test
    compiler_output: str = ""
    build: Build | None = None
    counterexample: Counterexample | None = None
    advice: list[Note] = []
    doubt: Note | None = None  # why its failure may be this machine's

    @property
    def verdicts(self) -> set[Verdict]:
        return {test.verdict for test in self.tests}

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == {"AC"}

    @property
    def gave_any_answer(self) -> bool:
        """Whether it ever ran to its end and printed something."""
        ended = [test for test in self.tests if test.verdict not in ("CE", "RE")]
        return any(not test.note or test.note.id != "output-empty" for test in ended)


def all_fail(tests: list[PreparedTest], verdict: Verdict, reason: Note) -> Evaluation:
    return Evaluation(tests=[outcome(test.name, verdict, reason) for test in tests], note=reason)
