"""Divides a list's pieces into items: of a fixed size, or of the size that a heading gives."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

ItemSize = Callable[[str], int | None]
"""Takes an item's first piece. Returns how many pieces the item has, or None if it does not fit."""


class Divided(NamedTuple):
    items: list[Sequence[str]]
    rest: Sequence[str]


def _fixed(size: int, _first: str) -> int:
    return size


def _headed(place: int, first: str) -> int | None:
    """Return 1 for an item's heading, plus the count that is its word at `place`; or None."""
    count = "".join(first.split()[place : place + 1])
    return 1 + int(count) if count.isdecimal() and len(count) < 7 else None


FIXED_SIZES: list[ItemSize] = [partial(_fixed, size) for size in (1, 2, 3, 4)]
HEADED_SIZES: list[ItemSize] = [partial(_headed, place) for place in (0, 1)]


def divided(
    pieces: Sequence[str], size_of: ItemSize, count: int | None = None, leaving: int = 0
) -> Divided | None:
    """Take `count` items, or else all the pieces but `leaving`. Return None if they do not fit."""
    items: list[Sequence[str]] = []
    start, end = 0, len(pieces) - leaving
    while start < end and len(items) != count:
        size = size_of(pieces[start])
        if size is None or start + size > end:
            return None
        items.append(pieces[start : start + size])
        start += size
    return Divided(items, pieces[start:]) if count in (None, len(items)) else None
