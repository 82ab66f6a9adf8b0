"""The generated tests reach the bounds, and catch the mistakes that students make."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest

from pipeline import check
from pipeline.checking.assessing import compare
from pipeline.checking.options import Comparison
from pipeline.kit.parser import Parser
from pipeline.kit.solving import generate
from pipeline.reading.source import Source
from tests.benchmarks.workloads import lines
from tests.support.solving import REGISTRY, attempt

PROBLEMS = ["loteria", "terraformacao", "figurinhas"]


@cache
def generated(problem):
    return [text for _, text in generate(REGISTRY.named(problem), 1)]


def cases_in(problem, text):
    return [parsed.case for parsed in Parser(REGISTRY.named(problem), Source(text))]


def loteria(cases, bug):
    counts, least, previous_k = [0] * 101, 10**9, 0
    for case in cases:
        counts = counts if bug == "keeps the counts" else [0] * 101
        for number in case.draws[: 1000 if bug == "holds 1000 draws" else None].ravel().tolist():
            counts[number] = (counts[number] + 1) % (256 if bug == "counts in a byte" else 10**9)
        numbers = range(1, case.K + (bug != "stops before K"))
        pool = [counts[n] for n in numbers if counts[n] or bug != "ignores the undrawn"]
        start = {"keeps the least": least, "starts the least at 1000": 1000}.get(bug, 10**9)
        least = min(start, *pool)
        found = [number for number in numbers if counts[number] == least]
        if bug == "runs past K on a full tie" and len(found) == case.K < previous_k:
            found.append(case.K + 1)
        previous_k = case.K
        yield sorted(found, key=str) if bug == "sorts as text" else found


def terraformacao(cases, bug):
    (case,) = cases
    fuel = [0] * case.X
    modulus = {"sums in 16 bits": 1 << 16, "sums in 8 bits": 256}.get(bug, 10**9)
    for turn, amount in enumerate(sorted(case.amounts) if bug == "sorts first" else case.amounts):
        machine = fuel.index(min(fuel))
        if bug == "refills the highest on a tie":
            machine = case.X - 1 - fuel[::-1].index(min(fuel))
        machine = turn % case.X if bug == "takes turns" else machine
        fuel[machine] = (fuel[machine] + amount) % modulus
    tie = {"lists the highest on a tie": lambda m: -m, "ties as text": lambda m: str(m + 1)}
    for machine in sorted(range(case.X), key=lambda m: (fuel[m], tie.get(bug, int)(m))):
        if fuel[machine] or bug != "drops idle machines":
            yield [machine + 1]


def figurinhas(cases, bug):
    for number, case in enumerate(cases):
        if bug == "stops at a zero sticker" and 0 in case.stickers:
            return
        if number and bug != "no blank lines":
            yield []
        stickers = case.stickers[: 7 if bug == "holds 7 stickers" else None]
        if bug == "16-bit stickers":
            stickers = [(each + 2**15) % 2**16 - 2**15 for each in stickers]
        order = {
            "sorts as text": str,
            "sorts by size": abs,
            "does not sort": lambda _: 0,
            "sorts unsigned": lambda each: each % 2**32,
        }
        yield from permutations(sorted(stickers, key=order.get(bug, int)))


BUGS = {
    loteria: [
        *("keeps the counts", "keeps the least", "holds 1000 draws", "counts in a byte"),
        *("stops before K", "ignores the undrawn", "starts the least at 1000", "sorts as text"),
        "runs past K on a full tie",
    ],
    terraformacao: [
        *("sums in 16 bits", "sums in 8 bits", "sorts first", "refills the highest on a tie"),
        *("takes turns", "lists the highest on a tie", "ties as text", "drops idle machines"),
    ],
    figurinhas: [
        *("stops at a zero sticker", "no blank lines", "holds 7 stickers", "16-bit stickers"),
        *("sorts as text", "sorts by size", "does not sort", "sorts unsigned"),
    ],
}


@pytest.mark.parametrize(
    ("solution", "bug"), [(each, bug) for each, bugs in BUGS.items() for bug in (None, *bugs)]
)
def test_a_solution_passes_only_if_it_has_no_bug(solution, bug):
    problem = solution.__name__

    def passes(text):
        key, got = attempt(problem, text)[0], lines(solution(cases_in(problem, text), bug))
        return not compare(Source(key.encode()), Source(got.encode()), Comparison())

    assert all(map(passes, generated(problem))) == (bug is None)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_tests_are_strictly_valid_and_follow_the_seed(problem):
    tests = generated(problem)
    assert len(tests) == 25
    assert [fault for text in tests for fault in check(problem, text, strict=True)] == []
    again, other = ([text for _, text in generate(REGISTRY.named(problem), s)] for s in (1, 2))
    assert (again == tests, other == tests) == (True, False)


@pytest.mark.parametrize(
    ("problem", "bounds"),
    [
        ("loteria", {"N": (1, 10_000), "C": (1, 10), "K": (2, 100), "draws": (1, 100)}),
        ("terraformacao", {"X": (2, 100), "N": (1, 10_000), "amounts": (1, 1000)}),
        ("figurinhas", {"n": (1, 8), "stickers": (1 - 10**9, 10**9 - 1)}),
    ],
)
def test_the_tests_reach_both_ends_of_every_bound(problem, bounds):
    cases = [case for text in generated(problem) for case in cases_in(problem, text)]
    for name, expected in bounds.items():
        values = np.concatenate([np.ravel(getattr(case, name)) for case in cases])
        assert (values.min(), values.max()) == expected
