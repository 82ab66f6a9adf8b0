"""The `numbers` comparison, which requires the same numbers, whatever text is around them.

With `at_end`, only the output's last numbers count.
"""

import re
from collections.abc import Iterator

from pipeline.compare.options import Comparison
from pipeline.compare.screens.shown import as_text, shown_in
from pipeline.compare.verdicts import Mismatch
from pipeline.messages.notes import note
from pipeline.reading.source import Source

_RUN = re.compile(rb"[0-9+.-][0-9+.eE-]*")
# C++ streams read a run to its end even where that is no number, as with `-` and `1e`: it is 0.
_INTEGER = re.compile(rb"[+-]?[0-9]*")
_REAL = re.compile(rb"[+-]?(?:\.|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]*)?)")
_LONGEST_INTEGER, _TOLERANCE = 2**63, 1e-4


def is_number(token: bytes) -> bool:
    return token not in (b"", b".") and bool(_INTEGER.fullmatch(token) or _REAL.fullmatch(token))


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    wanted, found = list(_numbers_in(shown_in(expected))), normalized(given, expected, got, how)
    if len(found) == len(wanted) and all(map(_is_alike, wanted, found)):
        return None
    agreed = next((at for at, same in enumerate(map(_is_alike, wanted, found)) if not same), 0)
    start = max(0, agreed - 2)
    return Mismatch(
        "WA",
        note(
            "numbers-differ",
            "expected the numbers '{expected}', but the output has '{got}'",
            expected=("… " if start else "") + as_text(wanted[start:]),
            got=("… " if start else "") + as_text(found[start:]),
        ),
    )


def normalized(given: Source, expected: Source, got: Source, how: Comparison) -> list[bytes]:
    """Return the numbers of the output that are compared."""
    wanted, found = (list(_numbers_in(shown_in(each))) for each in (expected, got))
    return found[max(0, len(found) - len(wanted)) :] if how.at_end else found


def _numbers_in(text: bytes) -> Iterator[bytes]:
    return filter(is_number, _RUN.findall(text))


def _is_alike(wanted: bytes, found: bytes) -> bool:
    expected, got = _value(wanted), _value(found)
    if isinstance(expected, int):
        return isinstance(got, int) and got == expected
    return abs(expected - got) < _TOLERANCE * (abs(expected) or 1)


def _value(number: bytes) -> int | float:
    is_integer = _INTEGER.fullmatch(number)
    try:
        real = float(number)
    except ValueError:
        return 0 if is_integer else 0.0
    if not is_integer:
        return real
    if abs(real) >= 2 * _LONGEST_INTEGER:  # Python refuses to read thousands of digits
        return _LONGEST_INTEGER - 1 if real > 0 else -_LONGEST_INTEGER
    whole = int(re.sub(rb"^([+-]?)0+(?=[0-9])", rb"\1", number))
    return max(-_LONGEST_INTEGER, min(whole, _LONGEST_INTEGER - 1))
