"""The same lines, whatever the encoding, the line ends and the whitespace after the last token."""

from pipeline.compare.differences import compare_views
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import tidy_lines
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    return compare_views(expected, got, tidy_lines)
