"""The `quoted` comparison, which requires the same bytes, or with `at_end` the same last bytes.

One extra line end is forgiven, and so is how accents are composed.
"""

from pipeline.compare.differences import compare_views
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import composed
from pipeline.compare.vpl.terminal import terminal_text
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    answer, output = composed(expected.read(0, expected.size)), terminal_text(got)
    if answer and not answer.endswith(b"\n"):
        output = output.removesuffix(b"\n")
    if how.at_end and output.endswith(answer):
        return None
    if how.at_end:  # report the difference only within the lines that should agree
        count = len(answer.splitlines())
        output = b"".join(output.splitlines(keepends=True)[-count:])
    return compare_views(Source(answer), Source(output), Source.blocks)
