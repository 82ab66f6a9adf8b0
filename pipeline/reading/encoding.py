"""Reads any text file as plain UTF-8, with no BOM, `\\n` line ends and no final Ctrl-Z."""

import codecs
from collections.abc import Iterator

from pipeline.reading.source import Source

_CTRL_Z = b"\x1a"
_WIDE_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose BOM it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def text_blocks(source: Source) -> Iterator[bytes]:
    """Yield the source as plain UTF-8, in blocks that never split a character."""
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


def decoded(data: bytes) -> str:
    """Return `data` as text with plain line ends, whatever its encoding."""
    return b"".join(text_blocks(Source(data))).decode()


def wide_encoding(head: bytes) -> str | None:
    """Return the UTF-16 or UTF-32 encoding of a file that starts with `head`, or None.

    It is recognised by a BOM, or by the zero byte beside each ASCII character.
    """
    if head[:1] in (b"\xff", b"\xfe", b"\0"):
        for bom, encoding in _WIDE_BOMS.items():
            if head.startswith(bom):
                return encoding
    if len(head) >= 4 and b"\0" in head[:2]:
        even, odd = head[0:32:2], head[1:32:2]
        if all(even) and not any(odd):
            return "utf-16-le"
        if all(odd) and not any(even):
            return "utf-16-be"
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
    head = source.read(0, 32)
    encoding = "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else wide_encoding(head)
    decoder = None
    for block in source.blocks():
        if decoder is None:
            if encoding is None and block.isascii():
                yield block
                continue
            encoding = encoding or ("utf-8" if is_utf8(source) else "cp1252")
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        yield decoder.decode(block).encode()
    if decoder and decoder.getstate()[0] != _CTRL_Z:  # DOS's `copy` adds one byte, even to UTF-16
        yield decoder.decode(b"", final=True).encode()
