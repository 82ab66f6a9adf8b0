"""Reads tar archives, plain or compressed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from pipeline.archives.members import BLOCK_SIZE, Member, blocks_of
from pipeline.archives.names import decoded_name
from pipeline.archives.tree import Folder, Link, Omitted, relative_path

_COMPRESSIONS: dict[bytes, Callable[[str, str], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}


def detects(head: bytes) -> bool:
    return head[257:262] == b"ustar" or head.startswith(tuple(_COMPRESSIONS))


def members(path: str) -> Iterator[Member]:
    with (
        _decompressed(path) as stream,
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive,
    ):
        yield from (_member(archive, info) for info in archive)
        while stream.read(BLOCK_SIZE):  # the checksum is at the very end
            pass


def _decompressed(path: str) -> IO[bytes]:
    with open(path, "rb") as file:
        head = file.read(8)
    opener = next((each for mark, each in _COMPRESSIONS.items() if head.startswith(mark)), open)
    stream: IO[bytes] = opener(path, "rb")
    return stream


def _member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Member:
    name, target = (
        decoded_name(each.encode(errors="surrogateescape")) for each in (info.name, info.linkname)
    )
    if info.isdir():
        return Member(name, Folder())
    if info.issym():
        return Member(name, Link(target))
    if info.islnk():  # a hard link's target is given from the top of the archive
        return Member(name, Link(relative_path(target, name)))
    if info.isreg() and (stream := archive.extractfile(info)):
        return Member(name, partial(blocks_of, stream))
    return Member(name, Omitted.SPECIAL)
