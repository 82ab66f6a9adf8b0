"""The options that say how outputs are compared."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["lines", "exact", "tokens", "relaxed"]
PackageMode = Literal["spaced", "quoted", "numbers", "words", "pattern"]
"""The modes that only a package can ask for."""


@dataclass(frozen=True)
class Vocabulary:
    """Which words of an exercise's expected outputs are the answer. By default, all are."""

    answer_words: tuple[str, ...] = ()  # words that differ between the expected outputs
    labels: tuple[str, ...] = ()  # words that they all have, which an output may leave out
    phrases: tuple[str, ...] = ()  # likewise: prompts, and numbers between two words


@dataclass(frozen=True)
class Comparison:
    """A mode of comparison and its options.

    The case, space and tolerance options are those of the ICPC validator, and apply to `tokens`.
    The tolerances apply to `relaxed` too.
    """

    mode: Mode | PackageMode = "lines"
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    vocabulary: Vocabulary = Vocabulary()
    at_end: bool = False  # with `quoted` and `numbers`: anything may come before the answer
    by_lines: bool = False  # with `pattern`: ^ and $ match at each line

    @property
    def has_tolerance(self) -> bool:
        return self.absolute_tolerance is not None or self.relative_tolerance is not None

    def allowed_error(self, expected: float) -> float:
        """Return how far a number may be from this expected value."""
        return max(self.absolute_tolerance or 0, (self.relative_tolerance or 0) * abs(expected))
