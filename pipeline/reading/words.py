"""A cursor over an input that holds text, in which every character is data."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from pipeline.reading.diagnostics import Diagnostic, Place, place_in
from pipeline.reading.encoding import text_blocks
from pipeline.reading.source import Source
from pipeline.reading.tokens import Tokens

_WORD = re.compile(rb"\S+")


@dataclass(slots=True)
class _Line:
    number: int
    text: bytes
    words: list[bytes]
    taken: int = 0  # how many of its words were consumed

    def offset(self, word: int) -> int:
        return next(islice(_WORD.finditer(self.text), word, None)).start() if self.words else 0


class WordCursor:
    """A `Cursor` that reads words or whole lines, and cleans nothing but the encoding."""

    def __init__(self, source: Source) -> None:
        self.position = 0
        self.at_line_start = True
        self.ends_cleanly = True
        self.warnings: dict[str, Diagnostic] = {}
        self._unread = self._lines(source)
        self._ahead: deque[_Line] = deque()
        self._taken: list[tuple[_Line, int]] = []

    def take(self, count: int) -> Tokens:
        tokens = self.ahead(count)
        left = len(tokens.ends)
        while left:
            while not (line := self._ahead[0]).words:
                self._ahead.popleft()
            here = min(left, len(line.words) - line.taken)
            self._advance(line, here)
            left -= here
        return tokens

    def take_line(self, keep_blank: bool) -> bytes | None:
        """Consume the rest of the current line, or else the next line, as one token.

        Return its text, or None at the end of the input.
        """
        while self._ahead or self._load():
            line = self._ahead[0]
            if line.words or keep_blank:
                text = line.text[line.offset(line.taken) :] if line.taken else line.text
                self._advance(line, 1)
                if not self.at_line_start:
                    self._ahead.popleft()
                    self.at_line_start = True
                return text
            self._ahead.popleft()
        return None

    def ahead(self, count: int) -> Tokens:
        if not count:
            return Tokens([], b"", False)
        values: list[bytes] = []
        ends = bytearray()
        for line in chain(self._ahead, iter(self._load, None)):
            if words := line.words[line.taken : line.taken + count - len(values)]:
                values += words
                ends += bytes(len(words))
                if line.taken + len(words) == len(line.words):
                    ends[-1] = 1
                if len(values) == count:
                    break
        return Tokens(values, bytes(ends), False)

    def peek(self, count: int) -> list[int | bytes]:
        return list(self.ahead(count).values)

    def left_on_line(self, most: int = sys.maxsize) -> int:
        self.peek(1)
        return min(most, next((len(e.words) - e.taken for e in self._ahead if e.words), 0))

    def place(self, position: int) -> Place:
        line, word = self._taken[position - self.position]
        length = len(line.words[word]) if line.words else 0
        return place_in(line.text, line.offset(word), line.number, length=length)

    def forget(self) -> None:
        self._taken.clear()

    def _advance(self, line: _Line, count: int) -> None:
        self._taken += [(line, word) for word in range(line.taken, line.taken + count)]
        self.position += count
        line.taken += count
        self.at_line_start = line.taken >= len(line.words)
        if self.at_line_start:
            self._ahead.popleft()

    def _load(self) -> _Line | None:
        line = next(self._unread, None)
        if line:
            self._ahead.append(line)
        return line

    def _lines(self, source: Source) -> Iterator[_Line]:
        number = 0
        pending: list[bytes] = []
        for block in text_blocks(source):
            *whole, rest = block.split(b"\n")
            for text in whole:
                number += 1
                text = b"".join([*pending, text]).rstrip()
                pending = []
                yield _Line(number, text, text.split())
            pending.append(rest)
        if text := b"".join(pending).rstrip():
            self.ends_cleanly = False
            yield _Line(number + 1, text, text.split())
