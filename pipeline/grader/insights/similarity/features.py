"""Extracts the features by which programs are compared: short runs of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.grader.insights.similarity.tokens import Kind, Token

LONGEST = 8


class TokenRun(NamedTuple):
    """A run of up to `LONGEST` consecutive tokens."""

    shape: int  # the same for runs that differ only in the program's own names
    start: int
    size: int


def runs_in(tokens: list[Token]) -> Iterator[TokenRun]:
    """Yield every run of 1 to `LONGEST` tokens.

    A string's text counts only in the run of that string alone, so rewording it does not hide the
    code around it.
    """
    shapes = [each.text if each.kind is Kind.FIXED else each.kind.value for each in tokens]
    for start, first in enumerate(tokens):
        shape = 0
        for size, each in enumerate(shapes[start : start + LONGEST], 1):
            shape = hash((shape, each))
            is_lone_string = size == 1 and first.kind is Kind.STRING
            yield TokenRun(hash((shape, first.text)) if is_lone_string else shape, start, size)


def feature_of(shape: int, occurrence: int) -> int:
    """Return the id of the feature for the nth occurrence of a shape."""
    return hash((shape, occurrence))


def features_of(shapes: list[int]) -> list[int]:
    """Return a feature id for each shape. Each repeat of a shape is a distinct feature."""
    counts: dict[int, int] = {}
    features = []
    for shape in shapes:
        counts[shape] = counts.get(shape, 0) + 1
        features.append(feature_of(shape, counts[shape]))
    return features
