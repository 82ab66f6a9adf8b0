"""The generated tests reach the bounds, and catch the mistakes that students make."""

import hashlib
import subprocess
from functools import cache

import numpy as np
import pytest

from pipeline import check
from pipeline.compare.assessing import compare
from pipeline.compare.options import Comparison
from pipeline.kit.generating import generate
from pipeline.kit.parser import Parser
from pipeline.reading.source import Source
from tests.problems.mistakes import PROGRAMS, program
from tests.support.solving import CATALOG, attempt

PROBLEMS = ["loteria", "terraformacao", "figurinhas"]


@cache
def named_tests(problem, seed):
    return list(generate(CATALOG.named(problem), seed))


def generated(problem, seed=1):
    tests = [text for _, text in named_tests(problem, seed)]
    assert tests
    return tests


def cases_in(problem, text):
    return [parsed.case for parsed in Parser(CATALOG.named(problem), Source(text))]


@cache
def key_of(problem, text):
    return attempt(problem, text)[0].encode()


@pytest.mark.needs("gcc")
@pytest.mark.parametrize(
    ("problem", "mistake"),
    [(problem, each) for problem in PROBLEMS for each in (None, *PROGRAMS[problem][1])],
)
def test_a_program_passes_only_if_it_has_no_mistake(problem, mistake):
    source = program(problem, mistake).encode()
    subprocess.run(["gcc", "-w", "-x", "c", "-"], input=source, check=True)

    def passes(text):
        got = subprocess.run("./a.out", input=text, capture_output=True, timeout=60).stdout
        return not compare(Source(key_of(problem, text)), Source(got), Comparison())

    assert all(map(passes, generated(problem))) == (mistake is None)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_tests_are_strictly_valid_and_follow_the_seed(problem):
    tests = generated(problem)
    assert [fault for text in tests for fault in check(problem, text, strict=True)] == []
    again = [text for _, text in generate(CATALOG.named(problem), 1)]
    assert (again == tests, generated(problem, 7) == tests) == (True, False)


@pytest.mark.parametrize(
    ("problem", "digest"),
    [
        ("loteria", "1fc6558b4cdc690b"),
        ("terraformacao", "d18526107573d01d"),
        ("figurinhas", "fd375b2f7c543722"),
    ],
)
def test_a_seed_keeps_the_tests_that_it_had_in_the_first_release(problem, digest):
    first = (named_tests(problem, seed)[:25] for seed in (1, 7))
    kept = [(f"{name}", text) for tests in first for name, text in tests]
    assert hashlib.sha256(repr(kept).encode()).hexdigest().startswith(digest)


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
