"""Splits text into tokens: with numpy when it is all plain digits, one by one otherwise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.int64] | list[int] | list[bytes] | list[int | bytes]

_BULK_FROM = 1024  # below this many bytes, numpy's fixed cost is more than it saves
_MOST_DIGIT_PAIRS = 9  # 18 digits always fit in 64 bits
_HAS_MORE_DIGITS = 128

# Freeing one large block makes glibc keep the work arrays' memory between calls. Without
# this, page faults take as long as the arithmetic.
np.empty(8 << 20, np.uint8)


class Tokens(NamedTuple):
    values: Values
    ends: bytes  # a byte a token: 1 if it is the last on its line
    are_integers: bool


def tokenize(text: bytes, ends_line: bool) -> Tokens:
    """`ends_line` is false if more tokens follow on the last line of `text`."""
    tokens = (len(text) >= _BULK_FROM and in_bulk(text)) or one_by_one(text)
    if tokens.ends and not ends_line and b"\n" not in text[len(text.rstrip()) :]:
        return tokens._replace(ends=tokens.ends[:-1] + b"\0")
    return tokens


def one_by_one(text: bytes) -> Tokens:
    words = text.split()
    ends = bytearray(len(words))
    position = -1
    for line in text.split(b"\n"):
        if count := len(line.split()):
            position += count
            ends[position] = 1
    if b"_" not in text:  # int() would read 1_000
        try:
            return Tokens(list(map(int, words)), bytes(ends), True)
        except ValueError:
            pass
    return Tokens(words, bytes(ends), False)


def in_bulk(text: bytes) -> Tokens | None:
    """None unless `text` holds only unsigned integers that fit in 64 bits."""
    padded = np.frombuffer(b"".join((b"   ", text.replace(b"\t", b" "), b"\n")), np.uint8)
    digits = padded - ord("0")
    is_digit = digits < 10
    is_break = padded == ord("\n")
    breaks = np.count_nonzero(is_break)
    if np.count_nonzero(is_digit) + breaks + np.count_nonzero(padded == ord(" ")) != len(padded):
        return None

    # For each byte of the text: the two digits that end there, and whether more come before.
    digits *= is_digit.view(np.uint8)
    pairs = digits[2:-1] * 10
    pairs += digits[3:]
    pairs |= (is_digit[1:-2] & is_digit[2:-1]).view(np.uint8) * _HAS_MORE_DIGITS

    last_digits = np.flatnonzero(is_digit[3:-1] > is_digit[4:])
    found = pairs.take(last_digits)
    values = (found & (_HAS_MORE_DIGITS - 1)).astype(np.int64)
    longer = np.flatnonzero(found >= _HAS_MORE_DIGITS)
    for pair in range(1, _MOST_DIGIT_PAIRS):
        if not len(longer):
            break
        found = pairs.take(last_digits[longer] - 2 * pair)
        values[longer] += (found & (_HAS_MORE_DIGITS - 1)).astype(np.int64) * 100**pair
        longer = longer[found >= _HAS_MORE_DIGITS]
    if len(longer):
        return None

    ends = is_break[4:].take(last_digits)
    if np.count_nonzero(ends) != breaks - text.endswith(b"\n"):  # trailing spaces, blank lines
        after = np.searchsorted(last_digits, np.flatnonzero(is_break[3:]))
        ends[after[after > 0] - 1] = True
    return Tokens(values, ends.tobytes(), True)
