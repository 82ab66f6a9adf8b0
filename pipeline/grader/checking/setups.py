"""The settings that one test case may have, beyond its input and its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pipeline.compare.options import Comparison
from pipeline.grader.sandbox.calls import Call


class Accepted(NamedTuple):
    """One output that a test case accepts, and how to compare it."""

    text: bytes
    comparison: Comparison


@dataclass(frozen=True)
class Setup:
    """How one test case is run and checked, where that differs from the exercise's defaults."""

    call: Call = field(default_factory=Call)
    comparison: Comparison | None = None  # in place of the exercise's
    accepted: tuple[Accepted, ...] | None = None  # in place of the answer
    checker_arguments: tuple[str, ...] = ()
    full_points: float | None = None  # what a checker's points are out of; None if they are unused
    most_points: float | None = None  # the most that a checker may give, if not `full_points`
    passing_status: int | None = None  # an exit status that passes, whatever the output
    written: str = ""  # a folder with what each of the call's `kept_files` must hold
    ignores_output: bool = False  # only the written files count
    unit_key: str = ""  # a unit test's id in its runner
    functions: tuple[str, ...] = ()  # those that its statements call, which must be the student's
    hint: str = ""  # the teacher's words for a student who fails it

    @property
    def kind(self) -> Literal["input", "code", "unit"]:
        """Whether the test is an input for a program, statements to run, or a unit test."""
        if self.unit_key:
            return "unit"
        return "input" if self.call.selector is None else "code"

    def within(self, folder: Path) -> "Setup":
        """Return a copy in which the folders of files are resolved against `folder`."""
        if not (self.call.files or self.written):
            return self
        written = str(folder / self.written) if self.written else ""
        return replace(self, call=self.call.within(folder), written=written)

    def compared(self, chosen: Callable[[Comparison], Comparison]) -> "Setup":
        """Return a copy with the teacher's choice, `chosen`, applied to each comparison.

        An accepted output that is a pattern stays as it is: it cannot be compared in another way.
        """

        def changed(own: Accepted) -> Accepted:
            if own.comparison.mode == "pattern" or chosen(own.comparison) == own.comparison:
                return own
            return Accepted(own.text.rstrip(b"\n") + b"\n", chosen(own.comparison))

        return replace(
            self,
            comparison=None if self.comparison is None else chosen(self.comparison),
            accepted=None if self.accepted is None else tuple(map(changed, self.accepted)),
        )


PLAIN = Setup()
