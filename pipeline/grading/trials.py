"""One program to be run on one exercise's tests, and how that went."""

from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict

from pipeline.checking.options import Comparison
from pipeline.checking.verdicts import Verdict
from pipeline.exercises.suites import Test
from pipeline.grading.options import Options
from pipeline.grading.results import Counterexample, TestResult, outcome
from pipeline.messages.notes import Note
from pipeline.sandbox.program import Program


@dataclass(frozen=True, eq=False)
class Trial:
    """All that a worker needs, here or on a cluster."""

    program: Program
    problem: str | None
    tests: list[Test]
    comparison: Comparison
    is_strict: bool
    options: Options
    known: dict[str, TestResult] = field(default_factory=dict)  # by the test's digest


class Judged(BaseModel):
    model_config = ConfigDict(defer_build=True)

    tests: list[TestResult]
    note: Note | None = None  # what holds for every test
    compiler_output: str = ""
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


def all_fail(tests: list[Test], verdict: Verdict, reason: Note) -> Judged:
    return Judged(tests=[outcome(test.name, verdict, reason) for test in tests], note=reason)
