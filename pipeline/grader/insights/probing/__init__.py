"""Looks for inputs on which an accepted program is wrong.

Every program is run on new inputs, for its share of the time. Those that fail are run again on the
few inputs that caught the most, which confirms each finding and shows which tests to suggest.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.preparation.answers import more_tests
from pipeline.grader.exercises.suggested import suggested_name
from pipeline.grader.insights.authors import author_fields
from pipeline.grader.insights.probing import majority
from pipeline.grader.insights.probing.contents import answer_path, input_as_given, input_path
from pipeline.grader.insights.probing.cover import greedy_cover
from pipeline.grader.insights.probing.imitating import casts_doubt
from pipeline.grader.insights.probing.inputs import has_generator
from pipeline.grader.insights.probing.new_tests import CannotProbe, new_tests, reference_of
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.judging.executors import Executor
from pipeline.grader.judging.insight_results import Probe, Reference, SuggestedTest
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.running.counterexamples import example_of
from pipeline.grader.sandbox.program import Program
from pipeline.messages.display import printable
from pipeline.reading.source import Source

_FOR_INPUTS, _FOR_RUNS = 0.25, 0.5  # shares of the time; shrinking and confirming take the rest
_MOST_SUGGESTED, _MOST_CONFIRMED = 5, 40
_LEAST_TO_CONFIRM = 5  # seconds, for one program


class Probed(NamedTuple):
    probe: Probe
    submissions: list[SubmissionResult]  # those that were given, with their counterexamples


class _Shortlist(NamedTuple):
    tests: list[PreparedTest]
    suspects: list[int]  # the indexes of the programs that failed


@dataclass(frozen=True)
class Prober:
    """Probes the accepted programs of one exercise."""

    exercise: Exercise
    executor: Executor

    def probe(self, submissions: list[SubmissionResult], programs: dict[int, Program]) -> Probed:
        """Probe the accepted `programs`, each given by its index in `submissions`."""
        name = self.exercise.name
        distinct = list({each.digest: each for each in programs.values()}.values())
        try:
            tests = new_tests(
                self.exercise, len(distinct), self._context, _FOR_INPUTS * self._budget
            )
        except CannotProbe as obstacle:
            return Probed(
                Probe(**author_fields(name, []), obstacle=printable(str(obstacle))), submissions
            )
        seconds = _FOR_RUNS * self._budget * min(1, self._context.workers / len(distinct))
        first = self._run(distinct, tests, seconds, is_shrunk=self._reference != "majority")
        shortlist, suspects = self._shortlist(tests, first)
        again = self._run([distinct[at] for at in suspects], shortlist, _LEAST_TO_CONFIRM + seconds)
        by_digest = {distinct[at].digest: each for at, each in zip(suspects, again, strict=True)}
        failures = {
            at: failed
            for at, program in programs.items()
            if program.digest in by_digest and (failed := _failed(by_digest[program.digest]))
        }
        probe = Probe(
            **author_fields(name, [submissions[at] for at in failures]),
            reference=self._reference,
            accepted=len(programs),
            inputs=len(tests),
            fewest_tried=min(
                (_count_tried(e) for e in first if "TLE" not in e.verdicts), default=len(tests)
            ),
            is_from_tests=self._is_from_tests,
            suggested=self._suggested(shortlist, failures),
        )
        shown = list(submissions)
        for at, failed in failures.items():
            smallest = next(each for each in shortlist if each.name in failed)
            result = failed[smallest.name].model_copy(update={"name": ""})
            example = example_of(self._input(smallest), self._answer(smallest), result)
            example.is_from_probe, example.is_from_tests = True, self._is_from_tests
            shown[at] = submissions[at].model_copy(update={"counterexample": example})
        return Probed(probe, shown)

    @property
    def _context(self) -> GradingContext:
        return self.executor.context

    @property
    def _budget(self) -> float:
        return self._context.probe_time

    @property
    def _reference(self) -> Reference:
        return reference_of(self.exercise)

    @property
    def _is_from_tests(self) -> bool:
        return not has_generator(self.exercise)

    def _run(
        self,
        programs: list[Program],
        tests: list[PreparedTest],
        seconds: float,
        is_shrunk: bool = False,
    ) -> list[Evaluation]:
        exercise, context = replace(self.exercise, tests=tests, ungraded_tests=[]), self._context
        shrink_time = min(context.shrink_time, seconds) if is_shrunk else 0
        jobs = [
            EvaluationJob(each, exercise, shrink_time, context.max_answer_size, seconds)
            for each in programs
        ]
        return self.executor.evaluate(jobs)

    def _shortlist(self, tests: list[PreparedTest], first: list[Evaluation]) -> _Shortlist:
        """Return the inputs worth another run, smallest first, and the failing programs."""
        if self._reference == "majority":
            exposed = dict(self._by_majority(tests, first))
        else:
            failed = list(map(_failed, first))
            exposed = {
                test: {at for at, own in enumerate(failed) if test.name in own}
                for index, test in enumerate(tests)
                if not (self._is_from_tests and casts_doubt([e.tests[index] for e in first]))
            }
        exposed = {test: exposed[test] for test in sorted(exposed, key=self._size_key)}
        suspects = sorted(set().union(*exposed.values()))
        examples = (first[at].counterexample for at in suspects)
        shrunk = dict.fromkeys(each.input.encode() for each in examples if each)
        smallest = (next(test for test in exposed if at in exposed[test]) for at in suspects)
        found = [*more_tests(self.exercise, shrunk, self._context), *smallest]
        chosen = {
            e.name: e for e in [*greedy_cover(exposed, len(suspects)), *found[:_MOST_CONFIRMED]]
        }
        return _Shortlist(sorted(chosen.values(), key=self._size_key), suspects)

    def _by_majority(
        self, tests: list[PreparedTest], first: list[Evaluation]
    ) -> Iterator[tuple[PreparedTest, set[int]]]:
        """Write the answer of each test that has a majority; yield it with its dissenters."""
        for index, test in enumerate(tests):
            runs, given = [each.tests[index] for each in first], Source(self._input(test))
            if agreement := majority.agreement(runs, given, self.exercise.comparison):
                answer_path(test, self._context).write_bytes(agreement.output)
                yield test, agreement.dissenters

    def _suggested(
        self, tests: list[PreparedTest], failures: dict[int, dict[str, TestResult]]
    ) -> list[SuggestedTest]:
        """Return the few tests that together expose the most students, if they are text."""
        each_failed = list(enumerate(failures.values()))
        exposed = {t: {at for at, failed in each_failed if t.name in failed} for t in tests}
        suggested = []
        for test in greedy_cover(exposed, _MOST_SUGGESTED):
            given, answer = input_as_given(test, self._context), self._answer(test)
            with suppress(UnicodeDecodeError):
                suggested.append(
                    SuggestedTest(
                        name=suggested_name(given, self._reference == "majority"),
                        input=given.decode(),
                        key=answer.decode(),
                        exposes=len(exposed[test]),
                        exposed=sorted(exposed[test]),
                        is_from_tests=self._is_from_tests,
                    )
                )
        return suggested

    def _input(self, test: PreparedTest) -> bytes:
        return input_path(test, self._context).read_bytes()

    def _answer(self, test: PreparedTest) -> bytes:
        return answer_path(test, self._context).read_bytes()

    def _size_key(self, test: PreparedTest) -> tuple[int, bytes]:
        given = self._input(test)
        return len(given), given


def _count_tried(evaluation: Evaluation) -> int:
    return len([each for each in evaluation.tests if each.verdict != "NO"])


def _failed(evaluation: Evaluation) -> dict[str, TestResult]:
    """Return the results of the tests that a program failed, by the test's name."""
    return {t.name: t for t in evaluation.tests if majority.has_run(t) and t.verdict != "AC"}
