"""Reads zip archives. The usual compression methods need no system library."""

import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pipeline.archives.formats import others
from pipeline.archives.members import Member, blocks_of, damaged, encrypted
from pipeline.archives.names import decoded_name
from pipeline.archives.tree import Folder, Link, Omitted
from pipeline.messages.text import Text

_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_DEFLATE64 = 9  # Windows uses it for large folders
_METHODS = (
    *(zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA),
    _DEFLATE64,
)
_LONGEST_LINK = 4096


def detects(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08", b"PK00"))


def members(path: str) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        listed = archive.infolist()
        if any(info.flag_bits & _ENCRYPTED_FLAG for info in listed):
            raise encrypted()
        if any(info.compress_type not in _METHODS for info in listed):
            yield from others.members(path)
        else:
            yield from (_member(archive, info) for info in listed)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name, kind = _name_of(info), stat.S_IFMT(info.external_attr >> 16)
    if name.endswith(("/", "\\")) or kind == stat.S_IFDIR:
        return Member(name, Folder())
    if kind == stat.S_IFLNK and info.file_size <= _LONGEST_LINK:
        return Member(name, Link(decoded_name(next(_content(archive, info), b""))))
    if kind in (0, stat.S_IFREG):
        return Member(name, partial(_content, archive, info))
    return Member(name, Omitted.SPECIAL)


def _name_of(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_FLAG:
        return info.filename
    raw = info.orig_filename.encode("cp437")  # as zipfile decoded it
    return decoded_name(_unicode_path(info.extra, raw) or raw)


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes | None:
    """Return the UTF-8 name that WinRAR and Info-ZIP add, unless the entry was renamed since."""
    with suppress(struct.error):
        while extra:
            kind, size = struct.unpack_from("<HH", extra)
            data, extra = extra[4 : 4 + size], extra[4 + size :]
            if kind == _UNICODE_PATH_FIELD:
                is_current = struct.unpack_from("<BI", data) == (1, zlib.crc32(raw_name))
                return data[5:] if is_current else None
    return None


def _content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    if info.compress_type == _DEFLATE64:
        return _inflated64(archive, info)
    return blocks_of(archive.open(info))


def _inflated64(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield a Deflate64 entry's content, by inflating the raw bytes that zipfile gives.

    Neither zipfile nor libarchive supports this method.
    """
    from inflate64 import Inflater

    raw = zipfile.ZipInfo(info.orig_filename)
    raw.header_offset, raw.flag_bits = info.header_offset, info.flag_bits
    raw.compress_size = raw.file_size = info.compress_size
    inflater, checksum = Inflater(), 0
    with archive.open(raw) as stream:
        while packed := stream.read(1024):  # each can grow some 30,000 times
            block = inflater.inflate(packed)
            checksum = zlib.crc32(block, checksum)
            yield block
    if checksum != info.CRC:
        raise damaged(Text("a wrong checksum for {filename}", filename=info.filename))
