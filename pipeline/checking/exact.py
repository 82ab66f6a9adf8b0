"""The same bytes."""

from pipeline.checking.differences import compare_views
from pipeline.checking.options import Comparison
from pipeline.checking.verdicts import Mismatch
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    return compare_views(expected, got, Source.blocks)
