"""Checks the files that a test asks a program to write."""

from collections.abc import Mapping
from pathlib import Path

from pipeline.compare.assessing import compare
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import opening_of
from pipeline.grader.checking.setups import Setup
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.reading.source import Source, open_source


def mismatch_in_files(
    left: Mapping[str, bytes], given: Source, setup: Setup, comparison: Comparison
) -> Mismatch | None:
    """Compare the files that a run `left` with the test's, and return the first difference."""
    for name in setup.call.kept_files:
        shown = printable(name)
        with open_source(Path(setup.written, name)) as expected:
            if name not in left:
                said = note("file-not-written", "it did not write the file {file}", file=shown)
                return Mismatch("WA", said, expected=opening_of(expected), file=shown)
            got = Source(left[name])
            if found := compare(expected, got, comparison, given=given):
                return found._replace(
                    expected=found.expected or opening_of(expected),
                    got=found.got or opening_of(got),
                    failure_kind=None,
                    file=shown,
                )
    return None


def size_of_files(setup: Setup) -> int:
    """Return the size of the largest file that a test asks for."""
    sizes = (Path(setup.written, name).stat().st_size for name in setup.call.kept_files)
    return max(sizes, default=0)
