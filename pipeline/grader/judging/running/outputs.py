"""Turns a checked output into a test's result."""

import hashlib
from collections.abc import Iterable

from pipeline.compare.verdicts import CheckResult
from pipeline.compare.views import is_same, opening_of
from pipeline.grader.judging.results import TestResult, outcome
from pipeline.reading.source import Source

LONGEST_SHOWN = 2000  # characters of an input or an answer


def assessed(name: str, checked: CheckResult, answer: Source, got: Source) -> TestResult:
    """Return a test's result, with the start of the output unless that equals the answer."""
    if mismatch := checked.mismatch:
        shown = (
            mismatch if mismatch.file or mismatch.got else mismatch._replace(got=opening_of(got))
        )
        return outcome(name, **shown._asdict(), credit=checked.credit)
    shown_output = None if is_same(answer, got) else opening_of(got)
    return outcome(name, "AC", got=shown_output, credit=checked.credit)


def digest_of(normalized: Iterable[bytes]) -> str | None:
    """Return a short digest of a normalized output, or None if the output is blank."""
    digest = hashlib.sha256()
    blank = digest.hexdigest()
    for block in normalized:
        digest.update(block)
    return None if digest.hexdigest() == blank else digest.hexdigest()[:16]
