"""The short runs of tokens by which programs are compared."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.grader.insights.similarity.tokens import Kind, Token

LONGEST = 8


class TokenRun(NamedTuple):
    """Up to `LONGEST` tokens in a row."""

    shape: int  # the same for runs that differ only in the program's own names
    start: int
    size: int


def runs_in(tokens: list[Token]) -> Iterator[TokenRun]:
    """A string's words count only by themselves, so that rewording it hides nothing around it."""
    shapes = [each.text if each.kind is Kind.FIXED else each.kind.value for each in tokens]
    for start, first in enumerate(tokens):
        shape = 0
        for size, each in enumerate(shapes[start : start + LONGEST], 1):
            shape = hash((shape, each))
            is_lone_string = size == 1 and first.kind is Kind.STRING
            yield TokenRun(hash((shape, first.text)) if is_lone_string else shape, start, size)


def feature_of(shape: int, occurrence: int) -> int:
    return hash((shape, occurrence))


def features_of(shapes: list[int]) -> list[int]:
    """Each repeat of a run is a feature of its own."""
    counts: dict[int, int] = {}
    features = []
    for shape in shapes:
        counts[shape] = counts.get(shape, 0) + 1
        features.append(feature_of(shape, counts[shape]))
    return features
