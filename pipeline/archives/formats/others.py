"""Reads 7z, RAR, tar.zst and zips with rare methods, through the system's libarchive."""

import locale
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from pipeline.archives.members import BLOCK_SIZE, BadArchive, Member, damaged, encrypted
from pipeline.archives.names import decoded_name
from pipeline.archives.tree import Folder, Link, Omitted
from pipeline.messages.text import Text

_SIGNATURES = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")


def detects(head: bytes) -> bool:
    return head.startswith(_SIGNATURES)


def members(path: str) -> Iterator[Member]:
    """Yield the archive's members. This changes the locale, so call it only in a worker process."""
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):  # how ctypes fails without the library
        raise BadArchive(
            Text("reading it needs libarchive on the grading machine (apt install libarchive13)")
        ) from None
    logging.getLogger("libarchive").disabled = True
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")  # names are converted to the locale's
    try:
        with libarchive.file_reader(path) as archive:
            yield from map(_member, archive)
    except libarchive.ArchiveError as fault:
        raise _refusal(fault) from None


def _member(entry: Any) -> Member:
    name = _text(entry.pathname)
    if entry.isdir:
        return Member(name, Folder())
    if entry.issym:
        return Member(name, Link(_text(entry.linkpath)))
    if entry.isreg and not entry.islnk:
        return Member(name, partial(_content, entry))
    return Member(name, Omitted.SPECIAL)


def _content(entry: Any) -> Iterator[bytes]:
    from libarchive import ArchiveError

    missing = entry.size or 0
    try:
        for block in entry.get_blocks(BLOCK_SIZE):
            missing -= len(block)
            yield block
    except ArchiveError as fault:
        raise _refusal(fault) from None
    if missing > 0:
        raise damaged(Text("it ends too soon, as one volume of several does"))


def _text(name: str | bytes | None) -> str:
    return name if isinstance(name, str) else decoded_name(name or b"")


def _refusal(fault: Any) -> BadArchive:
    said = _text(fault.msg) or Text("libarchive gives no reason")
    if re.search("encrypt|passphrase", said, re.IGNORECASE):
        return encrypted()
    # Older versions take a RAR's password for damage.
    return BadArchive(
        Text("it is damaged, has a password, or is more than libarchive reads ({said})", said=said)
    )
