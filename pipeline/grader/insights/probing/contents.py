"""Reads a prepared test's files."""

from pathlib import Path

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import PreparedTest


def input_path(test: PreparedTest, context: GradingContext) -> Path:
    return context.prepared / test.input_file


def answer_path(test: PreparedTest, context: GradingContext) -> Path:
    return context.prepared / test.answer_file


def input_as_given(test: PreparedTest, context: GradingContext) -> bytes:
    """Return a test's input without any line end that we added."""
    given = input_path(test, context).read_bytes()
    return given.removesuffix(b"\n") if test.has_our_line_end else given


def input_size(test: PreparedTest, context: GradingContext) -> int:
    return input_path(test, context).stat().st_size
