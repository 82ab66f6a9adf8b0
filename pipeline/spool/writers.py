"""Detects whether a file is still being written.

The kernel refuses a read lease on a file that is open for writing.
"""

import errno
import fcntl
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache

# On these filesystems a lease misses writers on other machines, or is refused with no writer.
_SHARED = ("nfs", "cifs", "smb", "fuse.", "9p", "ceph", "virtiofs", "vboxsf", "lustre", "afs")


class Writer(Enum):
    """Whether some process has a file open for writing."""

    NONE = "none"
    OPEN = "open"
    UNKNOWN = "unknown"


@contextmanager
def lease(descriptor: int) -> Iterator[Writer]:
    """Try to hold a read lease on the file, and yield whether it has a writer.

    If it yields `NONE`, anyone who opens the file for writing waits until the block ends.
    """
    writer = _take_lease(descriptor)
    try:
        yield writer
    finally:
        if writer is Writer.NONE:
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)


def writer_of(descriptor: int) -> Writer:
    """Return whether some process has the file open for writing now."""
    with lease(descriptor) as writer:
        return writer


def is_lease_broken(descriptor: int) -> bool:
    """Return whether a writer has arrived since the lease was taken."""
    return fcntl.fcntl(descriptor, fcntl.F_GETLEASE) != fcntl.F_RDLCK


@cache
def is_network_share(device: int) -> bool:
    number = f"{os.major(device)}:{os.minor(device)}"
    with suppress(OSError), open("/proc/self/mountinfo", errors="replace") as mounts:
        for line in mounts:
            if line.split()[2] == number:
                return line.partition(" - ")[2].startswith(_SHARED)
    return False


def _take_lease(descriptor: int) -> Writer:
    if is_network_share(os.fstat(descriptor).st_dev):
        return Writer.UNKNOWN
    try:
        # A broken lease sends SIGIO, which kills; SIGURG is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return Writer.OPEN if error.errno == errno.EAGAIN else Writer.UNKNOWN
    return Writer.NONE
