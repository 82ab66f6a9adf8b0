"""Splits text that holds only unsigned integers into tokens, quickly, with numpy."""

import numpy as np

from pipeline.reading.tokens import Tokens

_MOST_DIGIT_PAIRS = 9  # 18 digits always fit in 64 bits
_HAS_MORE_DIGITS = 128

# Freeing one large block makes glibc keep the work arrays' memory between calls. Without
# this, page faults take as long as the arithmetic.
np.empty(8 << 20, np.uint8)


def line_breaks_in(text: bytes) -> int:
    """Count the line breaks in `text`, ten times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def in_bulk(text: bytes) -> Tokens | None:
    """Return the tokens of `text`, or None unless all are unsigned integers that fit in 64 bits."""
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
    lines = breaks - 1 if text.endswith(b"\n") else breaks  # the padding added one break
    if np.count_nonzero(ends) != lines:  # trailing spaces, blank lines
        after = np.searchsorted(last_digits, np.flatnonzero(is_break[3:]))
        ends[after[after > 0] - 1] = True
    return Tokens(values, ends.tobytes(), True)
