"""Turns a checked output into a test's result."""

import hashlib
from collections.abc import Iterable

from pipeline.compare.verdicts import CheckResult
from pipeline.compare.views import is_same, opening_of
from pipeline.grader.judging.run_results import TestResult, outcome
from pipeline.reading.source import Source

LONGEST_SHOWN = 2000  # characters of an input, an answer or an output
BYTES_SHOWN = 4 * LONGEST_SHOWN + 4  # enough for those and one more, in any encoding


def result_of_output(name: str, checked: CheckResult, answer: Source, got: Source) -> TestResult:
    """Return a test's result, with the start of the output unless that equals the answer."""
    if mismatch := checked.mismatch:
        if not (mismatch.file or mismatch.got):
            mismatch = mismatch._replace(got=opening_of(got))
        return outcome(name, **mismatch._asdict(), credit=checked.credit)
    shown_output = None if is_same(answer, got) else opening_of(got)
    return outcome(name, "AC", got=shown_output, credit=checked.credit)


def output_digest_of(normalized: Iterable[bytes]) -> str | None:
    """Return a short digest of a normalized output, or None if the output is blank."""
    digest = hashlib.sha256()
    blank = digest.hexdigest()
    for block in normalized:
        digest.update(block)
    return None if digest.hexdigest() == blank else digest.hexdigest()[:16]
