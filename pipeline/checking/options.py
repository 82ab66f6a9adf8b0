"""How outputs are compared."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["lines", "exact", "tokens"]


@dataclass(frozen=True)
class Comparison:
    """The options after `mode` are those of the ICPC validator, and apply to `tokens`."""

    mode: Mode = "lines"
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
