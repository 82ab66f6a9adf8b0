"""What one test may ask for, beyond its input and its key."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pipeline.compare.options import Comparison
from pipeline.grader.sandbox.calls import Call


class Accepted(NamedTuple):
    """One of the outputs that a test takes."""

    text: bytes
    comparison: Comparison


@dataclass(frozen=True)
class Setup:
    call: Call = field(default_factory=Call)
    comparison: Comparison | None = None  # in place of the exercise's
    accepted: tuple[Accepted, ...] | None = None  # in place of the key
    checker_arguments: tuple[str, ...] = ()
    full_points: float | None = None  # what a checker's points are out of; None if they are unused
    passing_status: int | None = None  # an exit status that passes, whatever the output
    hint: str = ""  # the teacher's words for a student who fails it

    def compared(self, chosen: Callable[[Comparison], Comparison]) -> "Setup":
        """With the teacher's choice over each comparison. A pattern has no other reading."""

        def changed(own: Accepted) -> Accepted:
            if own.comparison.mode == "pattern" or chosen(own.comparison) == own.comparison:
                return own
            return Accepted(own.text.rstrip(b"\n") + b"\n", chosen(own.comparison))

        return replace(
            self,
            comparison=self.comparison and chosen(self.comparison),
            accepted=self.accepted and tuple(map(changed, self.accepted)),
        )


PLAIN = Setup()
