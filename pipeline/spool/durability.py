"""Writes files and folders durably to disk, many at a time."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress

from pipeline.errors import name_in_errors

_MOST_OPEN = 256


def flush(paths: Iterable[str]) -> None:
    """Sync files and folders to disk.

    Every write is started before any is waited for, which takes a third of the time.
    """
    pending = list(paths)
    size = max(1, min(_MOST_OPEN, os.sysconf("SC_OPEN_MAX") // 4))
    for start in range(0, len(pending), size):
        opened: list[int] = []
        try:
            for path in pending[start : start + size]:
                # An original still belongs to its sender, and people move the outbox's folders.
                with suppress(PermissionError, FileNotFoundError):
                    opened.append(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
                    os.posix_fadvise(opened[-1], 0, 0, os.POSIX_FADV_DONTNEED)
            for descriptor in opened:
                sync(descriptor)
        finally:
            for descriptor in opened:
                os.close(descriptor)


def sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network filesystems cannot sync a folder
            raise


def write_file(path: str, blocks: Iterable[bytes]) -> None:
    """Write a file, without syncing it. A failed write names the file in its `OSError`."""
    with open(path, "wb", buffering=0) as file:
        for block in blocks:
            rest = memoryview(block)
            with name_in_errors(path):
                while rest:
                    rest = rest[file.write(rest) :]


def make_folders(path: str) -> list[str]:
    """Create a folder and its parents. Return those that gained an entry and so need a flush."""
    if os.path.isdir(path):
        return []
    parent = os.path.dirname(path)
    changed = make_folders(parent)
    os.makedirs(path, exist_ok=True)
    return [*changed, parent]


def exists(path: str) -> bool:
    """Return what `os.path.lexists` does, sooner: it builds no status and no exception."""
    return os.access(path, os.F_OK, follow_symlinks=False)
