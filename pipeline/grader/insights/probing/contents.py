"""Reads a prepared test's files."""

from typing import NamedTuple

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import ANSWER, INPUT, PreparedTest


class Contents(NamedTuple):
    input: bytes
    answer: bytes


def contents_of(test: PreparedTest, context: GradingContext) -> Contents:
    paths = (context.prepared / f"{test.stem}{suffix}" for suffix in (INPUT, ANSWER))
    return Contents(*(each.read_bytes() for each in paths))


def input_as_given(test: PreparedTest, context: GradingContext) -> bytes:
    """Return a test's input without any line end that we added."""
    given = (context.prepared / f"{test.stem}{INPUT}").read_bytes()
    return given.removesuffix(b"\n") if test.has_our_line_end else given


def size_of(test: PreparedTest, context: GradingContext) -> int:
    """Return the size of a test's input, in bytes."""
    return (context.prepared / f"{test.stem}{INPUT}").stat().st_size
