"""`Tokens`, and the plain way to split text into them. `bulk` has the fast way."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Values: TypeAlias = "NDArray[np.int64] | list[int] | list[bytes] | list[int | bytes]"


class Tokens(NamedTuple):
    """A run of tokens, with the line ends among them."""

    values: Values
    ends: bytes  # one byte per token: 1 if it is the last on its line
    are_integers: bool


def one_by_one(text: bytes) -> Tokens:
    """Split `text` into tokens: integers if every one is an integer, and otherwise bytes."""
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


def as_list(values: Values) -> list[int | bytes]:
    return list(values) if isinstance(values, list) else values.tolist()
