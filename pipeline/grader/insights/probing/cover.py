"""Chooses the few inputs on which, between them, the most programs fail: a greedy set cover."""

from collections.abc import Hashable, Mapping, Set
from typing import TypeVar

_Input = TypeVar("_Input", bound=Hashable)


def greedy_cover(exposed: Mapping[_Input, Set[int]], most: int) -> list[_Input]:
    """Choose up to `most` inputs greedily, each exposing the most programs that are left.

    `exposed` has the programs that fail on each input. In a tie, the earlier input is taken.
    """
    chosen: list[_Input] = []
    left = set().union(*exposed.values())
    while left and len(chosen) < most:
        chosen.append(max(exposed, key=lambda each: len(exposed[each] & left)))
        left -= exposed[chosen[-1]]
    return chosen
