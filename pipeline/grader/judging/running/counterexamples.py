"""Finds an input that a program fails, small enough for a student to follow by hand."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pipeline.compare.verdicts import Verdict
from pipeline.errors import PipelineError
from pipeline.grader.exercises.exercise import PreparedTest, opened
from pipeline.grader.exercises.programs import output_of, started
from pipeline.grader.judging.run_results import Counterexample, TestResult
from pipeline.grader.judging.running.outputs import BYTES_SHOWN, LONGEST_SHOWN
from pipeline.grader.judging.running.runner import Runner
from pipeline.grader.sandbox.building import Executable
from pipeline.kit.problem import defines
from pipeline.kit.shrinking import shrink
from pipeline.kit.solving import solve
from pipeline.messages.display import shortened
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source


def counterexample(runner: Runner, results: list[TestResult]) -> Counterexample | None:
    """Return a small input that the program fails, or None if none is found in time.

    It never comes from a hidden test, nor happens to equal one.
    """
    job, exercise, problem = runner.job, runner.job.exercise, runner.validator.problem
    failures: list[Verdict] = ["WA", "PE", "RE"] if job.is_probe else ["WA"]
    wrong = [t for t, got in zip(exercise.tests, results, strict=True) if got.verdict in failures]
    if not wrong or not job.shrink_time or not (problem or exercise.ungraded_tests):
        return None
    deadline = time.monotonic() + job.shrink_time
    with started(exercise.programs.solution if problem else None, runner.folder) as solution:
        search = _Search(runner, failures, solution)
        starts = [test for test in wrong if not test.is_hidden]
        for test in sorted([*starts, *exercise.ungraded_tests], key=search.order_of):
            if search.fails_test(test) or time.monotonic() > deadline:
                break
        if search.smallest and problem and search.can_solve:
            shrink(problem, search.text, search.fails, deadline - time.monotonic())
        return search.smallest if len(search.text) <= LONGEST_SHOWN else None


def example_of(given: bytes, answer: bytes, result: TestResult) -> Counterexample:
    return Counterexample(
        input=_shown(given), expected=_shown(answer), got=_shown(result.output), result=result
    )


@dataclass
class _Search:
    """Tries inputs on a program, and keeps the last one that it failed."""

    runner: Runner
    failures: Collection[Verdict]
    solution: Executable | None
    text: bytes = b""  # the last input that failed
    smallest: Counterexample | None = None

    @property
    def can_solve(self) -> bool:
        problem = self.runner.validator.problem
        return self.solution is not None or bool(problem and defines(problem, "solve"))

    def order_of(self, test: PreparedTest) -> tuple[int, bytes]:
        """Return a sort key: the shorter input first, and then the one with the smaller start."""
        with opened(self.runner.folder, test) as (given, _):
            return given.size, given.read(0, 100)

    def fails_test(self, test: PreparedTest) -> bool:
        with opened(self.runner.folder, test) as (given, answers):
            return self._fails_on(given.read(0, given.size), answers)

    def fails(self, text: bytes) -> bool:
        with suppress(PipelineError, Rejected):
            return self._fails_on(text, [Source(self._answer_for(text))])
        return False

    def _fails_on(self, text: bytes, answers: list[Source]) -> bool:
        if self._hidden_inputs and text.split() in self._hidden_inputs:
            return False
        with suppress(PipelineError):
            result = self.runner.run_on("", Source(text), answers)
            if result.verdict in self.failures:
                self.text = text
                self.smallest = example_of(text, answers[0].read(0, BYTES_SHOWN), result)
                return True
        return False

    def _answer_for(self, text: bytes) -> bytes:
        exercise, problem = self.runner.job.exercise, self.runner.validator.problem
        if self.solution is None:
            assert problem
            return b"".join(solve(problem, Source(text), self.runner.job.max_answer_size)[0])
        limits = exercise.limits.for_run(self.solution.program.language)
        with output_of(self.solution, Source(text), limits) as answer:
            return answer.read(0, answer.size)

    @cached_property
    def _hidden_inputs(self) -> list[list[bytes]]:
        """The tokens of each hidden input that is small enough to be shown."""
        hidden = (test for test in self.runner.job.tests if test.is_hidden and test.digest)
        small = [test for test in hidden if self.runner.size_of(test) <= 2 * LONGEST_SHOWN]
        return [(self.runner.folder / test.input_file).read_bytes().split() for test in small]


def _shown(data: bytes) -> str:
    return shortened(data[:BYTES_SHOWN].decode(errors="replace"), LONGEST_SHOWN)
