"""A cursor over an input made of numbers. Tokens are located only when a message needs it."""

import re
import sys
from itertools import islice
from typing import NamedTuple

from pipeline.reading.cleaning import Cleaner, Piece
from pipeline.reading.diagnostics import Place, place_in
from pipeline.reading.source import Source
from pipeline.reading.tokens import Tokens, as_list, one_by_one

_TOKEN = re.compile(rb"\S+")
_BULK_FROM = 1024  # below this many bytes, numpy's fixed cost is more than it saves


class _Chunk(NamedTuple):
    start: int
    stop: int
    tokens: Tokens
    piece: Piece


class NumberCursor:
    """A `Cursor` that cleans and tokenizes an input of numbers one block at a time."""

    def __init__(self, source: Source, has_decimals: bool) -> None:
        cleaner = Cleaner(source, has_decimals)
        self.position = 0
        self.at_line_start = True
        self.ends_cleanly = True
        self.warnings = cleaner.warnings
        self._pieces = cleaner.pieces()
        self._chunks: list[_Chunk] = []
        self._current = 0  # no chunk before this one has tokens left
        self._loaded = 0

    def take(self, count: int) -> Tokens:
        tokens = self.ahead(count)
        if tokens.ends:
            self.position += len(tokens.ends)
            self.at_line_start = tokens.ends[-1] == 1
        return tokens

    def peek(self, count: int) -> list[int | bytes]:
        return as_list(self.ahead(count).values)

    def rest_of_block(self) -> Tokens:
        """Return the tokens ahead that are already in memory, without consuming them."""
        return self.ahead(self._loaded - self.position)

    def left_on_line(self, most: int = sys.maxsize) -> int:
        count = min(16, most)
        while True:
            ends = self.ahead(count).ends
            if 1 in ends or len(ends) < count or count == most:
                return ends.find(1) + 1 or len(ends)
            count = min(8 * count, most)

    def place(self, position: int) -> Place:
        chunk = next(chunk for chunk in self._chunks if position < chunk.stop)
        piece = chunk.piece
        token = next(islice(_TOKEN.finditer(piece.spaced), position - chunk.start, None))
        return place_in(piece.shown, token.start(), piece.line, piece.column, len(token[0]))

    def forget(self) -> None:
        del self._chunks[: self._current]
        self._current = 0

    def ahead(self, count: int) -> Tokens:
        start, stop, chunks = self.position, self.position + count, self._chunks
        while self._loaded < stop and self._load():
            pass
        while self._current < len(chunks) - 1 and chunks[self._current].stop <= start:
            self._current += 1
        parts = []
        for index in range(self._current, len(chunks)):
            first, last, (values, ends, are_integers), _ = chunks[index]
            span = slice(max(0, start - first), stop - first)
            parts.append(Tokens(values[span], ends[span], are_integers))
            if last >= stop:
                break
        return parts[0] if len(parts) == 1 else _joined(parts)

    def _load(self) -> bool:
        for piece in self._pieces:
            tokens = _tokens_of(piece)
            if piece.is_last:
                self.ends_cleanly = piece.spaced[-1:].isspace()
            if tokens.ends:
                start, self._loaded = self._loaded, self._loaded + len(tokens.ends)
                self._chunks.append(_Chunk(start, self._loaded, tokens, piece))
                return True
        return False


def _tokens_of(piece: Piece) -> Tokens:
    text, tokens = piece.spaced, None
    if len(text) >= _BULK_FROM:
        from pipeline.reading.bulk import in_bulk  # a small input never waits for numpy

        tokens = in_bulk(text)
    tokens = tokens or one_by_one(text)
    line_goes_on = not piece.is_last and b"\n" not in text[len(text.rstrip()) :]
    if tokens.ends and line_goes_on:
        return tokens._replace(ends=tokens.ends[:-1] + b"\0")
    return tokens


def _joined(parts: list[Tokens]) -> Tokens:
    ends = b"".join(part.ends for part in parts)
    if parts and not any(isinstance(part.values, list) for part in parts):
        import numpy as np

        return Tokens(np.concatenate([part.values for part in parts]), ends, True)
    values = [value for part in parts for value in as_list(part.values)]
    return Tokens(values, ends, all(part.are_integers for part in parts))
