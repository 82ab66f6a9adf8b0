"""Works out the time limit that a package leaves to the speed of its own solutions."""

from dataclasses import replace
from math import ceil

from pipeline.grader.exercises.suites import Suite
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, conditions_of
from pipeline.grader.judging.programs import judge_program
from pipeline.grader.judging.solutions import solutions_of
from pipeline.grader.judging.workspace import Workspace
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.pool.local import map_locally

_LONGEST_RUN = 30  # seconds, for a solution that is timed


def with_time_limit(suite: Suite, space: Workspace) -> Suite:
    exercise, timing = suite.exercise, suite.terms.stated.timing
    if timing is None or suite.fault or not suite.tests:
        return suite
    name, slowest = exercise.name or Text("the exercise"), _slowest(suite, space)
    if slowest is None:
        usual = note(
            "time-not-stated",
            "{name} states no time limit, and none of its accepted solutions passes here, so the"
            " usual limit holds; to say it yourself, use --time-limit",
            name=name,
        )
        return replace(suite, inferences=[usual])
    seconds = round(timing.step * max(1, ceil(slowest * timing.factor / timing.step)), 3)
    measured = note(
        "time-measured",
        "{name} states no time limit; by its rule, it is {seconds} s: its slowest accepted solution"
        " times {factor}, rounded up; to say it yourself, use --time-limit",
        name=name,
        seconds=seconds,
        factor=timing.factor,
    )
    return replace(suite, terms=suite.terms.with_seconds(seconds), inferences=[measured])


def _slowest(suite: Suite, space: Workspace) -> float | None:
    """In seconds, on any test, among the solutions that pass them all."""
    exercise, folder = suite.exercise, space.shop.suites
    unhurried = replace(suite, terms=suite.terms.with_seconds(_LONGEST_RUN))
    conditions = replace(conditions_of(unhurried, space.options), shrink_time=0)
    timed = [each for each in exercise.solutions if each.sets_time]
    jobs = [
        EvaluationJob(each.offers[0].candidate.program, conditions)
        for each in solutions_of(exercise, timed, space).runnable.values()
    ]
    results = map_locally(
        lambda at: judge_program(folder, jobs[at], space.registry),
        range(len(jobs)),
        space.options.workers,
    )
    passing = [each for _, each in results if isinstance(each, Evaluation) and each.is_accepted]
    times = [(test.cpu_ms or 0) / 1000 for each in passing for test in each.tests]
    return max(times, default=None)
