"""Removes pasted characters, title lines and spreadsheet separators from a numeric input."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Diagnostic, place_in, warning
from pipeline.reading.encoding import text_blocks
from pipeline.reading.source import BLOCK_SIZE, LONGEST_RUN, Source
from pipeline.reading.titles import without_titles

PASTED = {
    **dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, *range(0x2000, 0x200B)], " "),
    **dict.fromkeys([0xAD, 0x2060, 0xFEFF, *range(0x200B, 0x2010)], ""),
    **dict.fromkeys([0x2212, *range(0x2010, 0x2014)], "-"),
    **dict.fromkeys([0x85, 0x2028, 0x2029], "\n"),
}
_ANY_SEPARATOR = re.compile(rb'[,;]|(?<!\d)"|"(?!\d)')
_SURE_SEPARATOR = re.compile(rb';|(?<!\d)[,"]|[,"](?!\d)')
_OTHER_THAN_COMMAS = re.compile(rb';|[\d",][ \t]+[-+"\d]|"[-+]?\d{1,18},\d')
_LAST_TOKEN = re.compile(rb'.*[ \t;](?="?[^\s,;"])', re.DOTALL)
_LAST_CELL = re.compile(rb'.*[ \t;,](?="?[^\s,;"])', re.DOTALL)


class Piece(NamedTuple):
    """A stretch of the input that holds only whole tokens.

    `shown` is what the user wrote. `spaced` is the same text with its separators turned into
    spaces.
    """

    shown: bytes
    spaced: bytes
    line: int
    column: int
    is_last: bool


class Cleaner:
    """Cuts a source into cleaned pieces, and collects warnings about what it tolerated."""

    def __init__(self, source: Source, has_decimals: bool) -> None:
        self._source = source
        self._has_decimals = has_decimals
        self.warnings: dict[str, Diagnostic] = {}

    def pieces(self) -> Iterator[Piece]:
        line = column = 1
        pending = bytearray()
        for block in self._blocks():
            searched = max(0, len(pending) - 2)
            pending += block
            if cut := self._last_cut(pending, searched):
                text = bytes(pending[:cut])
                del pending[:cut]
                yield self._piece(text, line, column, is_last=False)
                if text.endswith(b"\n"):
                    line, column = line + _line_breaks_in(text), 1
                else:
                    column += len(text.decode())
            elif len(pending) > LONGEST_RUN:
                pending = bytearray(_squeezed(bytes(pending)))
        if pending:
            yield self._piece(bytes(pending), line, column, is_last=True)

    def _blocks(self) -> Iterator[bytes]:
        plain = (
            block if block.isascii() else block.decode().translate(PASTED).encode()
            for block in text_blocks(self._source)
        )
        return without_titles(plain, self.warnings)

    def _last_cut(self, text: bytearray, start: int) -> int:
        """Return the last offset at which `text` can be cut, or 0 to wait for more text.

        The cut is after the last line break or, in a long line, before its last token.
        """
        if cut := text.rfind(b"\n", start) + 1:
            return cut
        if len(text) < min(256, self._source.block_size):  # so that a message can show it whole
            return 0
        cuts_at_commas = text.find(b",", start) >= 0 and self._commas_separate
        last = (_LAST_CELL if cuts_at_commas else _LAST_TOKEN).match(text, start)
        return last.end() if last else 0

    def _piece(self, text: bytes, line: int, column: int, is_last: bool) -> Piece:
        spaced = text
        if b"," in text or b";" in text or b'"' in text:
            is_any = b"," not in text or self._commas_separate
            separator = _ANY_SEPARATOR if is_any else _SURE_SEPARATOR
            spaced = separator.sub(b" ", text)
            if "separators" not in self.warnings and (first := separator.search(text)):
                place = place_in(text, first.start(), line, column)
                message = Text("commas, semicolons and quotes were read as spaces")
                self.warnings["separators"] = warning("separators", message, place)
        return Piece(text, spaced, line, column, is_last)

    @cached_property
    def _commas_separate(self) -> bool:
        """Whether `1,5` can only be two numbers. Deciding this may read the whole file."""
        has_points = False
        tail = b""
        for block in self._blocks():
            text = tail + block
            if _OTHER_THAN_COMMAS.search(text):
                return False
            has_points = has_points or b"." in block
            solid = text.rstrip(b" \t")
            tail = solid[-24:] + text[len(solid) : len(solid) + 1]
        return has_points or not self._has_decimals


def _line_breaks_in(text: bytes) -> int:
    if len(text) < BLOCK_SIZE // 2:
        return text.count(b"\n")
    from pipeline.reading.bulk import line_breaks_in

    return line_breaks_in(text)


def _squeezed(text: bytes) -> bytes:
    """Shorten a huge token or gap so that it still reads as the same value or the same fault."""
    text = re.sub(rb'[\s,;"]{4096,}', b" ", text)
    text = re.sub(rb"(?<![\d.])0{4096,}", b"0", text)
    return re.sub(rb"(\S{8192})\S+", rb"\1", text).decode(errors="ignore").encode()
