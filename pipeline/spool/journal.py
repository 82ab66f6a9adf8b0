"""The outbox's log, which has one JSON object per line and is rotated by size."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from pipeline.errors import name_in_errors

LOG = "pipeline.jsonl"
JOB_EVENT = "job"


class Journal:
    """Appends to the log. A file of `size` bytes is rotated, and `backups` old ones are kept."""

    def __init__(self, outbox: str, size: int, backups: int) -> None:
        self._path = f"{outbox}/{LOG}"
        self.size = size
        self.backups = backups

    def append(self, line: str) -> None:
        """Append a whole line or nothing. The file is opened each time, as people delete logs."""
        data = line.encode() + b"\n"
        descriptor = os.open(self._path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        try:
            with name_in_errors(self._path):
                if _ends_within_a_line(descriptor):
                    data = b"\n" + data
                written = os.write(descriptor, data)
            end = os.lseek(descriptor, 0, os.SEEK_CUR)
            if written < len(data):
                os.ftruncate(descriptor, end - written)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), self._path)
        finally:
            os.close(descriptor)
        if end >= self.size:
            self._rotate()

    def _rotate(self) -> None:
        names = [self._path, *(f"{self._path}.{n}" for n in range(1, self.backups + 1))]
        for newer, older in reversed(list(pairwise(names))):
            with suppress(FileNotFoundError):
                os.rename(newer, older)


def _ends_within_a_line(descriptor: int) -> bool:
    """Return whether the open log file lacks its last newline, as it may after a kill."""
    size = os.fstat(descriptor).st_size
    return size > 0 and os.pread(descriptor, 1, size - 1) != b"\n"


def recent_events(outbox: str) -> Iterator[dict[str, Any]]:
    """Yield the events of the last two log files, oldest first."""
    for path in (f"{outbox}/{LOG}.1", f"{outbox}/{LOG}"):
        with suppress(FileNotFoundError), open(path, "rb") as file:
            for line in file:
                with suppress(ValueError):  # a half-written line
                    yield json.loads(line)
