"""The tests that a probe tries, and the reference that gives their answers."""

import time
from pathlib import Path

from pipeline.errors import PipelineError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import INPUT, Exercise, PreparedTest
from pipeline.grader.exercises.preparation.answers import more_tests
from pipeline.grader.insights.probing import majority
from pipeline.grader.insights.probing.inputs import LARGEST, can_make_inputs, new_inputs
from pipeline.grader.judging.revealed import Reference
from pipeline.kit.problem import defines
from pipeline.messages.text import Text


class Obstacle(PipelineError):
    """Why an exercise cannot be probed."""


def reference_of(exercise: Exercise) -> Reference:
    """Return what decides whether an output on a new input is right."""
    problem, programs = exercise.problem, exercise.programs
    if problem and defines(problem, "solve"):
        return "solver"
    if programs.solution:
        return "solution"
    has_checker = programs.checker or (problem and defines(problem, "check"))
    return "checker" if has_checker else "majority"


def tests_to_try(
    exercise: Exercise, programs: int, context: GradingContext, seconds: float
) -> list[PreparedTest]:
    """Return new tests, made within `seconds`. With no reference, their answers are empty.

    Raises `Obstacle` if there are none, or if they could show nothing about that many `programs`.
    """
    if obstacle := _obstacle_in(exercise, programs):
        raise Obstacle(obstacle)

    def input_of(test: PreparedTest) -> Path:
        return context.prepared / f"{test.stem}{INPUT}"

    graded = (input_of(each) for each in exercise.tests if each.digest)
    passed = {each.read_bytes() for each in graded if each.stat().st_size <= LARGEST}
    inputs = new_inputs(exercise, passed, context, time.monotonic() + seconds)
    tests: list[PreparedTest] = []
    try:
        for test in more_tests(exercise, inputs, context):
            tests.append(test)  # those before a failure are kept
    except PipelineError as fault:
        if not tests:
            raise Obstacle(str(fault)) from None
    if not tests:
        raise Obstacle(Text("no new input was valid and had an answer"))
    return tests


def _obstacle_in(exercise: Exercise, programs: int) -> str | None:
    reference = reference_of(exercise)
    if exercise.is_package:
        return Text("a package cannot be probed; an exercise folder can")
    if exercise.has_harness:
        return Text("its tests call the student's code, and a probe can only give inputs")
    if not can_make_inputs(exercise):
        return exercise.programs.generator_fault or Text(
            "there is no generator; add a generator.py that prints one small valid input"
            " for the seed in its first argument, and a solution.* to give its answer"
        )
    if not programs:
        return Text("no program was accepted")
    if reference == "solution" and exercise.wrong_answers:
        return Text("your solution contradicts your keys, so it may be wrong; mend that first")
    if reference == "majority" and programs <= majority.FEWEST:
        return Text("too few programs were accepted to stand in for a reference; add a solution.*")
    return None
