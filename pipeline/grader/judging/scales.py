"""What a full score is worth: a number, or the last of some named steps."""

import re
from dataclasses import dataclass

from pipeline.messages.text import Text
from pipeline.reading.names import folded

_NUMBER = re.compile(r"[0-9]*[.,]?[0-9]+")


@dataclass(frozen=True)
class Scale:
    maximum: float = 100
    steps: tuple[str, ...] = ()  # the worst first

    def grade_for(self, score: float) -> float:
        """Return the grade for a score: with steps, the nearest one's number, from 1."""
        if self.steps:
            return 1 + int(score * (len(self.steps) - 1) / 100 + 0.5)
        return round(score * self.maximum / 100, 2)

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
