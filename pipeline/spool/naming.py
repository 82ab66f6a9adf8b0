"""Chooses the name that a result takes in the outbox."""

import hashlib
import os
from collections.abc import Iterator
from itertools import chain, count

from pipeline.spool.batch import ARCHIVE
from pipeline.spool.journal import LOG
from pipeline.spool.record import read_record, recorded_name

SUFFIXES = (".json", ".out", ".err")
_LONGEST_STEM = 255 - len(".json")


class Namer:
    """Names the results of one batch. Paths are relative to the outbox."""

    def __init__(self, outbox: str) -> None:
        self._outbox = outbox
        self._taken: set[str] = set()
        self._mirrors: dict[str, str] = {"": ""}

    def stem_for(self, name: str, keeps_extension: bool, is_report: bool) -> tuple[str, list[str]]:
        """Return the result's path without its suffix, and the paths that it supersedes.

        Among those paths, the record comes first.
        """
        for stem in self._stems(name, keeps_extension):
            paths = [stem + suffix for suffix in SUFFIXES]
            if self._taken.intersection(paths):
                continue
            old = [path for path in paths if _exists(f"{self._outbox}/{path}")]
            record = read_record(f"{self._outbox}/{paths[0]}") if paths[0] in old else None
            if paths[0] in old and (record is None or record.input != recorded_name(name)):
                continue
            if any(os.path.isdir(f"{self._outbox}/{path}") for path in old):
                continue
            if any(path in self._mirrors.values() for path in paths):
                continue
            if record and record.submissions is not None:
                if _exists(f"{self._outbox}/{stem}"):
                    old.append(stem)
            elif is_report and not self._is_free(stem):
                continue
            self._taken.update([*paths, stem] if is_report else paths)
            return stem, old
        raise AssertionError("there is always another stem")

    def _stems(self, name: str, keeps_extension: bool) -> Iterator[str]:
        folder, base = os.path.split(name)
        mirror = self._mirror(folder)
        stems = [fitted(base)] if keeps_extension else stems_of(base)
        numbered = (fitted(f"{base}~{number}") for number in count(2))
        return (os.path.join(mirror, stem) for stem in chain(stems, numbered))

    def _mirror(self, folder: str) -> str:
        """Return the outbox folder that mirrors a folder of the inbox.

        The name gains an underscore if it is reserved, or is taken by a file or a report.
        """
        if folder not in self._mirrors:
            parent, base = os.path.split(folder)
            while not self._can_mirror(path := os.path.join(self._mirror(parent), base)):
                base = fitted(base + "_")
            self._mirrors[folder] = path
        return self._mirrors[folder]

    def _can_mirror(self, path: str) -> bool:
        full = f"{self._outbox}/{path}"
        if not os.path.isdir(full) or os.path.islink(full):
            return not _is_reserved(path) and path not in self._taken and not _exists(full)
        record = read_record(f"{full}.json")
        return not _is_reserved(path) and (record is None or record.submissions is None)

    def _is_free(self, path: str) -> bool:
        is_used = path in self._taken or path in self._mirrors.values()
        return not (is_used or _is_reserved(path) or _exists(f"{self._outbox}/{path}"))


def stems_of(base: str) -> list[str]:
    """Return the names that a file's result may take, best first: `a`, then `a.txt`."""
    plain = base[:-7] if base.lower().endswith(".tar.gz") else os.path.splitext(base)[0]
    return [fitted(plain), fitted(base)]


def _is_reserved(path: str) -> bool:
    return path == ARCHIVE or path.rstrip("0123456789.") == LOG


def _exists(path: str) -> bool:
    return os.access(path, os.F_OK, follow_symlinks=False)


def fitted(stem: str) -> str:
    """Return `stem`, cut short and ended with a hash if it is too long for a file name."""
    raw = os.fsencode(stem)
    if len(raw) <= _LONGEST_STEM:
        return stem
    head = raw[: _LONGEST_STEM - 10].decode(errors="ignore")
    return f"{head}~{hashlib.blake2s(raw, digest_size=4).hexdigest()}"
