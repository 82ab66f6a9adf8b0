"""Skips the title lines above an input's first number."""

import re
from collections.abc import Iterator

from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Diagnostic, Rejected, error, place_in, warning
from pipeline.reading.source import LONGEST_RUN

_FILLER = b' \t\v\f,;"'
_NUMBER_START = tuple(bytes([char]) for char in b"0123456789+-.")
_DATA = re.compile(rb':[\s"]*([-+]?\d)|(?<![\w.-])([-+]?\d+[\s,;"]+[-+]?\d+)(?!\w)')


def without_titles(blocks: Iterator[bytes], warnings: dict[str, Diagnostic]) -> Iterator[bytes]:
    """Yield the blocks with the title lines emptied, so that other lines keep their numbers."""
    number = 1
    pending = bytearray()
    for block in blocks:
        start = 0
        while start < len(block):
            end = block.find(b"\n", start) + 1 or len(block)
            piece = block[start:end]
            starts_with_number = not pending and piece.lstrip(_FILLER).startswith(_NUMBER_START)
            pending += piece
            is_data = starts_with_number or len(pending) > LONGEST_RUN
            start = end
            if not is_data and not piece.endswith(b"\n"):
                continue
            line = bytes(pending)
            if is_data or not _is_skipped(line, number, warnings):
                yield line + block[end:]
                yield from blocks
                return
            yield b"\n"
            number += 1
            pending.clear()
    if pending and not _is_skipped(line := bytes(pending), number, warnings):
        yield line


def _is_skipped(line: bytes, number: int, warnings: dict[str, Diagnostic]) -> bool:
    """Return whether a line is blank or a title. Raise `Rejected` if a title may hold data."""
    words = line.lstrip(_FILLER).split(maxsplit=1)
    if not words:
        return True
    first = words[0].decode()
    is_word = len(list(filter(str.isalpha, first))) >= 2 and not any(map(str.isdigit, first))
    if not is_word and not first.startswith("#"):
        return False
    if data := _DATA.search(line):
        place = place_in(line, data.start(data.lastindex or 0), number)
        message = Text("this line starts like a title, but its numbers may be data")
        hint = Text("remove the words if the numbers are data, or else the whole line")
        raise Rejected([error("title-with-data", message, place, hint=hint)])
    if "title" not in warnings:
        place = place_in(line, line.index(words[0]), number)
        warnings["title"] = warning(
            "title", Text("the text above the first number was skipped"), place
        )
    return True
