"""Adds to an exercise the suggested tests that the teacher accepted in `pipeline review`."""

import posixpath
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import ANSWER, INPUT, Exercise
from pipeline.grader.exercises.suggested import AcceptedTest
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.display import printable
from pipeline.messages.notes import note


def with_accepted_tests(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with each of its accepted tests that was not copied into its folder."""
    copied = {posixpath.basename(each.name) for each in exercise.test_cases}
    for test in context.accepted_tests:
        if test.exercise == exercise.name and test.name not in copied:
            exercise = _with_test(exercise, test, context)
    return exercise


def _with_test(exercise: Exercise, test: AcceptedTest, context: GradingContext) -> Exercise:
    name, whole = posixpath.join(exercise.spec.folder, test.name), exercise.scoring.whole
    if whole and (whole := whole.with_test(printable(name), test.group)) == exercise.scoring.whole:
        said = note(
            "accepted-test-has-no-group",
            "the test {test} that you accepted does not count, since it is in none of the groups",
            test=printable(name),
        )
        return replace(exercise, inferences=[*exercise.inferences, said])
    stem = mkdtemp(dir=context.scratch) + "/accepted"
    Path(stem + INPUT).write_bytes(test.input.encode())
    Path(stem + ANSWER).write_bytes(test.answer.encode())
    is_all_hidden = len(exercise.hidden) >= len(exercise.test_cases)
    return replace(
        exercise,
        test_cases=[
            *exercise.test_cases,
            TestCase(name, test.name, name + INPUT, stem + INPUT, stem + ANSWER),
        ],
        scoring=replace(exercise.scoring, whole=whole),
        hidden=exercise.hidden | {printable(name)} if is_all_hidden else exercise.hidden,
    )
