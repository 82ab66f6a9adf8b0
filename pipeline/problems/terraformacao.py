from collections.abc import Iterator
from heapq import heapreplace
from random import Random
from typing import Annotated

from pydantic import Field

from pipeline.kit.case import Case, Reader
from pipeline.kit.problem import Problem, Sample
from pipeline.kit.rules import Rule
from pipeline.messages.text import Text


class Refills(Case):
    X: Annotated[int, Rule(ge=2, le=100)]
    N: Annotated[int, Rule(ge=1, le=10_000)]
    amounts: Annotated[list[int], Rule(ge=1, le=1000), Field(title="C")]

    @classmethod
    def read(cls, reader: Reader) -> None:
        reader.values("X")
        reader.values("N")
        reader.row("amounts", count="N")


class Terraformacao(Problem[Refills]):
    """Terraformação, a priority-queue exercise.

    Input: X machines, N refills, then N amounts of fuel C. Machines are numbered from 1 and
    start empty. Each amount in turn goes to the machine with the least fuel so far, the lowest
    number on a tie.

    Answer: all X machine numbers, one per line, in the order in which they stop: least total
    first, the lowest number on a tie.
    """

    name = "terraformacao"
    aliases = ("terraforming",)
    schema = Refills
    expected_constructs = ("priority_queue",)
    samples = (Sample("3\n5\n1 3 5 2 2\n", "2\n1\n3\n"), Sample("4\n3\n3 4 5\n", "4\n1\n2\n3\n"))

    def solve(self, case: Refills) -> list[int]:
        # An entry is fuel * X + machine: it sorts as the pair would, and compares faster.
        machines = case.X
        queue = list(range(machines))
        for amount in case.amounts:
            heapreplace(queue, queue[0] + amount * machines)
        return [entry % machines + 1 for entry in sorted(queue)]

    def generate(self, random: Random) -> Iterator[tuple[str, Refills]]:
        def given(x: int, amounts: list[int]) -> Refills:
            return Refills(X=x, N=len(amounts), amounts=amounts)

        def drawn(x: int, n: int, low: int = 1, high: int = 1000) -> Refills:
            return given(x, [random.randint(low, high) for _ in range(n)])

        # Add new tests last, so that each seed still generates the earlier tests unchanged.
        yield Text("smallest"), given(2, [1])
        yield Text("idle-machines"), drawn(12, 4)
        yield Text("one-refill"), given(100, [1000])
        yield Text("one-each"), drawn(20, 20)
        yield Text("all-tie"), given(12, [7] * 36)
        yield Text("tie-when-refilling"), given(3, [2, 1, 2, 1, 5, 3])
        yield Text("many-ties"), drawn(40, 500, high=2)
        yield Text("ascending"), given(7, list(range(1, 60)))
        yield Text("descending"), given(7, list(range(60, 0, -1)))
        yield Text("one-large-amount"), given(4, [1000] + [1] * 50)
        yield Text("sums-past-8-bits"), given(3, [200, 250, 255, 100, 10])
        yield Text("sums-past-16-bits"), given(3, [1000] * 195 + [600, 100, 540])
        yield Text("largest-sums"), drawn(2, 10_000, low=990)
        yield Text("large-sums"), drawn(9, 10_000, low=500)
        yield Text("largest-tie"), given(100, [1000] * 10_000)
        yield Text("smallest-amounts"), given(100, [1] * 9_999)
        yield Text("largest"), drawn(100, 10_000)
        for n in (10, 30, 100, 300, 1000, 5000):
            yield Text("random"), drawn(random.randint(2, 100), n)
        yield Text("one-more-than-machines"), drawn(9, 10, high=3)
        yield Text("tie-after-different-refills"), given(4, [6, 3, 2, 1, 5, 4, 3, 7, 7])
        for x in (3, 6, 11):
            yield Text("small-with-ties"), drawn(x, random.randint(x, 4 * x), high=4)
