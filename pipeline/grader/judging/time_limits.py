"""Sets the time limit of a package that states none, from the speed of its accepted solutions."""

from dataclasses import replace
from math import ceil

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Assignment, Exercise
from pipeline.grader.exercises.limits import TimeLimitRule
from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.grader.judging.executors import LocalExecutor
from pipeline.grader.submissions.audit import solutions_of
from pipeline.messages.notes import Note, note

_LONGEST_RUN = 30  # seconds, for a solution that is timed


def with_time_limits(assignment: Assignment, context: GradingContext) -> Assignment:
    """Return the assignment with each limit that was left open, and a note on each."""
    exercises, inferences = [], list(assignment.inferences)
    for exercise in assignment.exercises:
        timing = exercise.limits.package.timing
        if timing and exercise.tests and not exercise.fault:
            seconds = _measured_limit(exercise, timing, context)
            inferences.append(_note_on(exercise, timing, seconds))
            if seconds:
                exercise = replace(exercise, limits=exercise.limits.with_seconds(seconds))
        exercises.append(exercise)
    return replace(assignment, exercises=exercises, inferences=inferences)


def _measured_limit(
    exercise: Exercise, timing: TimeLimitRule, context: GradingContext
) -> float | None:
    """Return the limit that the slowest accepted solution gives, or None if none passes here."""
    unhurried = replace(exercise, limits=exercise.limits.with_seconds(_LONGEST_RUN))
    timed = [each for each in exercise.solutions if each.sets_time]
    jobs = [
        EvaluationJob(each.matches[0].candidate.program, unhurried, 0, context.max_answer_size)
        for each in solutions_of(exercise, timed, context).runnable.values()
    ]
    passing = [each for each in LocalExecutor(context).evaluate(jobs) if each.is_accepted]
    if not passing:
        return None
    slowest = max((test.cpu_ms or 0) / 1000 for each in passing for test in each.tests)
    return round(timing.step * max(1, ceil(slowest * timing.factor / timing.step)), 3)


def _note_on(exercise: Exercise, timing: TimeLimitRule, seconds: float | None) -> Note:
    name = exercise.shown_name
    if seconds is None:
        return note(
            "time-not-stated",
            "{name} states no time limit, and none of its accepted solutions passes here, so the"
            " usual limit holds; to say it yourself, use --time-limit",
            name=name,
        )
    return note(
        "time-measured",
        "{name} states no time limit; by its rule, it is {seconds} s: its slowest accepted solution"
        " times {factor}, rounded up; to say it yourself, use --time-limit",
        name=name,
        seconds=seconds,
        factor=timing.factor,
    )
