"""Divides a job's tests among the builds that they need, and joins the evaluations again.

Tests that call the student's code are built into the program. The hidden ones get a build of their
own, so that nothing which runs in a visible test can read them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.exercises.exercise import PreparedTest
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.programs.drivers.harness import Harness
from pipeline.grader.programs.editing import distinct


class HarnessPart(NamedTuple):
    """Some of a job's tests, as a job of their own."""

    job: EvaluationJob
    is_hidden: bool = False


def split_by_harness(job: EvaluationJob) -> list[HarnessPart]:
    """Return a part for the tests of each harness, after one for any that only give an input."""
    harnesses = job.exercise.programs.harnesses
    if not harnesses:
        return [HarnessPart(job)]
    called = {name for each in harnesses for name in each.tests}
    parts = [_part(job, None, [test for test in job.tests if test.name not in called])]
    for harness in sorted(harnesses, key=lambda each: each.is_hidden):
        parts.append(_part(job, harness, [e for e in job.tests if e.name in harness.tests]))
    return [each for each in parts if each.job.tests]


def joined_evaluation(
    job: EvaluationJob, parts: Sequence[HarnessPart], evaluations: Sequence[Evaluation]
) -> Evaluation:
    """Return one evaluation of all the tests, with no warning that may quote a hidden one."""
    first = evaluations[0]
    if parts[0].is_hidden and first.build:
        first = first.model_copy(update={"build": first.build.model_copy(update={"warnings": []})})
    results = {test.name: test for each in evaluations for test in each.tests}
    shown = [each for part, each in zip(parts, evaluations, strict=True) if not part.is_hidden]
    outputs = (each.compiler_output for each in shown or [first])
    return first.model_copy(
        update={
            "tests": [results[test.name] for test in job.tests],
            "note": first.note if all(each.note == first.note for each in evaluations) else None,
            "compiler_output": next(filter(None, outputs), ""),
            "advice": distinct(note for each in evaluations for note in each.advice),
            "doubt": next(filter(None, (each.doubt for each in evaluations)), None),
            "took_spare_files": any(each.took_spare_files for each in evaluations),
        }
    )


def _part(job: EvaluationJob, harness: Harness | None, tests: list[PreparedTest]) -> HarnessPart:
    programs = replace(job.exercise.programs, build_config=job.build_config.with_harness(harness))
    exercise = replace(job.exercise, programs=programs, tests=tests)
    if harness:  # no other input can be tried on a program that holds its tests
        exercise = replace(exercise, problem=None, ungraded_tests=())
    return HarnessPart(replace(job, exercise=exercise), bool(harness and harness.is_hidden))
