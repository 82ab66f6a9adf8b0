"""The `numbers` comparison, which requires the same numbers, whatever text is around them.

With `at_end`, only the output's last numbers count.
"""

import re

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.vpl.terminal import joined_text, terminal_text
from pipeline.messages.notes import note
from pipeline.reading.source import Source

_RUN = re.compile(rb"[0-9+.-][0-9+.eE-]*")
# C++ streams read a run to its end even where that is no number, as with `-` and `1e`: it is 0.
_INTEGER = re.compile(rb"[+-]?[0-9]*")
_REAL = re.compile(rb"[+-]?(?:\.|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]*)?)")
_INTEGER_LIMIT, _TOLERANCE = 2**63, 1e-4


def is_number(token: bytes) -> bool:
    return token not in (b"", b".") and bool(_INTEGER.fullmatch(token) or _REAL.fullmatch(token))


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    wanted, found = _numbers_in(expected), normalized(given, expected, got, how)
    if len(found) == len(wanted) and all(map(_is_alike, wanted, found)):
        return None
    agreed = next((at for at, same in enumerate(map(_is_alike, wanted, found)) if not same), 0)
    start = max(0, agreed - 2)
    return Mismatch(
        "WA",
        note(
            "numbers-differ",
            "expected the numbers '{expected}', but the output has '{got}'",
            expected=("… " if start else "") + joined_text(wanted[start:]),
            got=("… " if start else "") + joined_text(found[start:]),
        ),
    )


def normalized(given: Source, expected: Source, got: Source, how: Comparison) -> list[bytes]:
    """Return the numbers of the output that are compared."""
    wanted, found = _numbers_in(expected), _numbers_in(got)
    return found[max(0, len(found) - len(wanted)) :] if how.at_end else found


def _numbers_in(output: Source) -> list[bytes]:
    return list(filter(is_number, _RUN.findall(terminal_text(output))))


def _is_alike(wanted: bytes, found: bytes) -> bool:
    expected, got = _value(wanted), _value(found)
    if isinstance(expected, int):
        return isinstance(got, int) and got == expected
    return abs(expected - got) < _TOLERANCE * (abs(expected) or 1)


def _value(number: bytes) -> int | float:
    """Return a number as C++ streams read it: an integer is clamped to 64 bits."""
    is_integer = _INTEGER.fullmatch(number)
    try:
        real = float(number)
    except ValueError:
        return 0 if is_integer else 0.0
    if not is_integer:
        return real
    if abs(real) >= 2 * _INTEGER_LIMIT:  # Python refuses to read thousands of digits
        return _INTEGER_LIMIT - 1 if real > 0 else -_INTEGER_LIMIT
    whole = int(re.sub(rb"^([+-]?)0+(?=[0-9])", rb"\1", number))
    return max(-_INTEGER_LIMIT, min(whole, _INTEGER_LIMIT - 1))
