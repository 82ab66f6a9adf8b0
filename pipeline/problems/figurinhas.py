from collections.abc import Iterator
from itertools import combinations, permutations
from math import factorial
from random import Random
from typing import Annotated

from pipeline.kit.case import Case, Reader
from pipeline.kit.problem import ClosedBy, Problem, Sample
from pipeline.kit.rules import Rule
from pipeline.messages.text import Text

BILLION = 1_000_000_000


class Stickers(Case):
    n: Annotated[int, Rule(ge=1, le=8)]
    stickers: Annotated[list[int], Rule(gt=-BILLION, lt=BILLION, distinct=True)]

    @classmethod
    def read(cls, reader: Reader) -> None:
        reader.values("n")
        reader.row("stickers", count="n", same_line=True)


class Figurinhas(Problem[Stickers]):
    """Brincadeira das Tentativas (SPOJ Brasil TENTA).

    Input: several cases, closed by 0. A case is n, then n distinct integers.

    Answer: every ordering of the case, one per line, in lexicographic order by numeric value.
    One blank line between cases, and none after the last.
    """

    name = "figurinhas"
    aliases = ("tenta", "stickers")
    schema = Stickers
    cases = ClosedBy("0")
    blank_line_between_cases = True
    samples = (
        Sample(
            "3 10 20 30\n2 1 2\n2 2 1\n0\n",
            "10 20 30\n10 30 20\n20 10 30\n20 30 10\n30 10 20\n30 20 10\n\n1 2\n2 1\n\n1 2\n2 1\n",
        ),
    )

    def solve(self, case: Stickers) -> Iterator[bytes]:
        words = [b"%d" % sticker for sticker in sorted(case.stickers)]
        if case.n <= 4:
            yield b"\n".join(map(b" ".join, permutations(words))) + b"\n"
            return
        # Each ordering is a head followed by a tail. Many heads leave the same stickers for the
        # tail, so each set's orderings are built once, and one join puts a head before them all.
        head_size = (case.n + 1) // 3
        tails = {
            frozenset(rest): list(map(b" ".join, permutations(rest)))
            for rest in combinations(words, case.n - head_size)
        }
        everything = frozenset(words)
        for head in permutations(words, head_size):
            prefix = b" ".join([*head, b""])
            yield prefix + (b"\n" + prefix).join(tails[everything.difference(head)]) + b"\n"

    def answer_size(self, case: Stickers) -> int:
        return factorial(case.n) * (len(" ".join(map(str, case.stickers))) + 1)

    def generate(self, random: Random) -> Iterator[tuple[str, list[Stickers]]]:
        def given(*stickers: int) -> Stickers:
            return Stickers(n=len(stickers), stickers=list(stickers))

        def drawn(n: int, low: int = 1 - BILLION, high: int = BILLION - 1) -> Stickers:
            return given(*random.sample(range(low, high + 1), n))

        # Add new tests last, so that each seed still generates the earlier tests unchanged.
        yield Text("smallest"), [given(7)]
        yield Text("sorted"), [given(1, 2, 3, 4)]
        yield Text("reversed"), [given(4, 3, 2, 1)]
        yield Text("numeric-order"), [given(10, 9, 100)]
        yield Text("zero-sticker"), [given(0), given(2, 0, 1), given(3, 0)]
        yield Text("negative"), [given(-1, -10, -2)]
        yield Text("mixed-signs"), [given(10, -5, 9, 0)]
        yield Text("opposites"), [given(3, -3, 30, -30)]
        yield Text("past-8-bits"), [given(256, 0, 128, -129)]
        yield Text("past-16-bits"), [given(65_536, 0, 32_768, -32_769)]
        yield Text("extremes"), [given(BILLION - 1, 1 - BILLION, BILLION - 2, 2 - BILLION)]
        yield Text("same-case-twice"), [given(2, 1, 3), given(2, 1, 3)]
        yield Text("n-shrinks"), [drawn(n, 1, 99) for n in (5, 4, 3, 2, 1)]
        yield Text("n-grows"), [drawn(n, -99, 99) for n in (1, 2, 3, 4, 5)]
        yield Text("many-cases"), [drawn(random.randint(1, 3), -50, 50) for _ in range(300)]
        yield Text("largest-n"), [drawn(8, 1, 9)]
        yield Text("largest"), [drawn(8, high=-BILLION // 10)]
        for n in (2, 3, 4, 5, 6, 6, 7):
            yield Text("random"), [drawn(n), drawn(random.randint(1, n), -1000, 1000)]
        yield Text("small-after-largest"), [drawn(8, -4, 5), drawn(2, -4, 5), given(-1)]
        yield Text("many-tiny-cases"), [drawn(random.randint(1, 4), -2, 2) for _ in range(200)]
