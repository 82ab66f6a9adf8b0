"""Chooses the name that a result takes in the outbox."""

import hashlib
import os
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from itertools import chain, count, islice
from typing import NamedTuple

from pipeline.spool.batch import ARCHIVE
from pipeline.spool.durability import exists
from pipeline.spool.journal import LOG
from pipeline.spool.record import Record, actual_name, read_record, recorded_name

SUFFIXES = (".json", ".out", ".err")
_LONGEST_STEM = 255 - len(".json")
_DEEPEST, _LONGEST_PATH = 64, 2000  # folders, and bytes; a path beyond them is made flat


class NameRequest(NamedTuple):
    """What decides where a job's result goes."""

    name: str  # its path in the inbox
    keeps_extension: bool = False
    is_folder: bool = False
    problem: str | None = None
    rivals: Collection[str] = ()  # other names whose result for the same problem it replaces
    received_at: datetime | None = None  # if a later version may finish before it
    is_overtaken: bool = False  # a later version is known to have finished before it

    def replaces(self, record: Record) -> bool:
        """Return whether the record is of an earlier version of the same work."""
        if record.input == recorded_name(self.name):
            return True
        is_same_work = record.problem == self.problem and record.part_of is None
        return is_same_work and actual_name(record.input) in self.rivals

    def came_before(self, record: Record) -> bool:
        """Return whether this file was dropped before the record's, unless the clock was reset."""
        if self.received_at is None or record.received_at is None:
            return False
        return self.received_at < record.received_at <= datetime.now(UTC)


class Destination(NamedTuple):
    """Where a result goes."""

    stem: str  # its path without the suffix
    superseded: list[str]  # the paths that must first move to the archive
    is_overtaken: bool = False  # a later version's result is there, and stays


class Namer:
    """Names the results of one batch. Paths are relative to the outbox."""

    def __init__(self, outbox: str) -> None:
        self._outbox = outbox
        self._taken: set[str] = set()  # by this batch's results
        self._mirrors: dict[str, str] = {"": ""}  # the outbox's folder for each of the inbox's
        self._mirrored: set[str] = set()  # the same folders of the outbox

    def destination_of(self, request: NameRequest) -> Destination:
        """Return the best stem that is free, or that an earlier result of the same work has."""
        stems = self._stems(request.name, request.keeps_extension)
        usual = list(islice(stems, 2))
        if request.is_overtaken:
            return Destination(usual[0], [], is_overtaken=True)
        rivals = [next(self._stems(name, keeps_extension=True)) for name in request.rivals]
        earlier = self._earlier_results(request, [*usual, *rivals])
        for stem in chain(usual, stems):
            if stem not in usual:
                earlier |= self._earlier_results(request, [stem])
            if any(map(request.came_before, earlier.values())):
                return Destination(stem, [], is_overtaken=True)
            own = earlier.get(stem)
            superseded = files_of(self._outbox, stem, own)
            if not self._can_take(stem, request, own, superseded):
                continue
            for other in earlier.keys() - {stem}:
                superseded += files_of(self._outbox, other, earlier[other])
            self._taken.update(stem + suffix for suffix in SUFFIXES)
            if request.is_folder:
                self._taken.add(stem)
            return Destination(stem, superseded)
        raise AssertionError("there is always another stem")

    def _earlier_results(self, request: NameRequest, stems: list[str]) -> dict[str, Record]:
        """Return the records at these stems that are for the same work."""
        records = {
            stem: read_record(f"{self._outbox}/{stem}.json")
            for stem in stems
            if f"{stem}.json" not in self._taken and exists(f"{self._outbox}/{stem}.json")
        }
        return {stem: each for stem, each in records.items() if each and request.replaces(each)}

    def _can_take(
        self, stem: str, request: NameRequest, earlier: Record | None, there: list[str]
    ) -> bool:
        """Return whether a result may replace the paths that are `there` at a stem."""
        paths = [stem + suffix for suffix in SUFFIXES]
        if self._taken.intersection(paths) or self._mirrored.intersection(paths):
            return False
        if f"{stem}.json" in there and earlier is None:  # it is the record of other work
            return False
        if any(os.path.isdir(f"{self._outbox}/{path}") for path in there if path != stem):
            return False
        return not request.is_folder or bool(earlier and earlier.has_folder) or self._is_free(stem)

    def _stems(self, name: str, keeps_extension: bool) -> Iterator[str]:
        """Yield the stems that a file's result may take, best first and without end."""
        folder, base = os.path.split(name)
        mirror = self._mirror(folder)
        stems = [_shortened(base)] if keeps_extension else stems_of(base)
        numbered = (_shortened(f"{base}~{number}") for number in count(2))
        return (os.path.join(mirror, stem) for stem in chain(stems, numbered))

    def _mirror(self, folder: str) -> str:
        """Return the outbox folder that mirrors a folder of the inbox.

        The name gains an underscore if it is reserved, or is taken by a file or a report.
        """
        if folder not in self._mirrors:
            parent, base = os.path.split(folder)
            while not self._can_mirror(path := os.path.join(self._mirror(parent), base)):
                base = _shortened(base + "_")
            self._mirrors[folder] = path
            self._mirrored.add(path)
        return self._mirrors[folder]

    def _can_mirror(self, path: str) -> bool:
        full = f"{self._outbox}/{path}"
        if _is_reserved(path):
            return False
        if not os.path.isdir(full) or os.path.islink(full):
            return path not in self._taken and not exists(full)
        record = read_record(f"{full}.json")
        return not (record and record.has_folder)

    def _is_free(self, path: str) -> bool:
        is_used = path in self._taken or path in self._mirrored
        return not (is_used or _is_reserved(path) or exists(f"{self._outbox}/{path}"))


def files_of(outbox: str, stem: str, record: Record | None) -> list[str]:
    """Return the paths of the result at a stem, its record first."""
    suffixes = (*SUFFIXES, "") if record and record.has_folder else SUFFIXES
    return [stem + suffix for suffix in suffixes if exists(f"{outbox}/{stem}{suffix}")]


def stems_of(base: str) -> list[str]:
    """Return the names that a file's result may take, best first: `a`, then `a.txt`."""
    plain = base[:-7] if base.lower().endswith(".tar.gz") else os.path.splitext(base)[0]
    return [_shortened(plain), _shortened(base)]


def safe_path(name: str) -> str:
    """Return the name of an archive's member as a filesystem can take it."""
    parts = name.replace("\0", "_").split("/")
    if len(parts) > _DEEPEST or len(os.fsencode(name)) > _LONGEST_PATH:
        return "_".join(parts)
    return "/".join([*map(_shortened, parts[:-1]), parts[-1]])


def _is_reserved(path: str) -> bool:
    return path == ARCHIVE or path.rstrip("0123456789.") == LOG


def _shortened(stem: str) -> str:
    """Return `stem`, cut short and ended with a hash if it is too long for a file name."""
    raw = os.fsencode(stem)
    if len(raw) <= _LONGEST_STEM:
        return stem
    head = raw[: _LONGEST_STEM - 10].decode(errors="ignore")
    return f"{head}~{hashlib.blake2s(raw, digest_size=4).hexdigest()}"
