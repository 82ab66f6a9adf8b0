"""A folder or an archive as a flat list of files. Archives come from strangers."""

import filecmp
import gzip
import os
import re
import shutil
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from pipeline.errors import UsageError
from pipeline.grading.options import ArchiveLimits
from pipeline.grading.roles import is_archive, without_archive_suffix
from pipeline.messages.display import byte_size, printable
from pipeline.reading.strays import is_clutter

Files = dict[str, str]
"""Names as their owner sees them, with `/` between folders, and where each file is on disk."""

STATE = ".grading"  # marks a folder of reports, which is no student and no test
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1


class BadArchive(UsageError):
    pass


class _Entry(NamedTuple):
    name: str
    open: Callable[[], IO[bytes] | None] | None  # None for a link or a device


class Unpacker:
    """Entries are stored under numbers, so that no name in an archive ever becomes a path."""

    def __init__(self, scratch: Path, limits: ArchiveLimits) -> None:
        self._scratch = scratch
        self._limits = limits
        self._entries = self._size = 0
        self.skipped: list[str] = []
        self.folders: list[str] = []  # that `files_at` last met, empty ones included

    def files_at(self, path: Path, trusts_links: bool = False) -> Files:
        """A folder's files, or an archive's, whatever its extension."""
        self.folders = []
        if path.is_dir():
            return dict(self._walk(str(path), "", trusts_links, {os.path.realpath(path)}))
        if not path.is_file():
            raise UsageError(f"{path}: no such file or folder")
        return self.unpack(str(path), path.name)

    def with_archives_opened(self, files: Files, depth: int = 1) -> Files:
        opened: Files = {}
        for name, path in files.items():
            if not is_archive(name):
                opened[name] = path
                continue
            if depth >= self._limits.depth:
                rule = f"archives are nested more than {self._limits.depth} deep"
                raise BadArchive(f"{name}: {rule} (the setting max_archive_depth)")
            inside = self.with_archives_opened(self.unpack(path, name), depth + 1)
            opened |= {f"{without_archive_suffix(name)}/{each}": at for each, at in inside.items()}
        return opened

    def unpack(self, path: str, name: str) -> Files:
        """A refused archive leaves nothing behind, and uses up none of the limits."""
        folder = tempfile.mkdtemp(dir=self._scratch)
        used = self._entries, self._size
        try:
            with open(path, "rb") as file:
                entries = _zip_entries(file) if file.read(2) == b"PK" else self._tar(file)
                return self._store(entries, folder, name)
        except (*_DAMAGE, BadArchive, NotImplementedError, ValueError, RecursionError) as cause:
            self._entries, self._size = used
            shutil.rmtree(folder)
            reason = cause if isinstance(cause, BadArchive) else f"it is damaged ({cause})"
            raise BadArchive(printable(f"{name}: {reason}")) from None

    def _store(self, entries: Iterator[_Entry], folder: str, archive: str) -> Files:
        files: Files = {}
        for entry in entries:
            self._entries += 1
            if self._entries > self._limits.entries:
                rule = f"it has more than {self._limits.entries} entries"
                raise BadArchive(f"{rule} (the setting max_archive_entries)")
            raw = unicodedata.normalize("NFC", entry.name).replace("\\", "/")
            parts = [part for part in raw.split("/") if part not in ("", ".")]
            if ".." in parts or re.match(r"/|[A-Za-z]:/", raw):
                self._skip(f"{archive}/{raw}", "it points outside the archive")
            elif not parts or any(map(is_clutter, parts)):
                continue
            elif raw.endswith("/"):
                self.folders.append("/".join(parts))
            elif entry.open is None or (content := entry.open()) is None:
                self._skip(f"{archive}/{raw}", "it is a link or a device")
            else:
                name, stored = "/".join(parts), f"{folder}/{self._entries}"
                with content, open(stored, "wb") as target:
                    while block := content.read(1 << 18):
                        self._count(len(block))
                        target.write(block)
                if name in files and not filecmp.cmp(files[name], stored, shallow=False):
                    self._skip(f"{archive}/{name}", "a later entry with the same name was used")
                files[name] = stored
        return files

    def _count(self, size: int) -> None:
        self._size += size
        if self._size > self._limits.size:
            rule = f"it unpacks to more than {byte_size(self._limits.size)}"
            raise BadArchive(f"{rule} (the setting max_archive_size)")

    def _tar(self, file: IO[bytes]) -> Iterator[_Entry]:
        """Decompressed to disk first: tarfile would hold a giant header in memory, uncounted."""
        file.seek(0)
        is_gzip = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        with tempfile.TemporaryFile(dir=self._scratch) as plain:
            used = self._size
            source = gzip.GzipFile(fileobj=file) if is_gzip else file
            while block := source.read(1 << 18):
                self._count(len(block))
                plain.write(block)
            self._size = used
            plain.seek(0)
            if plain.read(262)[257:] != b"ustar":
                raise BadArchive("it is damaged, or is not a zip, tar or tar.gz archive")
            plain.seek(0)
            with tarfile.open(fileobj=plain, mode="r:", encoding="utf-8") as archive:
                for member in archive:
                    name = _decoded(member.name.encode(errors="surrogateescape"))
                    opener = partial(archive.extractfile, member) if member.isreg() else None
                    yield _Entry(name + "/" * member.isdir(), opener)

    def _walk(
        self, folder: str, prefix: str, trusts_links: bool, above: set[str]
    ) -> Iterator[tuple[str, str]]:
        """A teacher's links are followed. A student's could point at the keys."""
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        for entry in entries:
            name = prefix + unicodedata.normalize("NFC", _decoded(os.fsencode(entry.name)))
            if is_clutter(entry.name) or os.path.isdir(f"{entry.path}/{STATE}"):
                continue
            if entry.is_file(follow_symlinks=trusts_links):
                yield name, entry.path
            elif not entry.is_dir(follow_symlinks=trusts_links):
                self._skip(name, "it is a link or a device")
            elif (real := os.path.realpath(entry.path)) not in above:
                self.folders.append(name)
                yield from self._walk(entry.path, name + "/", trusts_links, above | {real})

    def _skip(self, name: str, reason: str) -> None:
        self.skipped.append(printable(f"{name}: {reason}"))


def unwrapped(files: Files) -> tuple[str, Files]:
    """The one folder that holds everything, if there is one, and the files inside it."""
    tops = {name.partition("/")[0] if "/" in name else "" for name in files}
    if len(tops) != 1 or "" in tops:
        return "", files
    return tops.pop(), {name.partition("/")[2]: path for name, path in files.items()}


def _zip_entries(file: IO[bytes]) -> Iterator[_Entry]:
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            if info.flag_bits & _ENCRYPTED_FLAG:
                raise BadArchive("it is encrypted; zip it again with no password")
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile cannot bound the memory that the other methods take.
                raise BadArchive("it uses an unusual compression method; zip it again with Deflate")
            name = info.filename
            if not info.flag_bits & _UTF8_FLAG:
                with suppress(UnicodeEncodeError):  # Python 3.12 may have found a Unicode name
                    name = _decoded(name.encode("cp437"))
            is_special = stat.S_IFMT(info.external_attr >> 16) not in (
                0,
                stat.S_IFREG,
                stat.S_IFDIR,
            )
            yield _Entry(name, None if is_special else partial(archive.open, info))


def _decoded(name: bytes) -> str:
    """Old archivers write the machine's code page, and do not say which it was."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        readings = [name.decode(page, "replace") for page in ("cp850", "cp437", "cp1252")]
        return max(readings, key=lambda text: len(re.findall("[áàâãçéêíóôõúüñ]", text, re.I)))
