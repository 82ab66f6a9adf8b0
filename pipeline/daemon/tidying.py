"""Removes what would otherwise pile up: empty folders of the inbox, and old days of the archive."""

import os
import shutil
import time
from contextlib import suppress
from datetime import date, timedelta
from glob import glob

from pipeline.spool.batch import ARCHIVE
from pipeline.spool.inbox import open_folder


def quiet_folders(inbox: str, folders: list[str], seconds: float) -> list[str]:
    """Those in a tree where nothing at all has changed lately.

    One folder's age would not do: rsync makes every folder first, and fills them slowly.
    """
    since = time.time() - seconds
    quiet = {top for top in folders if "/" not in top and not _changed(f"{inbox}/{top}", since)}
    return [folder for folder in folders if folder.partition("/")[0] in quiet]


def remove_empty(inbox: str, folders: list[str]) -> None:
    """Except one that is someone's current folder, or that they have open."""
    in_use = None
    for path in sorted(folders, reverse=True):
        parent, name = os.path.split(path)
        with suppress(OSError), open_folder(inbox, parent) as folder:
            if not os.listdir(f"{inbox}/{path}"):
                in_use = _open_paths() if in_use is None else in_use
                if os.path.realpath(f"{inbox}/{path}") not in in_use:
                    os.rmdir(name, dir_fd=folder)


def prune_archive(outbox: str, days: int) -> list[str]:
    oldest = date.today() - timedelta(days)
    pruned = []
    with suppress(OSError):
        for name in sorted(os.listdir(f"{outbox}/{ARCHIVE}")):
            with suppress(ValueError):
                if date.fromisoformat(name) < oldest:
                    shutil.rmtree(f"{outbox}/{ARCHIVE}/{name}", ignore_errors=True)
                    pruned.append(name)
    return pruned


def _changed(top: str, since: float) -> bool:
    try:
        for parent, _, files in os.walk(top):
            if any(os.lstat(f"{parent}/{name}").st_ctime > since for name in (".", *files)):
                return True
    except OSError:
        return True
    return False


def _open_paths() -> set[str]:
    paths = set()
    for link in (*glob("/proc/[0-9]*/cwd"), *glob("/proc/[0-9]*/fd/*")):
        with suppress(OSError):
            paths.add(os.readlink(link))
    return paths
