"""Rules for whole lines of an input: their longest length, and how quotes and brackets nest."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Self

from pipeline.grader.insights.probing.shapes.values import is_text

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_WORDS = re.compile(r'[^][(){}"\\\s](?:[^][(){}"\\]*[^][(){}"\\\s])?')  # between those signs


@dataclass(frozen=True)
class LineRules:
    """The rules that a new line must keep. A field that is None sets no rule."""

    longest: int | None = None  # in characters, for a text: a program may keep it in a buffer
    nestings: Set[str] | None = None  # those of the tests, if their quotes and brackets all pair up

    @classmethod
    def of(cls, lines: Sequence[str]) -> Self:
        words = [word for each in lines for word in each.split()]
        return cls(
            longest=max(map(len, lines)) if is_text(words) else None,
            nestings=set(map(_nesting_of, lines)) if _has_pairs(lines) else None,
        )

    def allow(self, line: str) -> bool:
        is_short = self.longest is None or len(line) <= self.longest
        return is_short and (self.nestings is None or _nesting_of(line) in self.nestings)


def _has_pairs(lines: Sequence[str]) -> bool:
    """Return whether the lines have quotes or brackets, and each closes all that it opens."""
    has_any = any(sign in each for each in lines for sign in ('"', *_BRACKETS))
    return has_any and all(map(_is_paired, lines))


def _is_paired(line: str) -> bool:
    are_closed = all(line.count(left) == line.count(right) for left, right in _BRACKETS.items())
    return are_closed and line.count('"') % 2 == 0


def _nesting_of(line: str) -> str:
    """Return a line's quotes, brackets and backslashes, with `a` for the words between them."""
    return _WORDS.sub("a", line)
