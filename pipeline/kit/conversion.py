"""Converts one token to the kind of value that its field holds."""

import re
from typing import Any, NamedTuple

from pipeline.messages.text import Text

INTEGER = re.compile(rb"[-+]?\d+")
DECIMAL = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,4})?")
MOST_DIGITS = 4000  # int() refuses a little more
UNREADABLE = ("not-an-integer", "not-a-number", "ambiguous-comma")
_COMMA = re.compile(rb"[-+]?[\d.]*\d,\d[\d,.]*")
_FIRST_PLACEHOLDER = 1 << 62


class Unreadable(NamedTuple):
    """The reason why a token could not be converted."""

    code: str
    complaint: str
    hint: str | None = None


def convert(token: int | bytes, kind: type) -> int | str | Unreadable:
    """Return the token as a value for a field of type `kind`, or the reason why it is not one.

    Decimals stay text until pydantic reads them, so that `2.50` is written back as it came.
    """
    if isinstance(token, int):
        return token
    if kind is str:
        return token.decode()
    if INTEGER.fullmatch(token):
        digits = token.lstrip(b"+-").lstrip(b"0") or b"0"
        if len(digits) > MOST_DIGITS:
            return Unreadable(
                "out-of-bounds",
                Text("has over {most} digits: it is out of bounds", most=MOST_DIGITS),
            )
        return -int(digits) if token.startswith(b"-") else int(digits)
    if _COMMA.fullmatch(token):
        hint = Text("write integers with no comma, and put spaces between numbers")
        if kind is float:
            hint = Text("write decimals with a point, and put spaces between numbers")
        complaint = Text("could be a decimal, a number with a thousands mark, or two numbers")
        return Unreadable("ambiguous-comma", complaint, hint)
    if kind is float:
        is_decimal = DECIMAL.fullmatch(token)
        return token.decode() if is_decimal else Unreadable("not-a-number", Text("is not a number"))
    return Unreadable("not-an-integer", Text("is not an integer"), _integer_hint(token))


def placeholder(position: int, kind: type) -> int | str:
    """Return a placeholder for a missing or unreadable value, so the others can be validated."""
    return f"\0{position}" if kind is str else _FIRST_PLACEHOLDER + position


def is_placeholder(value: Any) -> bool:
    """Return whether `value` is or holds a placeholder. A nested case counts as one."""
    if isinstance(value, list | tuple):
        return any(map(is_placeholder, value))
    if isinstance(value, str):
        return value.startswith("\0")
    return isinstance(value, dict) or (
        value is not None and _FIRST_PLACEHOLDER <= value < _FIRST_PLACEHOLDER + (1 << 40)
    )


def _integer_hint(token: bytes) -> str | None:
    if DECIMAL.fullmatch(token):
        return Text("write whole numbers with no decimal point, thousands mark or exponent")
    if INTEGER.fullmatch(token.translate(bytes.maketrans(b"OoIl", b"0011"))):
        return Text("a letter may have been typed for the digit 0 or 1")
    return None
