"""The `exact` comparison, which requires the same bytes."""

from pipeline.compare.differences import compare_views
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    return compare_views(expected, got, Source.blocks)
