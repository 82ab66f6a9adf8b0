"""Solves a large input on several cores, as a few smaller inputs.

Where a case begins can only be guessed. But if each part is a valid input once the closing line is
added, and draws no warning, then the guesses were right. Otherwise nothing is concluded here.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from pipeline.errors import ProblemError
from pipeline.kit.parser import Parser
from pipeline.kit.problem import ClosedBy, Problem
from pipeline.kit.solving import small_answer
from pipeline.pool.local import map_locally
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import BLOCK_SIZE, Source

_SMALLEST_PART = 256 << 10
_SEARCHED = 1 << 20  # bytes, for the start of a case
_MOST_GUESSES, _CASES_TRIED = 20, 3
_SHORT_BLOCK = 4096


class _Span(Source):
    """A span of an input, with a closing line added unless the span ends the input."""

    def __init__(self, whole: Source, span: range, closing: bytes, block_size: int) -> None:
        self._whole, self._span = whole, span
        self._closing = closing if span.stop < whole.size else b""
        self.size, self.block_size = len(span) + len(self._closing), block_size

    def read(self, start: int, count: int) -> bytes:
        own = self._span[start : start + count]
        text = self._whole.read(own.start, len(own))
        if not text.isascii():  # only the whole file can tell its encoding
            raise Rejected([])
        past = start - len(self._span)
        return text + self._closing[max(0, past) : max(0, past + count)]


def answer_in_parts(problem: Problem[Any], source: Source, workers: int) -> list[bytes] | None:
    """Return the blocks of the answer, or None if the input could not be solved in parts.

    The problem's `solve` must keep nothing from one case to the next.
    """
    count = min(workers, source.size // _SMALLEST_PART)
    if count < 2 or problem.heading or not isinstance(problem.cases, ClosedBy):
        return None
    closing = f"{problem.cases.terminator}\n".encode()
    found = (_case_after(source.size * n // count, problem, source) for n in range(1, count))
    cuts = sorted({0, *filter(None, found), source.size})
    spans = [range(*each) for each in pairwise(cuts)]

    def answer_to(span: range) -> bytes | None:
        with suppress(Rejected, ProblemError):
            return small_answer(problem, _Span(source, span, closing, BLOCK_SIZE))
        return None

    answers = dict(map_locally(answer_to, spans, count)) if len(spans) > 1 else {}
    parts = [each for span in spans if isinstance(each := answers.get(span), bytes)]
    if len(parts) != len(spans):
        return None
    gap = b"\n" if problem.blank_line_between_cases else b""
    return [each for part in parts for each in (gap, part)][1:]


def _case_after(offset: int, problem: Problem[Any], source: Source) -> int | None:
    """Return an offset after this one at which a case seems to begin, if one is found."""
    for start in islice(_lines_after(offset, source), _MOST_GUESSES):
        rest = _Span(source, range(start, source.size), b"", _SHORT_BLOCK)
        with suppress(Rejected, ProblemError):
            if Parser(problem, rest).starts_with_clean_cases(_CASES_TRIED):
                return start
    return None


def _lines_after(offset: int, source: Source) -> Iterator[int]:
    """Yield the offsets of the later lines that may begin a case.

    They are those with as many tokens as the file's first line, which does begin one.
    """
    tokens = len(source.read(0, _SHORT_BLOCK).partition(b"\n")[0].split())
    cut, *lines = source.read(offset, _SEARCHED).split(b"\n")
    offset += len(cut) + 1
    for line in lines:
        if len(line.split()) == tokens:
            yield offset
        offset += len(line) + 1
