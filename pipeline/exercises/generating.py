"""The exercise of a known problem for which the teacher gave no tests."""

from pathlib import Path
from typing import Any

from pipeline.exercises.model import Exercise, Pair
from pipeline.exercises.roles import mark
from pipeline.kit.problem import Problem
from pipeline.kit.solving import generate

_SEED = 1  # as `pipeline generate` has by default


def generated_exercise(problem: Problem[Any], scratch: Path) -> Exercise:
    pairs = []
    for name, text in generate(problem, _SEED):
        path = scratch / f"{problem.name}-{name}.in"
        path.write_bytes(text)
        pairs.append(Pair(name, mark(f"{name}.in").pair_id, f"{name}.in", str(path), None))
    return Exercise(problem.name, problem, pairs, is_generated=True)
