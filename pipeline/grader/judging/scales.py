"""The arithmetic of grades: rounding, penalties, and the teacher's scale."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from pipeline.messages.text import Text
from pipeline.reading.names import folded

_NUMBER = re.compile(r"[0-9]*[.,]?[0-9]+")


def half_up(value: float, places: int = 2) -> float:
    """Round as a teacher does: 3.125 becomes 3.13, even if a float holds it as 3.1249999999."""
    exact = Decimal(f"{value:.9f}")
    return float(exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def after_penalty(score: float, percent: float) -> float:
    """Return a score with a percentage of it taken off."""
    return score * (100 - percent) / 100 if percent else score


@dataclass(frozen=True)
class Scale:
    """The teacher's scale of grades: from 0 to `maximum`, or else named `steps`."""

    maximum: float = 100
    steps: tuple[str, ...] = ()  # the worst first

    def grade_for(self, score: float) -> float:
        """Return the grade for a score: with steps, the nearest one's number, from 1."""
        if self.steps:
            return 1 + int(half_up(score * (len(self.steps) - 1) / 100, 0))
        return half_up(score * self.maximum / 100)

    def score_for(self, grade: str) -> float:
        """Return the score out of 100 for a grade that the teacher wrote.

        Raises `ValueError`, saying what a grade may be, if it is not on the scale.
        """
        if self.steps:
            steps = list(map(folded, self.steps))
            if folded(grade) not in steps:
                raise ValueError(Text("one of {names}", names=", ".join(self.steps)))
            return 100 * steps.index(folded(grade)) / max(1, len(steps) - 1)
        if not _NUMBER.fullmatch(grade) or float(grade.replace(",", ".")) > self.maximum:
            raise ValueError(Text("a number from 0 to {maximum}", maximum=self.maximum))
        return 100 * float(grade.replace(",", ".")) / (self.maximum or 1)
