"""Adds to an exercise the suggested tests that the teacher accepted in `pipeline review`."""

import posixpath
from dataclasses import replace

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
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
    """Add one test to its group. It is hidden only if all the others are."""
    name = posixpath.join(exercise.spec.folder, test.name)
    groups = exercise.scoring.top_group
    new_groups = groups.with_test(printable(name), test.group) if groups else None
    if groups and new_groups == groups:
        warning = note(
            "accepted-test-has-no-group",
            "the test {test} that you accepted does not count, since it is in none of the groups",
            test=printable(name),
        )
        return replace(exercise, inferences=[*exercise.inferences, warning])
    given, answer = (context.scratch_file(text.encode()) for text in (test.input, test.answer))
    added = TestCase(name, test.name, f"{name}.in", given, answer)
    return replace(
        exercise,
        test_cases=[*exercise.test_cases, added],
        scoring=replace(exercise.scoring, top_group=new_groups),
        hidden=exercise.hidden
        if exercise.visible_test_cases
        else exercise.hidden | {added.shown_name},
    )
