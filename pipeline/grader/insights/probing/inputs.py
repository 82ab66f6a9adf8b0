"""Draws inputs from an exercise's generator, and filters any inputs down to the new ones."""

import time
from collections.abc import Iterable, Iterator, Set
from itertools import islice
from random import Random
from typing import Any

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.preparation.generating import inputs_from
from pipeline.kit.generating import generate, mixes_of
from pipeline.kit.problem import Problem, defines

_MOST = 300  # new inputs
_MOST_REPEATS = 40  # known inputs in a row, after which no new one is expected
LARGEST = 256 << 10  # bytes of one input
_LARGEST_OF_A_PROBLEM = 8 << 10  # a problem's own tests already cover its large inputs
_SEEDS = range(2_000_001, 2_000_001 + 3 * _MOST)  # apart from those of any test


def has_generator(exercise: Exercise) -> bool:
    problem = exercise.problem
    return exercise.programs.generator is not None or bool(problem and defines(problem, "generate"))


def generated_inputs(exercise: Exercise, context: GradingContext) -> Iterator[bytes]:
    """Yield the generator's inputs for new seeds. Raise `PipelineError` if it fails."""
    if generator := exercise.programs.generator:
        return (text for _, text in inputs_from(generator, _SEEDS, context.prepared))
    assert exercise.problem
    return _from_problem(exercise.problem)


def new_inputs(made: Iterable[bytes], known: Set[bytes], deadline: float) -> Iterator[bytes]:
    """Yield the inputs that are not among the `known`, until the deadline or there are enough."""
    seen: set[bytes] = set()
    last_new = 0
    for number, text in enumerate(made):
        if text not in seen and text not in known and len(text) <= LARGEST:
            seen.add(text)
            last_new = number
            yield text
        has_run_dry = number - last_new > _MOST_REPEATS
        is_late = bool(seen) and time.monotonic() > deadline  # however short the time, one is tried
        if len(seen) == _MOST or has_run_dry or is_late:
            return


def _from_problem(problem: Problem[Any]) -> Iterator[bytes]:
    """Yield a problem's small tests for other seeds, and new mixes of their cases."""
    for seed in range(2, _MOST):
        tests = [text for _, text in generate(problem, seed)]
        small = [each for each in tests if len(each) <= _LARGEST_OF_A_PROBLEM]
        yield from small or sorted(tests, key=len)[:1]
        yield from islice(mixes_of(problem, small, Random(seed)), _MOST // 5)
