from collections.abc import Iterator
from random import Random
from typing import Annotated, Any

from pipeline.kit.case import Case, Reader
from pipeline.kit.problem import ClosedBy, Problem, Sample
from pipeline.kit.rules import IntTable, Rule
from pipeline.messages.text import Text


class Draws(Case):
    N: Annotated[int, Rule(ge=1, le=10_000)]
    C: Annotated[int, Rule(ge=1, le=10)]
    K: Annotated[int, Rule(gt="C", le=100)]
    draws: Annotated[IntTable, Rule(ge=1, le="K", distinct=True)]

    @classmethod
    def read(cls, reader: Reader) -> None:
        reader.values("N", "C", "K")
        reader.rows("draws", count="N", width="C")


class Loteria(Problem[Draws]):
    """Loteria de Fim de Semana (SPOJ Brasil 3592, beecrowd 1407).

    Input: several cases, closed by 0 0 0. A case is N C K, then N draws of C distinct
    numbers from 1 to K.

    Answer: a line per case with the numbers from 1 to K that were drawn least often, in
    ascending order. A number never drawn was drawn zero times.
    """

    name = "loteria"
    aliases = ("lottery",)
    schema = Draws
    cases = ClosedBy("0 0 0")
    samples = (
        Sample(
            "5 4 6\n6 2 3 4\n3 4 6 5\n2 3 6 5\n4 5 2 6\n2 3 6 4\n"
            "4 3 4\n3 2 1\n2 1 4\n4 3 2\n1 4 3\n0 0 0\n",
            "1\n1 2 3 4\n",
        ),
    )

    def solve(self, case: Draws) -> str:
        times = _times_drawn(case.draws, case.K)
        least = min(times)
        return " ".join([str(number) for number, n in enumerate(times, 1) if n == least])

    def generate(self, random: Random) -> Iterator[tuple[str, list[Draws]]]:
        def given(k: int, draws: list[list[int]]) -> Draws:
            return Draws.model_validate(
                {"N": len(draws), "C": len(draws[0]), "K": k, "draws": draws}
            )

        def drawn(n: int, c: int, k: int) -> Draws:
            return given(k, [random.sample(range(1, k + 1), c) for _ in range(n)])

        def tied(c: int, k: int, rounds: int = 1) -> Draws:
            return given(k, [[(i + j) % k + 1 for j in range(c)] for i in range(k * rounds)])

        def any_up_to(n: int) -> Draws:
            c = random.randint(1, 10)
            return drawn(random.randint(1, n), c, random.randint(c + 1, 100))

        # Add new tests last, so that each seed still generates the earlier tests unchanged.
        yield Text("smallest"), [given(2, [[1]]), given(2, [[2]])]
        yield Text("never-drawn"), [given(9, [[2, 3], [3, 5], [8, 2]])]
        yield Text("only-first"), [given(4, [[1, 2, 3], [2, 3, 4], [4, 3, 2]])]
        yield Text("only-last"), [given(100, [[number] for number in range(1, 100)])]
        yield Text("all-tie"), [tied(3, 7)]
        yield (
            Text("tie-after-larger-k"),
            [drawn(3, 5, 100), tied(2, 4), drawn(40, 10, 60), tied(1, 2)],
        )
        yield (
            Text("counts-start-again"),
            [given(3, [[1]] * 5), given(3, [[2], [3]]), given(3, [[1]])],
        )
        yield (
            Text("least-starts-again"),
            [given(5, [[1]]), given(3, [[1, 2], [1, 3], [1, 2], [2, 3]])],
        )
        yield Text("k-grows"), [drawn(6, 1, k) for k in (2, 5, 20, 100)]
        yield Text("largest-c"), [drawn(30, 10, 11)]
        yield Text("largest-k"), [drawn(1, 1, 100)]
        yield Text("counts-past-8-bits"), [given(3, [[1]] * 256 + [[2]] * 130 + [[3]] * 100)]
        yield Text("large-least-count"), [drawn(10_000, 10, 11)]
        yield Text("largest-n"), [drawn(10_000, 1, 2)]
        yield Text("largest-tie"), [tied(10, 100, rounds=100)]
        yield Text("largest"), [drawn(10_000, 10, 100), drawn(10_000, 10, 100)]
        yield Text("many-cases"), [any_up_to(3) for _ in range(300)]
        for n in (5, 10, 30, 100, 300, 1000, 3000):
            yield Text("random"), [any_up_to(n) for _ in range(4)]
        yield Text("tie-after-equal-tie"), [tied(1, 3), tied(1, 2)]
        yield Text("ties-as-k-shrinks"), [tied(2, k) for k in (100, 99, 50, 11, 10, 4, 3)]
        tiny = [(random.randint(1, 6), random.randint(2, 5)) for _ in range(500)]
        yield Text("many-tiny-cases"), [drawn(n, random.randrange(1, k), k) for n, k in tiny]


def _times_drawn(draws: Any, highest: int) -> list[int]:
    """Return how often each number from 1 to `highest` was drawn."""
    if isinstance(draws, list):
        times = [0] * (highest + 1)
        for draw in draws:
            for number in draw:
                times[number] += 1
        return times[1:]
    import numpy as np  # only a large input waits for it

    return list(np.bincount(draws.ravel(), minlength=highest + 1)[1:].tolist())
