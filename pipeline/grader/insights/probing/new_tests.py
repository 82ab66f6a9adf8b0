"""Makes the tests that a probe tries, and chooses the reference that gives their answers."""

import time

from pipeline.errors import PipelineError
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.preparation.answers import more_tests
from pipeline.grader.insights.probing import majority
from pipeline.grader.insights.probing.contents import input_as_given, input_size
from pipeline.grader.insights.probing.imitating import Imitator
from pipeline.grader.insights.probing.inputs import (
    LARGEST,
    generated_inputs,
    has_generator,
    new_inputs,
)
from pipeline.grader.judging.insight_results import Reference
from pipeline.messages.text import Text, joined


class CannotProbe(PipelineError):
    """An exercise cannot be probed. The message says why, and what to add."""


def reference_of(exercise: Exercise) -> Reference:
    """Return what decides whether an output on a new input is right."""
    if exercise.has_solver:
        return "solver"
    if exercise.programs.solution:
        return "solution"
    return "checker" if exercise.has_checker else "majority"


def new_tests(
    exercise: Exercise, programs: int, context: GradingContext, seconds: float
) -> list[PreparedTest]:
    """Return new tests, made within `seconds`. With no reference, their answers are empty.

    Raise `CannotProbe` if there are none, or if they could show nothing about so few `programs`.
    """
    if obstacle := _obstacle_in(exercise, programs):
        raise CannotProbe(obstacle)

    small = (e for e in exercise.tests if e.digest and input_size(e, context) <= LARGEST)
    known = {input_as_given(each, context) for each in small}
    imitator = None if has_generator(exercise) else Imitator(exercise, context)
    tests: list[PreparedTest] = []
    try:
        made = imitator.inputs() if imitator else generated_inputs(exercise, context)
        inputs = new_inputs(made, known, time.monotonic() + seconds)
        for test in more_tests(exercise, inputs, context):
            if imitator is None or imitator.is_answer_usual(test):
                tests.append(test)  # those before a failure are kept
    except PipelineError as fault:
        if not tests:
            raise CannotProbe(str(fault)) from None
    if not tests and imitator:
        raise CannotProbe(_needs_generator(Text("no new input could be made from its tests")))
    if not tests:
        raise CannotProbe(Text("no new input was valid and had an answer"))
    return tests


def _obstacle_in(exercise: Exercise, programs: int) -> str | None:
    reference = reference_of(exercise)
    if exercise.is_package:
        return Text("a package cannot be probed; an exercise folder can")
    if exercise.has_harness:
        return Text("its tests call the student's code, and a probe can only give inputs")
    if fault := exercise.programs.generator_fault:
        return fault
    is_only_input = all(each.setup == PLAIN for each in exercise.tests)
    if not has_generator(exercise) and (exercise.programs.is_interactive or not is_only_input):
        return _needs_generator(Text("its tests are more than an input and an answer"))
    if not programs:
        return Text("no program was accepted")
    if reference == "solution" and exercise.wrong_answers:
        return Text("your solution contradicts your keys, so it may be wrong; mend that first")
    if reference == "majority" and programs <= majority.FEWEST:
        return Text("too few programs were accepted to stand in for a reference; add a solution.*")
    return None


def _needs_generator(reason: Text) -> Text:
    advice = Text(
        "add a generator.py that prints one small valid input for the seed in its first argument"
    )
    return joined("; ", reason, advice)
