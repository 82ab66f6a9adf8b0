"""How outputs are compared."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["lines", "exact", "tokens", "relaxed"]


@dataclass(frozen=True)
class Vocabulary:
    """What an exercise's keys show about which words are the answer. By default all are."""

    telling: tuple[str, ...] = ()  # those that differ between the keys
    constant: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparison:
    """The options after `mode` are those of the ICPC validator, and apply to `tokens`.

    The tolerances apply to `relaxed` too.
    """

    mode: Mode = "lines"
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    vocabulary: Vocabulary = Vocabulary()
