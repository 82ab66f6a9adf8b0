"""Looks for inputs on which an accepted program is wrong.

Every program is run on new inputs, for its share of the time. Those that fail are run again on the
few inputs that did best, which confirms each finding and shows which tests to suggest.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.exercises.preparing import more_tests
from pipeline.exercises.suites import INPUT, KEY, Suite, Test
from pipeline.grading.counterexamples import example_of
from pipeline.grading.evidence import sources_of
from pipeline.grading.judging import Observer, judged_afresh
from pipeline.grading.plan import Plan, TrialId
from pipeline.grading.results import SubmissionResult, TestResult
from pipeline.grading.revealed import Probe, Reference, SuggestedTest
from pipeline.grading.trials import Judged, Trial, conditions_of
from pipeline.grading.workspace import Workspace
from pipeline.insights.authors import named
from pipeline.insights.probing import majority
from pipeline.insights.probing.cover import cover
from pipeline.insights.probing.inputs import can_make_inputs, new_inputs
from pipeline.kit.problem import defines
from pipeline.messages.display import printable
from pipeline.messages.text import Text
from pipeline.reading.source import Source
from pipeline.sandbox.program import Program

_FOR_INPUTS, _FOR_RUNS = 0.25, 0.5  # shares of the time; shrinking and confirming take the rest
_MOST_SUGGESTED, _MOST_CONFIRMED = 5, 40
_LEAST_TO_CONFIRM = 5  # seconds, for one program


class Probed(NamedTuple):
    probe: Probe
    submissions: list[SubmissionResult]  # those that were given, with their counterexamples


class _Candidates(NamedTuple):
    tests: list[Test]
    suspects: list[int]  # by their places among the programs


class _Contents(NamedTuple):
    input: bytes
    key: bytes


class _Obstacle(PipelineError):
    """Why an exercise cannot be probed."""


@dataclass(frozen=True)
class Prober:
    suite: Suite
    plan: Plan
    space: Workspace
    observer: Observer

    def probe(self, submissions: list[SubmissionResult]) -> Probed:
        name, programs = self.suite.exercise.name, self._accepted(submissions)
        distinct = list({each.digest: each for each in programs.values()}.values())
        try:
            tests = self._new_tests(len(distinct))
        except _Obstacle as obstacle:
            return Probed(Probe(**named(name, []), obstacle=printable(str(obstacle))), submissions)
        seconds = _FOR_RUNS * self._budget * min(1, self.space.options.workers / len(distinct))
        first = self._run(distinct, tests, seconds, is_shrunk=self._reference != "majority")
        candidates, suspects = self._candidates(tests, first)
        again = self._run(
            [distinct[at] for at in suspects], candidates, _LEAST_TO_CONFIRM + seconds
        )
        by_digest = {distinct[at].digest: each for at, each in zip(suspects, again, strict=True)}
        failures = {
            at: failed
            for at, program in programs.items()
            if program.digest in by_digest and (failed := _failed(by_digest[program.digest]))
        }
        probe = Probe(
            **named(name, [submissions[at] for at in failures]),
            reference=self._reference,
            accepted=len(programs),
            inputs=len(tests),
            fewest_tried=min(len([t for t in e.tests if t.verdict != "NO"]) for e in first),
            suggested=self._suggested(candidates, failures),
        )
        shown = list(submissions)
        for at, failed in failures.items():
            smallest = next(each for each in candidates if each.name in failed)
            result = failed[smallest.name].model_copy(update={"name": ""})
            example = example_of(*self._contents(smallest), result)
            example.is_from_probe = True
            shown[at] = submissions[at].model_copy(update={"counterexample": example})
        return Probed(probe, shown)

    @property
    def _budget(self) -> float:
        return self.space.options.probe_time

    @property
    def _reference(self) -> Reference:
        problem, equipment = self.suite.exercise.problem, self.suite.exercise.equipment
        if problem and defines(problem, "solve"):
            return "solver"
        if equipment.solution:
            return "solution"
        has_checker = equipment.checker or (problem and defines(problem, "check"))
        return "checker" if has_checker else "majority"

    def _accepted(self, submissions: list[SubmissionResult]) -> dict[int, Program]:
        """By their places among the submissions."""
        own = (e.candidate for e in self.plan.trials if e.exercise is self.suite.exercise)
        by_content = {
            (printable(each.file), *sources_of(each.program).items()): each for each in own
        }
        programs = {}
        for at, each in enumerate(submissions):
            if each.verdict == "AC" and each.file:
                candidate = by_content[each.file, *each.sources.items()]
                programs[at] = self.plan.trials[TrialId(self.suite.exercise, candidate)].program
        return programs

    def _new_tests(self, programs: int) -> list[Test]:
        """With no reference, their keys are empty."""
        exercise, shop = self.suite.exercise, self.space.shop
        if exercise.is_package:
            raise _Obstacle(Text("a package cannot be probed; an exercise folder can"))
        if not can_make_inputs(exercise):
            raise _Obstacle(
                exercise.generator_fault
                or Text(
                    "there is no generator; add a generator.py that prints one small valid input"
                    " for the seed in its first argument, and a solution.* to give its answer"
                )
            )
        if not programs:
            raise _Obstacle(Text("no program was accepted"))
        if self._reference == "majority" and programs <= majority.FEWEST:
            raise _Obstacle(
                Text("too few programs were accepted to stand in for a reference; add a solution.*")
            )
        deadline = time.monotonic() + _FOR_INPUTS * self._budget
        tests: list[Test] = []
        try:
            for test in more_tests(self.suite, new_inputs(exercise, shop, deadline), shop):
                tests.append(test)  # those before a failure are kept
        except PipelineError as fault:
            if not tests:
                raise _Obstacle(str(fault)) from None
        if not tests:
            raise _Obstacle(Text("no new input was valid and had an answer"))
        return tests

    def _run(
        self, programs: list[Program], tests: list[Test], seconds: float, is_shrunk: bool = False
    ) -> list[Judged]:
        options = self.space.options
        conditions = replace(
            conditions_of(self.suite, options),
            tests=tests,
            spares=[],
            probe_seconds=seconds,
            shrink_time=min(options.shrink_time, seconds) if is_shrunk else 0,
        )
        trials = [Trial(each, conditions) for each in programs]
        return judged_afresh(trials, self.plan, self.space, self.observer)

    def _candidates(self, tests: list[Test], first: list[Judged]) -> _Candidates:
        """The inputs worth another run, the smallest first; and the programs that failed."""
        if self._reference == "majority":
            exposed = dict(self._by_majority(tests, first))
        else:
            failed = list(map(_failed, first))
            exposed = {t: {at for at, own in enumerate(failed) if t.name in own} for t in tests}
        exposed = {test: exposed[test] for test in sorted(exposed, key=self._size_of)}
        suspects = sorted(set().union(*exposed.values()))
        examples = (each.counterexample for each in first)
        shrunk = dict.fromkeys(each.input.encode() for each in examples if each)
        smallest = (next(test for test in exposed if at in exposed[test]) for at in suspects)
        found = [*more_tests(self.suite, shrunk, self.space.shop), *smallest]
        chosen = {e.name: e for e in [*cover(exposed, len(suspects)), *found[:_MOST_CONFIRMED]]}
        return _Candidates(sorted(chosen.values(), key=self._size_of), suspects)

    def _by_majority(
        self, tests: list[Test], first: list[Judged]
    ) -> Iterator[tuple[Test, set[int]]]:
        """Writes the key of each input that has a majority, and says who is outside it."""
        for place, test in enumerate(tests):
            runs, given = [each.tests[place] for each in first], Source(self._contents(test).input)
            if agreement := majority.agreement(runs, given, self.suite.comparison):
                (self.plan.folder / f"{test.stem}{KEY}").write_bytes(agreement.output)
                yield test, agreement.dissenters

    def _suggested(
        self, tests: list[Test], failures: dict[int, dict[str, TestResult]]
    ) -> list[SuggestedTest]:
        """A name comes from the content, so it takes the place of no other test."""
        exposed = {t: {at for at, failed in failures.items() if t.name in failed} for t in tests}
        prefix = "majority" if self._reference == "majority" else "probe"
        suggested = []
        for test in cover(exposed, _MOST_SUGGESTED):
            given, key = self._contents(test)
            with suppress(UnicodeDecodeError):
                suggested.append(
                    SuggestedTest(
                        name=f"{prefix}-{hashlib.sha256(given).hexdigest()[:6]}",
                        input=given.decode(),
                        key=key.decode(),
                        exposes=len(exposed[test]),
                    )
                )
        return suggested

    def _contents(self, test: Test) -> _Contents:
        paths = (self.plan.folder / f"{test.stem}{suffix}" for suffix in (INPUT, KEY))
        return _Contents(*(each.read_bytes() for each in paths))

    def _size_of(self, test: Test) -> tuple[int, bytes]:
        given = self._contents(test).input
        return len(given), given


def _failed(judged: Judged) -> dict[str, TestResult]:
    """By the test's name."""
    return {t.name: t for t in judged.tests if t.verdict not in ("AC", "NO", "JE", "CE")}
