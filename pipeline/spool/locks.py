"""Locks that allow one daemon per inbox and per outbox. The kernel frees both when it dies."""

import fcntl
import os
import stat
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pipeline.errors import UsageError, name_in_errors
from pipeline.messages.text import Text
from pipeline.spool.batch import WORK
from pipeline.spool.durability import flush, make_folders, write_file
from pipeline.spool.state import DaemonState

_WORK_FORMAT = "1"
_PATIENCE = 1.0  # seconds; the workers of a killed daemon hold its locks for a moment
_WHOLE_FILE = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
_OFD_GETLK, _OFD_SETLK = 36, 37  # by number, since some builds of Python lack the names


class Holder(NamedTuple):
    """The daemon that holds an outbox, or the last one that did."""

    is_running: bool
    state: DaemonState


class Lock:
    """A lock that is held: on the inbox itself, or on the outbox's lock file."""

    def __init__(self, path: str, descriptor: int) -> None:
        self._path = path
        self._descriptor = descriptor

    def status(self) -> os.stat_result:
        return os.fstat(self._descriptor)

    def is_current(self) -> bool:
        """Return whether the lock still applies: its folder was not deleted or replaced."""
        try:
            return os.path.samestat(os.stat(self._path), self.status())
        except OSError:
            return False

    def location(self) -> str | None:
        """Return the path that the locked file has now, or None if it was deleted."""
        is_deleted = self.status().st_nlink == 0
        return None if is_deleted else os.readlink(f"/proc/self/fd/{self._descriptor}")

    def read_state(self) -> DaemonState:
        return DaemonState.parse(os.pread(self._descriptor, self.status().st_size, 0))

    def write_state(self, state: DaemonState) -> None:
        with name_in_errors(self._path):
            os.ftruncate(self._descriptor, os.pwrite(self._descriptor, state.padded(), 0))

    def release(self) -> None:
        # Forked workers share the descriptor, so closing ours is not enough.
        with suppress(OSError):
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)
            unlock = struct.pack("h", fcntl.F_UNLCK) + _WHOLE_FILE[2:]
            fcntl.fcntl(self._descriptor, _OFD_SETLK, unlock)
        os.close(self._descriptor)


def lock_inbox(inbox: str, former: Lock | None) -> Lock:
    """Lock the inbox, creating it if needed. Raise `UsageError` if it is in use.

    The lock is on the folder itself, so those who drop files cannot delete it. A recreated inbox
    takes its group and mode from the `former` lock.
    """
    if not os.path.isdir(inbox):
        os.makedirs(os.path.realpath(inbox), exist_ok=True)
        if former:  # whoever could drop files before it was deleted still can
            with suppress(PermissionError):
                os.chown(inbox, -1, former.status().st_gid)
            os.chmod(inbox, stat.S_IMODE(former.status().st_mode))
    descriptor = os.open(inbox, os.O_RDONLY | os.O_DIRECTORY)
    if not _acquired(lambda: fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)):
        holder = _flock_holder(os.fstat(descriptor))
        os.close(descriptor)
        raise UsageError(
            Text("the inbox {inbox} is in use by {holder}", inbox=inbox, holder=holder)
        )
    return Lock(inbox, descriptor)


def lock_outbox(outbox: str) -> Lock:
    """Lock the outbox, creating it if needed. Raise `UsageError` if it is in use."""
    flush(make_folders(f"{outbox}/{WORK}"))
    path = f"{outbox}/{WORK}/lock"
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
    try:
        if not _acquired(lambda: fcntl.fcntl(descriptor, _OFD_SETLK, _WHOLE_FILE)):
            first = state_of(outbox).state
            holder = Text(
                "pid {pid} on {host}, inbox {inbox}",
                pid=first.pid,
                host=first.host,
                inbox=first.inbox,
            )
            raise UsageError(
                Text(
                    "the outbox {outbox} is in use by another pipeline ({holder})",
                    outbox=outbox,
                    holder=holder,
                )
            )
        _check_format(f"{outbox}/{WORK}/format")
    except BaseException:
        os.close(descriptor)
        raise
    return Lock(path, descriptor)


def state_of(outbox: str) -> Holder:
    """Return whether a daemon holds the outbox, and what the last one said of itself.

    This does not take the lock, so it never gets in the way of a daemon that is starting.
    """
    try:
        with open(f"{outbox}/{WORK}/lock", "rb") as file:
            found = fcntl.fcntl(file, _OFD_GETLK, _WHOLE_FILE)
            is_held = struct.unpack_from("h", found)[0] != fcntl.F_UNLCK
            return Holder(is_held, DaemonState.parse(file.read()))
    except (FileNotFoundError, NotADirectoryError):
        return Holder(False, DaemonState())


def _acquired(attempt: Callable[[], object]) -> bool:
    """Try for a moment to take a lock, and return whether it was taken."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            attempt()
        except BlockingIOError:
            time.sleep(0.02)
        else:
            return True
    return False


def _check_format(path: str) -> None:
    found = ""
    with suppress(FileNotFoundError), open(path) as file:
        found = file.read().strip()
    if not found:
        write_file(path, [f"{_WORK_FORMAT}\n".encode()])
        flush([path, os.path.dirname(path)])
    elif found != _WORK_FORMAT:
        raise UsageError(
            Text("{path} says format {found}, which needs a newer pipeline", path=path, found=found)
        )


def _flock_holder(folder: os.stat_result) -> str:
    with suppress(OSError), open("/proc/locks") as locks:
        for fields in map(str.split, locks):
            if fields[1] == "FLOCK" and fields[5].endswith(f":{folder.st_ino}"):
                return Text("another pipeline (pid {pid})", pid=fields[4])
    return Text("another pipeline")
