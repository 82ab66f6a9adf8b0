"""The same tokens, as the ICPC default validator compares them."""

from functools import partial
from math import isfinite

from pipeline.checking.differences import layout_fault, wrong_token
from pipeline.checking.options import Comparison
from pipeline.checking.verdicts import Mismatch
from pipeline.checking.views import first_difference, spacing, spot_at
from pipeline.kit.conversion import DECIMAL
from pipeline.reading.source import Source


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    difference = first_difference(expected.blocks(), got.blocks())
    if difference is None:
        return None
    is_alike = partial(_is_alike, how=how)
    if wrong := wrong_token(expected, got, Source.blocks, difference.token_start, is_alike):
        return wrong
    if how.space_change_sensitive and (gap := first_difference(spacing(expected), spacing(got))):
        ours, theirs = (spot_at(spacing(each), gap.offset) for each in (expected, got))
        return Mismatch("PE", layout_fault(ours, theirs))
    return None


def _is_alike(key: bytes, answer: bytes, how: Comparison) -> bool:
    absolute, relative = how.absolute_tolerance, how.relative_tolerance
    if (absolute is not None or relative is not None) and DECIMAL.fullmatch(key):
        if not DECIMAL.fullmatch(answer) or not isfinite(float(key)):
            return False
        allowed = max(absolute or 0, (relative or 0) * abs(float(key)))
        return abs(float(answer) - float(key)) <= allowed
    return not how.case_sensitive and key.lower() == answer.lower()
