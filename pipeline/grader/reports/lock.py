"""Lets one grading at a time use a report folder."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.errors import UsageError
from pipeline.messages.text import Text


@contextmanager
def locked(folder: Path, warn: Callable[[str], None]) -> Iterator[None]:
    """Create and lock the folder, waiting for any other grading. Remove a new one if left empty."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if nearest == folder and not folder.is_dir():
        raise UsageError(Text("{folder} is not a folder", folder=folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(Text("{folder} is not a folder that can be written to", folder=nearest))
    descriptor = _lock(folder, warn)
    try:
        (folder / GRADING_FOLDER).mkdir(exist_ok=True)  # or it is read as a student's folder
        yield
    finally:
        with suppress(OSError):
            (folder / GRADING_FOLDER).rmdir()
            if nearest != folder:
                folder.rmdir()
        os.close(descriptor)


def _lock(folder: Path, warn: Callable[[str], None]) -> int:
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            warn(Text("another grading is using {folder}; waiting for it to end", folder=folder))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        if os.fstat(descriptor).st_nlink:  # or else the other one failed, and removed the folder
            return descriptor
        os.close(descriptor)
