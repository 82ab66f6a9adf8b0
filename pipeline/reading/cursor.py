"""What a parser needs from an input, whether it is made of numbers or of text."""

from typing import Protocol

from pipeline.reading.diagnostics import Diagnostic, Place
from pipeline.reading.tokens import Tokens


class Cursor(Protocol):
    position: int  # how many tokens were taken
    at_line_start: bool
    ends_cleanly: bool  # whitespace follows the last token; known once the end is reached
    warnings: dict[str, Diagnostic]

    def take(self, count: int) -> Tokens:
        """The next `count` tokens, or all that are left."""

    def ahead(self, count: int) -> Tokens:
        """What `take` would give, without taking it."""

    def peek(self, count: int) -> list[int | bytes]:
        """The values of `ahead`."""

    def left_on_line(self, most: int = ...) -> int:
        """How many tokens there are from the next one to the end of its line, up to `most`."""

    def place(self, position: int) -> Place:
        """Where a token that was taken since the last `forget` stands."""

    def forget(self) -> None:
        """Free the text of the tokens taken so far."""
