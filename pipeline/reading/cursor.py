"""The interface through which a parser reads an input, whether of numbers or of text."""

from typing import Protocol

from pipeline.reading.diagnostics import Diagnostic, Place
from pipeline.reading.tokens import Tokens


class Cursor(Protocol):
    """A position in an input's stream of tokens."""

    position: int  # how many tokens were taken
    at_line_start: bool
    ends_cleanly: bool  # whitespace follows the last token; known once the end is reached
    warnings: dict[str, Diagnostic]

    def take(self, count: int) -> Tokens:
        """Consume and return the next `count` tokens, or all that are left."""

    def ahead(self, count: int) -> Tokens:
        """Return the tokens that `take` would, without consuming them."""

    def peek(self, count: int) -> list[int | bytes]:
        """Return the values of the next `count` tokens, without consuming them."""

    def left_on_line(self, most: int = ...) -> int:
        """Count the tokens from the next one to the end of its line, up to `most`."""

    def place(self, position: int) -> Place:
        """Return the place of a token that was taken since the last `forget`."""

    def forget(self) -> None:
        """Free the text of the tokens taken so far."""
