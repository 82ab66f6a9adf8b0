"""Streams an output in the forms that comparisons need, in bounded memory."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pipeline.compare.verdicts import Excerpt
from pipeline.reading.encoding import text_blocks
from pipeline.reading.source import LONGEST_RUN, Source

_SPACES = bytes.maketrans(b"\t\n\v\f\r", b"     ")
_TRAILING = re.compile(rb"(?<![ \t])[ \t]+(?=\n)")
_TOKEN = re.compile(rb"\S+")
_CONTEXT = 400  # bytes on each side of a difference
_CONTEXT_LINES = 10
_LONGEST_LETTER = 128  # bytes of one letter with all of its accents


class TokenBlock(NamedTuple):
    """The tokens of a block of output, with the block's text and its offset in the output."""

    tokens: list[bytes]
    text: bytes
    offset: int

    def offset_of(self, index: int) -> int:
        return self.offset + next(islice(_TOKEN.finditer(self.text), index, None)).start()


class Difference(NamedTuple):
    """The place where two outputs first differ."""

    offset: int
    token_start: int  # the offset of the token that holds it


class Spot(NamedTuple):
    """A place in an output, with the bytes around it."""

    line: int
    token: int  # its number on its line
    before: bytes
    after: bytes

    def excerpt(self) -> Excerpt:
        """Return the spot's line and those around it. An ellipsis marks where text is cut."""
        above, below = self.before.split(b"\n"), self.after.split(b"\n")
        if len(self.before) == _CONTEXT:
            above = above[1:] if any(above[1:]) else ["…".encode() + above[0][-60:], *above[1:]]
        if len(self.after) == _CONTEXT:
            below = [*below[:-1], "…".encode()] if below[1:] else [below[0][:120] + "…".encode()]
        if any(below[_CONTEXT_LINES + 1 :]):
            below = [*below[: _CONTEXT_LINES + 1], "…".encode()]
        above = above[-_CONTEXT_LINES - 1 :]
        before, after = (b"\n".join(each).decode(errors="replace") for each in (above, below))
        return Excerpt(line=self.line - len(above) + 1, before=before, after=after)


def composed(text: bytes) -> bytes:
    """Return a text with its accents joined to their letters. Bytes that are not UTF-8 stay."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFC", text.decode(errors="surrogateescape"))
    return letters.encode(errors="surrogateescape")


def composed_from(source: Source, start: int) -> Iterator[bytes]:
    """Yield an output as it is, but with accents joined to their letters from offset `start` on."""
    for offset in range(0, start, source.block_size):
        yield source.read(offset, min(source.block_size, start - offset))
    yield from _composed(source.blocks(start))


def tidy_lines(source: Source) -> Iterator[bytes]:
    """Yield an output as composed UTF-8, without trailing spaces or final blank lines."""
    held, is_empty = b"", True
    for block in _composed(text_blocks(source)):
        block = held + block
        solid = block.rstrip(b" \t\n")
        held = block[len(solid) :][:LONGEST_RUN]
        if solid:
            is_empty = False
            solid = solid.replace(b" \n", b"\n")  # the usual case, at a tenth of the cost
            has_more = b" \n" in solid or (b"\t" in solid and b"\t\n" in solid)
            yield _TRAILING.sub(b"", solid) if has_more else solid
    if not is_empty:
        yield b"\n"


def opening_of(output: Source) -> Excerpt:
    """Return an excerpt of the output's first lines."""
    return spot_at(tidy_lines(output), 0).excerpt()


def ending_of(output: Source) -> Excerpt:
    """Return an excerpt of the output's last lines."""
    return spot_at(tidy_lines(output), None).excerpt()


def excerpt_at(output: Source, line: int) -> Excerpt:
    """Return an excerpt around a line. This reads the whole output into memory."""
    text = b"".join(tidy_lines(output))
    above = text.splitlines(keepends=True)[: line - 1]
    return spot_at(iter([text]), sum(map(len, above))).excerpt()


def is_same(left: Source, right: Source) -> bool:
    return left.size == right.size and not first_difference(left.blocks(), right.blocks())


def first_difference(left: Iterator[bytes], right: Iterator[bytes]) -> Difference | None:
    """Return where two streams of blocks first differ, or None if they are equal."""
    ours = theirs = b""
    offset = token_start = 0
    while True:
        ours, theirs = ours or next(left, b""), theirs or next(right, b"")
        if not ours and not theirs:
            return None
        size = min(len(ours), len(theirs))
        same = size if ours[:size] == theirs[:size] else _common_length(ours, theirs)
        for start in (max(0, same - 64), 0):
            if (space := ours[start:same].translate(_SPACES).rfind(b" ")) >= 0:
                token_start = offset + start + space + 1
                break
        offset += same
        if same < size or not size:
            return Difference(offset, token_start)
        ours, theirs = ours[size:], theirs[size:]


def token_blocks(blocks: Iterator[bytes], start: int) -> Iterator[TokenBlock]:
    """Yield the tokens from offset `start`, in blocks.

    A huge token comes in pieces, and a trailing space marks each piece that was cut from it.
    """
    offset, held = 0, b""
    for block in blocks:
        if offset < start:
            skipped = min(len(block), start - offset)
            offset, block = offset + skipped, block[skipped:]
        text = held + block
        spaced = text.translate(_SPACES)
        if len(text) > LONGEST_RUN and b" " not in spaced[: LONGEST_RUN + 1]:
            yield TokenBlock([text[:LONGEST_RUN] + b" "], text, offset)
            offset, text, spaced = offset + LONGEST_RUN, text[LONGEST_RUN:], spaced[LONGEST_RUN:]
        cut = spaced.rfind(b" ") + 1
        if tokens := text[:cut].split():
            yield TokenBlock(tokens, text, offset)
        offset, held = offset + cut, text[cut:]
    if held:
        yield TokenBlock([held], held, offset)


def spacing(source: Source) -> Iterator[bytes]:
    """Yield an output's whitespace, with an `x` in place of each token."""
    in_token = False
    for block in source.blocks():
        shape = _TOKEN.sub(b"x", block)
        rest = shape.removeprefix(b"x") if in_token else shape
        if rest:
            yield rest
        in_token = shape[-1:] == b"x"


def spot_at(blocks: Iterator[bytes], offset: int | None) -> Spot:
    """Return the spot at `offset` in the blocks, or at their end if it is None."""
    line, tokens, before, after = 1, 0, b"", b""
    for block in blocks:
        head = block if offset is None else block[:offset]
        if offset is not None:
            after += block[offset : offset + _CONTEXT - len(after)]
            offset -= len(head)
        breaks = head.count(b"\n")
        rest = head.rpartition(b"\n")[2]
        continues = not breaks and bool(rest[:1].strip()) and bool(before[-1:].strip())
        line += breaks
        tokens = len(rest.split()) if breaks else tokens + len(rest.split())
        if continues:  # its first token was counted with the block before
            tokens -= 1
        before = (before + head[-_CONTEXT:])[-_CONTEXT:]
        if len(after) == _CONTEXT:
            break
    return Spot(line, tokens + 1, before, after)


def _composed(blocks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for block in blocks:
        if not block[:1].isascii():  # it may go on with the last letter of the block before
            held, block = held[:-_LONGEST_LETTER], held[-_LONGEST_LETTER:] + block
        if held:
            yield held
        held = composed(block)
    if held:
        yield held


def _common_length(left: bytes, right: bytes) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low
