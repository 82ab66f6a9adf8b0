"""Decides which encoding a user's file is in, and reads it as plain text.

A BOM decides, or else the zero bytes of UTF-16. Any other file is UTF-8 if all of it is valid as
such, and otherwise Windows-1252. Plain text has no BOM, no final Ctrl-Z, and only `\\n` line ends.
"""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.reading.source import Source

_CTRL_Z = b"\x1a"
_CODECS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16, whose BOM it begins with
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_BOMS = tuple(_CODECS)


class Encoding(NamedTuple):
    """A file's codec, and the byte order mark that it starts with, if any."""

    codec: str
    bom: bytes = b""

    @property
    def is_wide(self) -> bool:
        """Whether it is UTF-16 or UTF-32, in which an ASCII character takes several bytes."""
        return self.codec.startswith(("utf-16", "utf-32"))


def decoded(data: bytes) -> str:
    """Return `data` as plain text."""
    return b"".join(text_blocks(Source(data))).decode()


def decoded_start(source: Source, length: int) -> str:
    """Return the first `length` characters of the source, as plain text.

    Use this rather than `decoded` on a slice: half a character would make UTF-8 look invalid.
    """
    text = ""
    for block in text_blocks(source):
        text += block.decode()
        if len(text) >= length:
            break
    return text[:length]


def text_blocks(source: Source) -> Iterator[bytes]:
    """Yield the source as plain text in UTF-8, in blocks that never split a character."""
    held = b""  # a final CR or Ctrl-Z, whose meaning depends on the next block
    for block in _utf8_blocks(source):
        block, held = held + block, b""
        if _CTRL_Z in block:
            end = block.find(_CTRL_Z, len(block.rstrip(b"\x1a\r\n")))
            if end >= 0:
                block, held = block[:end], block[end : end + 4096]
        if b"\r" in block:
            if not held and block.endswith(b"\r"):
                block, held = block[:-1], b"\r"
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            yield block
    if held == b"\r":
        yield b"\n"


def encoding_of(source: Source) -> Encoding:
    """Return the source's encoding. Deciding it may read the whole source."""
    return evident_encoding(source) or Encoding("utf-8" if is_utf8(source) else "cp1252")


def evident_encoding(source: Source) -> Encoding | None:
    """Return the encoding that the first bytes show, by a BOM or by UTF-16's zeros, or None."""
    head = source.read(0, 32)
    if head.startswith(_BOMS):
        return next(Encoding(_CODECS[bom], bom) for bom in _BOMS if head.startswith(bom))
    if len(head) >= 4 and b"\0" in head[:2]:
        even, odd = head[0::2], head[1::2]
        if all(even) and not any(odd):
            return Encoding("utf-16-le")
        if all(odd) and not any(even):
            return Encoding("utf-16-be")
    return None


def is_utf8(source: Source) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for block in source.blocks():
            decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _utf8_blocks(source: Source) -> Iterator[bytes]:
    evident, decoder = evident_encoding(source), None
    for block in source.blocks(len(evident.bom) if evident else 0):
        if decoder is None:
            if evident is None and block.isascii():  # the same in either of the other encodings
                yield block
                continue
            decoder = codecs.getincrementaldecoder(encoding_of(source).codec)("replace")
        yield decoder.decode(block).encode()
    if decoder and decoder.getstate()[0] != _CTRL_Z:  # DOS's `copy` adds one byte, even to UTF-16
        yield decoder.decode(b"", final=True).encode()
