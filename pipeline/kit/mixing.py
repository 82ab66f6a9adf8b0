"""Recombines the cases of inputs, to catch programs that carry state from one case to the next."""

from collections.abc import Iterator
from random import Random
from typing import Any

from pipeline.kit.problem import OneCase, Problem
from pipeline.kit.shrinking import cases_in
from pipeline.kit.writer import write

_MOST_CASES = 4


def mixes_of(problem: Problem[Any], inputs: list[bytes], random: Random) -> Iterator[bytes]:
    """Yield an endless series of new inputs, each made of random cases from `inputs`.

    They are not validated. Nothing is yielded if the problem has only one case per input.
    """
    if isinstance(problem.cases, OneCase):
        return
    sources = list(filter(None, (cases_in(problem, each) for each in inputs)))
    while sources:
        count = random.randint(2, _MOST_CASES)
        yield write(problem, [random.choice(random.choice(sources)) for _ in range(count)])
