"""Removes the empty folders of the inbox, which would otherwise pile up."""

import os
import time
from contextlib import suppress
from glob import glob

from pipeline.archives.tree import folders_above
from pipeline.daemon.config import DaemonConfig
from pipeline.spool.inbox import open_folder


class Tidier:
    """Removes quiet, empty folders: now and then for `watch`, and at the exit for `run`."""

    def __init__(self, config: DaemonConfig) -> None:
        self._config = config
        self._inbox = config.context.inbox
        self._emptied: set[str] = set()  # folders from which we took a file
        self._at_exit: list[str] | None = None
        self._tidy_at = 0.0

    def note_taken(self, name: str) -> None:
        """Record that a file was taken, so that the folders above it may be removed."""
        self._emptied.update(folders_above(name))

    def after_scan(self, folders: list[str]) -> None:
        now, config = time.monotonic(), self._config
        if config.once and self._at_exit is None:  # before our own claims make them look busy
            self._at_exit = self._quiet(folders)
        elif not config.once and now >= self._tidy_at:
            self._tidy_at = now + config.tidy_after / 2
            self._emptied.intersection_update(folders)
            self._remove_empty(self._quiet(folders))

    def at_exit(self) -> None:
        self._remove_empty(self._at_exit or [])

    def _quiet(self, folders: list[str]) -> list[str]:
        """Return the folders that have not changed for `tidy_after` seconds.

        If no file was ever taken from a folder, its whole tree must be quiet too, since rsync makes
        every folder first.
        """
        since = time.time() - self._config.tidy_after
        busy = {folder for folder in folders if _has_changed(f"{self._inbox}/{folder}", since)}
        busy_trees = {folder.partition("/")[0] for folder in busy}
        return [
            folder
            for folder in folders
            if folder not in busy
            and (folder in self._emptied or folder.partition("/")[0] not in busy_trees)
        ]

    def _remove_empty(self, folders: list[str]) -> None:
        """Remove the empty folders, except any that a process has open or is working in."""
        in_use = None
        for path in sorted(folders, reverse=True):
            parent, name = os.path.split(path)
            if not parent and self._config.context.has_private_folders:
                continue  # it may be someone's own
            with suppress(OSError), open_folder(self._inbox, parent) as folder:
                if not os.listdir(f"{self._inbox}/{path}"):
                    in_use = _open_paths() if in_use is None else in_use
                    if os.path.realpath(f"{self._inbox}/{path}") not in in_use:
                        os.rmdir(name, dir_fd=folder)


def _has_changed(folder: str, since: float) -> bool:
    try:
        names = (".", *os.listdir(folder))
        return any(os.lstat(f"{folder}/{name}").st_ctime > since for name in names)
    except OSError:
        return True


def _open_paths() -> set[str]:
    """Return each path that a visible process has open, or is working in."""
    paths = set()
    for link in (*glob("/proc/[0-9]*/cwd"), *glob("/proc/[0-9]*/fd/*")):
        with suppress(OSError):
            paths.add(os.readlink(link))
    return paths
