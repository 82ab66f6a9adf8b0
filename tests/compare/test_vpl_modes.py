"""The expected values were checked against VPL 4.4.2's own evaluator."""

import pytest

from pipeline.compare.options import Comparison
from pipeline.errors import PipelineError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.reading.source import Source
from tests.support.packages import loaded

CASES = {
    "5": {"Soma: 5\n": True, "5.0": False, "5.": False, "05": True, "2 + 3 = 5": False, "": False},
    "* 5": {"2 + 3 = 5": True, "5 6": False},
    "2.5": {"2.50001": True, "2.501": False, "2,5": False, "x=25e-1.": False, "25e-1": True},
    "0.0": {"0.00005": True, "0": True, "1": False},
    "3": {"1-2 3": True, "- 3": False, "fim. 3": True, "9" * 5000: False},
    "": {"ok": True, "1": False},
    "e primo": {"7 E PRIMO!\n": True, "nao e primo": True, "e primo 7": False, "primo": False},
    "É": {"é": False, "É.": True},
    '"a b"': {"a b": True, "a b\r\n": True, "a b\n\n": False, "a  b": False, "A b": False},
    '"a\n"': {"a\n": True, "a": False},
    '*"fim"': {"o fim\n": True, "fim.": False},
    "/^[[:digit:]]+$/": {"12": True, "12\n": False, "/^[[:digit:]]+$/": False},
    "/^b$/im": {"a\nB\nc": True, "ab": False},
    "/a.b/": {"a\nb": True, "A\nb": False},
    r"/\d/": {"d": True, "1": False},
    "sim\noutput=yes": {"yes": True, "sim": True, "nao": False},
}


def accepts(expected, outputs):
    (pair,) = loaded({"vpl_evaluate.cases": f"output={expected}"}).test_cases
    validator = OutputValidator(None, Comparison())
    check_results = {
        e: validator.check(Source(b""), [], Source(e.encode()), pair.setup) for e in outputs
    }
    return {output: check_result.mismatch is None for output, check_result in check_results.items()}


@pytest.mark.parametrize("expected", CASES)
def test_how_an_output_is_written_says_how_it_is_compared(expected):
    assert accepts(expected, CASES[expected]) == CASES[expected]


def test_a_pattern_that_would_fill_the_memory_is_refused():
    with pytest.raises(PipelineError, match="not a POSIX pattern"):
        accepts("/((a{9999}){9999}){9999}/", ["a"])
