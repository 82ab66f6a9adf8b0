"""Runs a built program's unit tests, and gives each its own verdict.

The tests share one process, as they do at home. If that ends in the middle of a test, the test
fails, and a new process takes up the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pipeline.compare.verdicts import FailureKind, Mismatch
from pipeline.grader.checking.runs import LEFT_EARLY, failure_of, fair_run, over_cpu_limit
from pipeline.grader.checking.unit_events import Event, EventWithOutput, RunnerRequest
from pipeline.grader.exercises.exercise import PreparedTest
from pipeline.grader.exercises.limits import with_room_for_runner
from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.grader.judging.run_results import TestResult, outcome
from pipeline.grader.judging.running.assertions import unit_test_result
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.sandbox import Run, RunLimits
from pipeline.messages.notes import note

_NOT_FOUND = Mismatch("RE", note("test-not-run", "with this code, the runner finds no such test"))


@dataclass(frozen=True)
class UnitRunner:
    """Runs one built program on the unit tests of its job."""

    job: EvaluationJob
    built: Executable

    def results(self) -> list[TestResult]:
        """Return the result of each test. They are all run, since one may prepare for the next."""
        done = {each.name: each for each in self._results_of(list(self.job.tests))}
        return [done[test.name] for test in self.job.tests]

    @property
    def _limits(self) -> RunLimits:
        return self.job.exercise.limits.for_run(self.built.program.language)

    def _results_of(self, waiting: list[PreparedTest]) -> Iterator[TestResult]:
        while waiting:
            settled = self._one_process(waiting)
            if not settled:  # it ended before any test began, which may be the fault of one file
                for _, tests in groupby(waiting, key=_file_of):
                    yield from self._results_of(list(tests))
                return
            yield from settled
            names = {each.name for each in settled}
            waiting = [test for test in waiting if test.name not in names]

    def _one_process(self, tests: Sequence[PreparedTest]) -> list[TestResult]:
        """Run tests in one process, and return the results that are sure when it ends.

        The list is empty if it ends before any test begins, and they are of several files.
        """
        names = {test.setup.unit_key: test.name for test in tests}
        request, limits = RunnerRequest("run", list(names)), with_room_for_runner(self._limits)
        with fair_run(self.built, request.stdin, limits, Call()) as run:
            heard = request.events_in(run.output)
            failure = self._failure_of(run, limits)
        starts = {each.event.key: each.event for each in heard if each.event.event == "start"}
        results = [
            self._ended(names.pop(each.event.key), each, starts.get(each.event.key), run)
            for each in heard
            if each.event.event == "end" and each.event.key in names
        ]
        if interrupted := next((key for key in names if key in starts), None):
            if results and not self._fails_alone(failure, run, starts[interrupted]):
                return results  # the next process starts with this test
            return [*results, _failed(names[interrupted], failure)]
        if any(each.event.event == "done" for each in heard):
            return [*results, *(_failed(name, _NOT_FOUND) for name in names.values())]
        if results or len(set(map(_file_of, tests))) > 1:
            return results
        return [_failed(name, failure) for name in names.values()]  # loading their file ended it

    def _ended(self, name: str, end: EventWithOutput, start: Event | None, run: Run) -> TestResult:
        result = unit_test_result(name, end, self.job, self.built.program)
        if start and start.seconds is not None and end.event.seconds is not None:
            seconds = max(0, end.event.seconds - start.seconds)
            if seconds > self._limits.cpu_seconds:
                result = _failed(name, over_cpu_limit(self._limits))
            result.cpu_ms, result.memory_kb = round(1000 * seconds), run.memory_kb
        return result

    def _failure_of(self, run: Run, limits: RunLimits) -> Mismatch:
        """Return why a process ended before its last test did, in terms of one test's limits."""
        language = self.built.program.language
        failure = failure_of(run, limits, language)
        if failure is None or failure.failure_kind is FailureKind.EXIT_STATUS:
            return LEFT_EARLY
        is_over_a_limit = failure.verdict in ("TLE", "MLE")
        cpu_seconds = run.cpu_seconds if failure.failure_kind is FailureKind.CPU_LIMIT else 0
        own = failure_of(replace(run, cpu_seconds=cpu_seconds), self._limits, language)
        return own if is_over_a_limit and own and own.verdict == failure.verdict else failure

    def _fails_alone(self, failure: Mismatch, run: Run, start: Event) -> bool:
        """Return whether a test would fail the same if earlier tests had not used up the limits."""
        if failure.failure_kind is FailureKind.CPU_LIMIT:
            return run.cpu_seconds - (start.seconds or 0) > self._limits.cpu_seconds
        return failure.verdict == "RE" and not run.stopped_for


def _file_of(test: PreparedTest) -> str:
    return test.setup.unit_key.partition("::")[0]


def _failed(name: str, failure: Mismatch) -> TestResult:
    """Return a result with no stderr, since the runner's may quote other tests."""
    return outcome(name, failure.verdict, failure.note, failure_kind=failure.failure_kind)
