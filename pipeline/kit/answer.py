"""`Answer`: a student's output, as a problem's checker reads it."""

import math

from pipeline.kit.conversion import DECIMAL, INTEGER, MOST_DIGITS
from pipeline.messages.display import shortened
from pipeline.reading.source import Source
from pipeline.reading.words import WordCursor


class Malformed(Exception):
    """The output does not have the form that the checker asked for."""

    def __init__(self, wanted: str, got: str | None) -> None:
        self.wanted = wanted
        self.got = None if got is None else shortened(got)


class Answer:
    """A student's output, which a checker reads one token or line at a time.

    An output that ends too soon, or holds the wrong kind of token, is a wrong answer.
    """

    def __init__(self, source: Source) -> None:
        self._cursor = WordCursor(source)

    def peek(self) -> str | None:
        """Return the next word without consuming it, or None at the end."""
        words = self._cursor.peek(1)
        return words[0].decode() if words and isinstance(words[0], bytes) else None

    def word(self) -> str:
        return self._take("word")

    def integer(self) -> int:
        word = self._take("integer")
        if len(word) > MOST_DIGITS or not INTEGER.fullmatch(word.encode()):
            raise Malformed("integer", word)
        return int(word)

    def integers(self, count: int) -> list[int]:
        return [self.integer() for _ in range(count)]

    def decimal(self) -> float:
        word = self._take("decimal")
        if not DECIMAL.fullmatch(word.encode()) or not math.isfinite(float(word)):
            raise Malformed("decimal", word)
        return float(word)

    def line(self) -> str:
        """Read the rest of the current line, or else the next line that is not blank."""
        self._cursor.forget()
        text = self._cursor.take_line(keep_blank=False)
        if text is None:
            raise Malformed("line", None)
        return text.decode()

    def _take(self, wanted: str) -> str:
        word = self.peek()
        if word is None:
            raise Malformed(wanted, None)
        self._cursor.forget()
        self._cursor.take(1)
        return word
