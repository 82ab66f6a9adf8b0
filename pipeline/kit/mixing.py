"""Makes new inputs of the cases of others, for programs that carry something from case to case."""

from collections.abc import Iterator
from random import Random
from typing import Any

from pipeline.kit.problem import OneCase, Problem
from pipeline.kit.shrinking import cases_in
from pipeline.kit.writer import write

_MOST_CASES = 4


def mixes_of(problem: Problem[Any], inputs: list[bytes], random: Random) -> Iterator[bytes]:
    """Endlessly, if the problem has several cases to an input. They are yet to be validated."""
    if isinstance(problem.cases, OneCase):
        return
    sources = list(filter(None, (cases_in(problem, each) for each in inputs)))
    while sources:
        count = random.randint(2, _MOST_CASES)
        yield write(problem, [random.choice(random.choice(sources)) for _ in range(count)])
