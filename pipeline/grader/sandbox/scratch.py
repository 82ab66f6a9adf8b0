"""Temporary folders that get cleaned up even if their process is killed.

Each is locked while it is in use. The kernel frees the lock when its process dies, and `sweep`
removes whatever is not locked.
"""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from pipeline.grader.sandbox.bubblewrap import unprivileged_id

_SUFFIX = ".locked"  # version 1.0 took no lock, so its folders are not touched


@contextmanager
def scratch_folder(kind: str, parent: str | Path | None = None) -> Iterator[Path]:
    """Yield a new, locked temporary folder, and remove it afterwards."""
    lock = None
    while lock is None:  # a sweep may come between making it and locking it
        path = tempfile.mkdtemp(_SUFFIX, f"pipeline-{kind}-", parent)
        lock = _locked(path)
    try:
        yield Path(path)
    finally:
        _remove(path)
        os.close(lock)


def build_folder(is_sandboxed: bool) -> AbstractContextManager[Path]:
    """Return a scratch folder that the sandbox's user can reach."""
    # Root's own temporary folder may be out of the unprivileged user's reach.
    return scratch_folder(
        "build", "/tmp" if is_sandboxed and unprivileged_id() is not None else None
    )


def hand_over(folder: Path, is_sandboxed: bool) -> None:
    """Make a folder private, and give it to the sandbox's user if that is not us."""
    folder.chmod(0o700)
    if is_sandboxed and (owner := unprivileged_id()) is not None:
        for each in [*folder.rglob("*"), folder]:
            os.chown(each, owner, owner, follow_symlinks=False)


def sweep() -> None:
    """Remove the scratch folders that killed processes left behind."""
    for parent in {tempfile.gettempdir(), "/tmp"}:
        for path in Path(parent).glob(f"pipeline-*{_SUFFIX}"):
            with suppress(OSError):
                is_ours = path.lstat().st_uid in (os.geteuid(), unprivileged_id())
                if is_ours and (lock := _locked(str(path))) is not None:
                    _remove(str(path))
                    os.close(lock)


def _locked(path: str) -> int | None:
    """Lock a folder and return the lock's descriptor, or None if it is in use or gone."""
    with suppress(FileNotFoundError):
        lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.isdir(path):
                return lock
        os.close(lock)
    return None


def _remove(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if os.path.exists(path):  # a student's Makefile may have removed a folder's permissions
        with suppress(OSError):
            os.chmod(path, 0o700)
            for parent, folders, _ in os.walk(path):
                for folder in (f"{parent}/{each}" for each in folders):
                    if not os.path.islink(folder):
                        os.chmod(folder, 0o700)
        shutil.rmtree(path, ignore_errors=True)
