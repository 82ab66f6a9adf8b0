"""The `tokens` comparison, which compares tokens as the ICPC default validator does."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import partial
from math import ceil, isfinite, log10

from pipeline.compare.differences import layout_fault, wrong_token
from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import composed, composed_from, first_difference, spacing, spot_at
from pipeline.reading.source import Source

_FLOAT = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_WIDE = Context(prec=40, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    difference = first_difference(expected.blocks(), got.blocks())
    if difference is None:
        return None
    is_alike = partial(_is_alike, how=how)
    view = partial(composed_from, start=difference.token_start)
    if wrong := wrong_token(expected, got, view, difference.token_start, is_alike):
        return wrong
    if how.space_change_sensitive and (gap := first_difference(spacing(expected), spacing(got))):
        ours, theirs = (spot_at(spacing(each), gap.offset) for each in (expected, got))
        return Mismatch("PE", layout_fault(ours, theirs))
    return None


def normalized(given: Source, expected: Source, got: Source, how: Comparison) -> list[bytes]:
    """Return the output's tokens, rounded and in lower case as far as the options allow."""

    def plain(token: bytes) -> bytes:
        if how.has_tolerance and _FLOAT.fullmatch(token):
            return rounded(float(token), how)
        return token if how.case_sensitive else token.lower()

    return list(map(plain, composed(got.read(0, got.size)).split()))


def rounded(value: float, how: Comparison) -> bytes:
    """Return `value` rounded to the digits that the tolerance leaves certain."""
    allowed = how.allowed_error(value)
    if allowed == 0 or not isfinite(value + allowed):
        return repr(value or 0.0).encode()
    exponent = ceil(log10(allowed))
    return f"{round(Decimal(value).scaleb(-exponent))}e{exponent}".encode()


def _is_alike(expected: bytes, got: bytes, how: Comparison) -> bool:
    if how.has_tolerance and _FLOAT.fullmatch(expected):
        return bool(_FLOAT.fullmatch(got)) and _is_near(expected, got, how)
    return not how.case_sensitive and expected.lower() == got.lower()


def _is_near(expected: bytes, got: bytes, how: Comparison) -> bool:
    """Return whether two numbers agree within the tolerance, as doubles.

    If the expected one is too large for a double, their ratio is tested instead.
    """
    if isfinite(value := float(expected)):
        return abs(float(got) - value) <= how.allowed_error(value)
    ratio = _WIDE.divide(*(_WIDE.create_decimal(each.decode()) for each in (got, expected)))
    return abs(float(ratio) - 1) <= (how.relative_tolerance or 0)
