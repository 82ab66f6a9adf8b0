"""The `lines` comparison, which requires the same lines.

It ignores the encoding, how accents are composed, the kind of line end, and whitespace at the end
of a line or of the output.
"""

from pipeline.compare.differences import compare_views
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import tidy_lines
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    return compare_views(expected, got, tidy_lines)
