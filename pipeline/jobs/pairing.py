"""Finds, in the outbox, the record of the input that an answer file belongs to."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from pipeline.reading.roles import Role, pair_id_of, parse_test_path
from pipeline.spool.batch import ARCHIVE, WORK
from pipeline.spool.record import Record, read_record, recorded_name

_NUMBERS = re.compile(r"\d+")


class _OutboxFolder(NamedTuple):
    folders: list[str]
    records: dict[tuple[str, ...], list[str]]  # by the numbers in their names


class InputFinder:
    """Finds inputs' records. It lists each folder once, so it serves only one batch."""

    def __init__(self, outbox: str, is_input: Callable[[str], bool]) -> None:
        self._outbox = outbox
        self._is_input = is_input
        self._listed = cache(_listed)

    def input_of(self, answer: str) -> Record | None:
        """Return the latest record of the input that this answer file is named after."""
        pair_id = pair_id_of(recorded_name(answer))
        records = filter(None, map(read_record, self._candidates(self._outbox, pair_id)))
        inputs = [
            each
            for each in records
            if pair_id_of(each.input) == pair_id and self._is_input(each.input)
        ]
        return max(inputs, key=lambda record: record.finished_at, default=None)

    def _candidates(self, folder: str, pair_id: str) -> Iterator[str]:
        """Yield the paths of the records under `folder` that may be of the input with this id.

        Reading every record would be slow, so only those are tried whose names have the same
        numbers, in folders that match the id.
        """
        listing = self._listed(folder)
        first, _, rest = pair_id.partition("/")
        if not rest:
            numbers = tuple(_NUMBERS.findall(pair_id))
            for each in {numbers, numbers[:-1]}:  # p.i1's record is p.json
                yield from (f"{folder}/{name}" for name in listing.records.get(each, ()))
        for name in listing.folders:
            # A mirrored folder may have gained a `_`. One such as `in/` is no part of the id.
            marked = parse_test_path(f"{recorded_name(name).rstrip('_')}/x")
            if marked.role is not Role.UNMARKED:
                yield from self._candidates(f"{folder}/{name}", pair_id)
            elif marked.pair_id.removesuffix("/x") == first.rstrip("_"):
                yield from self._candidates(f"{folder}/{name}", rest)


def _listed(folder: str) -> _OutboxFolder:
    listing = _OutboxFolder([], defaultdict(list))
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.name not in (ARCHIVE, WORK):
                listing.folders.append(entry.name)
            elif entry.name.endswith(".json"):
                numbers = _NUMBERS.findall(recorded_name(entry.name).partition("~")[0])
                listing.records[tuple(numbers)].append(entry.name)
    return listing
