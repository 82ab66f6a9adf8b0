import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.kit.solving import validate
from pipeline.reading.source import Source
from tests.benchmarks import workloads
from tests.benchmarks.workloads import lines
from tests.support.solving import CATALOG, attempt


@st.composite
def lottery_cases(draw):
    c = draw(st.integers(1, 10))
    k = draw(st.integers(c + 1, 14) | st.integers(c + 1, 100))
    one = st.permutations(range(1, k + 1)).map(lambda numbers: numbers[:c])
    return k, draw(st.lists(one, min_size=1, max_size=12))


def orderings(items):
    if not items:
        return [[]]
    return [
        [first, *rest] for first in items for rest in orderings([i for i in items if i != first])
    ]


@given(st.lists(lottery_cases(), min_size=1, max_size=3))
def test_loteria_agrees_with_brute_force(cases):
    text, expected = "", []
    for k, draws in cases:
        text += lines([(len(draws), len(draws[0]), k), *draws])
        times = {number: sum(number in draw for draw in draws) for number in range(1, k + 1)}
        expected.append([n for n in times if all(times[n] <= other for other in times.values())])
    assert attempt("loteria", text + "0 0 0\n") == (lines(expected), [])


@given(st.integers(2, 100), st.lists(st.integers(1, 3) | st.integers(1, 1000), min_size=1))
def test_terraformacao_agrees_with_brute_force(x, amounts):
    fuel = [0] * x
    for amount in amounts:
        fuel[fuel.index(min(fuel))] += amount
    order = [[m + 1] for total in sorted(set(fuel)) for m in range(x) if fuel[m] == total]
    assert attempt("terraformacao", lines([[x], [len(amounts)], amounts])) == (lines(order), [])


STICKERS = st.integers(-12, 12) | st.integers(1 - 10**9, 10**9 - 1)


@given(st.lists(st.lists(STICKERS, min_size=1, max_size=6, unique=True), min_size=1, max_size=3))
def test_figurinhas_agrees_with_brute_force_and_knows_its_size(cases):
    text = lines([len(case), *case] for case in cases) + "0\n"
    expected = "\n".join(lines(sorted(orderings(case))) for case in cases)
    assert attempt("figurinhas", text) == (expected, [])
    assert validate(CATALOG.named("tenta"), Source(text.encode())).answer_size == len(expected)


LARGEST = {
    "loteria": lambda: "".join(workloads.loteria_case(10_000, 10, k) for k in (100, 11)) + "0 0 0",
    "terraformacao": lambda: workloads.terraformacao(100, 10_000),
    "figurinhas": lambda: "".join(workloads.figurinhas_case(n, 1 - 10**9) for n in (8, 7, 8)) + "0",
}


@pytest.mark.needs("gcc", "g++")
@pytest.mark.parametrize("problem", LARGEST)
def test_the_largest_inputs_agree_with_the_baselines(problem, baselines):
    text = LARGEST[problem]()
    theirs = subprocess.run([baselines[problem]], input=text, capture_output=True, text=True)
    assert (attempt(problem, text)[0] == theirs.stdout) is True


@pytest.mark.parametrize("case", ["3 4 5 4", "3 4 5 0", "3 4 5 101", "300 4 5 44"])
def test_the_vectorised_rules_catch_one_fault_in_a_large_case(case):
    _, faults = attempt("loteria", "1000 4 100\n" + "1 2 3 4\n" * 999 + f"{case}\n0 0 0\n")
    assert [fault.line for fault in faults] == [1001]
