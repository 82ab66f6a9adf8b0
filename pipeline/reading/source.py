"""Bytes that can be read any number of times, a block at a time."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pipeline.machine import IS_LINUX

# Small enough for the tokenizer's work arrays to stay in the processor's cache.
BLOCK_SIZE = 96 * 1024
LONGEST_RUN = 1 << 18  # the most bytes of one token, gap or title that a reader holds in memory


def _seek_and_read(descriptor: int, count: int, start: int) -> bytes:
    os.lseek(descriptor, start, os.SEEK_SET)
    return os.read(descriptor, count)


# Forked workers share a descriptor's position. Windows has no `pread`, and there none is forked.
_read_at = os.pread if IS_LINUX else _seek_and_read


class Source:
    """Bytes in memory, or the contents of an open file descriptor, which the caller must close."""

    def __init__(self, content: bytes | int, block_size: int = BLOCK_SIZE) -> None:
        self.size = len(content) if isinstance(content, bytes) else os.fstat(content).st_size
        if isinstance(content, int) and self.size <= block_size:
            content = _read_at(content, self.size, 0)
        self._content = content
        self.block_size = block_size

    def read(self, start: int, count: int) -> bytes:
        if isinstance(self._content, bytes):
            return self._content[start : start + count]
        return _read_at(self._content, count, start)

    def blocks(self, start: int = 0) -> Iterator[bytes]:
        for offset in range(start, self.size, self.block_size):
            yield self.read(offset, self.block_size)

    def sha256(self) -> str:
        import hashlib  # loads OpenSSL, which `solve` does not need

        digest = hashlib.sha256()
        for block in self.blocks():
            digest.update(block)
        return digest.hexdigest()


@contextmanager
def open_source(path: str | os.PathLike[str]) -> Iterator[Source]:
    with open(path, "rb", buffering=0) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            yield Source(file.fileno())
        else:
            with spool_source(file) as source:
                yield source


@contextmanager
def spool_source(stream: IO[bytes]) -> Iterator[Source]:
    """Copy a stream to a temporary file and yield it, since a pipe can be read only once."""
    import tempfile

    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(stream, file)
        file.flush()
        yield Source(file.fileno())
