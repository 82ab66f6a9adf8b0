"""The `spaced` comparison, which requires the same tokens on the same lines, however spaced."""

import re
from collections.abc import Iterator

from pipeline.compare.differences import compare_views
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import tidy_lines
from pipeline.reading.source import Source

_GAP = re.compile(rb"[^\S\n]+")


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    return compare_views(expected, got, _single_spaced)


def _single_spaced(source: Source) -> Iterator[bytes]:
    """Yield the lines with one space between tokens and none before the first.

    Each block from `tidy_lines` ends with a token, so no gap is split between two blocks.
    """
    for number, block in enumerate(tidy_lines(source)):
        block = _GAP.sub(b" ", block).replace(b"\n ", b"\n")
        yield block if number else block.lstrip(b" ")
