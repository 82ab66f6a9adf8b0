"""The quick reader and solving in parts may only accept, and give what the ordinary way does."""

import subprocess
import sys
from random import Random
from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import Case, ClosedBy, Counted, IntArray, Problem, Rejected, Rule, UntilEnd
from pipeline.jobs.splitting import answer_in_parts
from pipeline.kit.parser import Parser
from pipeline.kit.solving import solve
from pipeline.problems.registry import Registry
from pipeline.reading.source import Source
from tests.benchmarks import workloads
from tests.support.command import FIXTURES


class Point(Case):
    x: Annotated[int, Rule(ge=0)]
    y: float


class Mixed(Case):
    N: Annotated[int, Rule(ge=0, le=3)]
    weight: float
    rest: list[int]
    pairs: Annotated[list[tuple[int, float]], Rule(le=9)]
    points: list[Point]
    column: IntArray

    @classmethod
    def read(cls, reader):
        n, weight = reader.values("N", "weight")
        reader.row("rest", same_line=weight > 2)
        reader.rows("pairs", count="N")
        reader.rows("points", count=n - 1)
        reader.rows("column", count=2)


def framed(framing):
    members = {"name": "mixed", "schema": Mixed, "cases": framing, "solve": repr}
    return type("Own", (Problem,), members)()


MIXED = "2 2.5 7 8\n1 0.5\n2 3\n4 1e1\n5\n6\n2 1\n9\n1 1\n1 1\n0 0\n3\n4\n"
INPUTS = [
    (Registry().get("loteria"), "2 2 4\n1 2\n3 1\n1 3 4\n2 1 4\n" * 3 + "0 0 0\n"),
    (Registry().get("figurinhas"), "3 1 -2 0\n1 0\n2 2 1\n" * 3 + "0\n"),
    (framed(UntilEnd()), MIXED * 3),
    (framed(UntilEnd()), MIXED.replace(".", "").replace("e", "") * 3),
    (framed(Counted(at_most=9)), "6\n" + MIXED * 3),
    (framed(ClosedBy("2 0")), MIXED * 3 + "2 0\n"),
]
NOISE = [*" \n0123-.,x", "", "\n\n", ".0", "\n0 0 0\n", "\n0\n", "9" * 20, "1_0"]


def reading_of(problem, text, block_size, is_quick):
    parser, cases = Parser(problem, Source(text.encode(), block_size)), []
    if not is_quick:
        parser._quick = None
    try:
        cases.extend(repr(each.case) for each in parser)
    except Rejected as rejected:
        return cases, rejected.diagnostics
    return cases, parser.warnings, parser.count, parser.is_whole


@settings(max_examples=600)
@given(
    st.sampled_from(INPUTS),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 2), st.sampled_from(NOISE)), max_size=2),
    st.sampled_from([30, 70, 4096]),
)
def test_the_quick_reader_changes_no_case_and_no_message(given_input, damage, block_size):
    problem, text = given_input
    for share, length, noise in damage:
        at = int(share * len(text))
        text = text[:at] + noise + text[at + length :]
    quick, ordinary = (reading_of(problem, text, block_size, each) for each in (True, False))
    assert quick == ordinary


@pytest.mark.parametrize("problem, text", INPUTS)
def test_it_takes_most_cases_that_are_laid_out_plainly(problem, text):
    parser = Parser(problem, Source(text.encode()))
    ordinary, read_case = [], parser._read_case
    parser._read_case = lambda: ordinary.append(1) or read_case()
    assert len(list(parser)) >= 6 > 2 >= len(ordinary)


def test_an_input_in_parts_has_the_same_answer_or_none():
    chance = Random(1)
    # The lines of these draws could be taken for the first line of a case.
    doubtful = "".join(workloads.loteria_case(chance.randint(1, 2), 3, 4) for _ in range(30_000))
    plain = "".join(f"2 {10**8 + n} {-(10**8) - n}\n" for n in range(25_000))
    for name, text in (("loteria", doubtful + "0 0 0\n"), ("figurinhas", plain + "0\n")):
        problem, source = Registry().get(name), Source(text.encode())
        if (parts := answer_in_parts(problem, source, workers=2)) or name == "figurinhas":
            assert b"".join(parts) == b"".join(solve(problem, source, 1 << 25)[0])
    for flaw in ("0\n", "2 1 1\n", "2\n1 2\n", "2,1,2\n"):
        text = "2 1 2\n" * 10 + flaw + plain + "0\n"
        assert answer_in_parts(problem, Source(text.encode()), workers=2) is None


def test_a_solver_that_counts_its_cases_is_given_each_once():
    class Width(Case):
        n: int

    class Counting(Problem):
        name, schema, cases, seen = "counting", Width, UntilEnd(), 0

        def solve(self, case):
            self.seen += 1
            return str(self.seen).rjust(case.n)

        def answer_size(self, case):
            return case.n + 1

    blocks, _ = solve(Counting(), Source(b"500\n" * 70_000), 1 << 30)
    assert list(map(int, b"".join(blocks).split())) == list(range(1, 70_001))
    with pytest.raises(Rejected):
        solve(Counting(), Source(b"500\n" * 70_000 + b"x\n"), 1 << 30)


def test_a_problem_that_has_no_array_is_solved_without_numpy():
    script = (
        "import sys, pathlib, pipeline; pipeline.solve('terraformacao', pathlib.Path(sys.argv[1]));"
        "assert 'numpy' not in sys.modules"
    )
    sample = FIXTURES / "inputs/solved/terraformacao_sample.in"
    subprocess.run([sys.executable, "-c", script, sample], check=True)
