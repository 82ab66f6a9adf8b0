"""Reads the history of dropped files from an outbox, even while its daemon is running."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from glob import escape, glob
from typing import NamedTuple

from pipeline.spool.batch import ARCHIVE, WORK, Batch
from pipeline.spool.commit import read_plan
from pipeline.spool.record import Record, actual_name, read_record


class Drop(NamedTuple):
    """One file that was dropped in the inbox."""

    received_at: datetime
    name: str  # its path in the inbox
    places: list[str]  # where its content may be, in the order in which it moves
    record: Record | None  # None while it waits for its turn


def current_records(outbox: str) -> Iterator[Record]:
    """Yield the records in the outbox, except those in the archive and the work folder."""
    for parent, folders, files in os.walk(outbox):
        if parent == outbox:
            folders[:] = [each for each in folders if each not in (ARCHIVE, WORK)]
        yield from _records_among(parent, files)


def drops_in(outbox: str) -> list[Drop]:
    """Return every drop, the oldest first.

    The folders are read in the order in which a job moves through them, so none is missed.
    """
    for folder in (outbox, f"{outbox}/{WORK}", f"{outbox}/{ARCHIVE}"):
        if os.path.lexists(folder):
            os.listdir(folder)  # a walk would take a forbidden folder for an empty one
    drops = {}
    for batch in Batch.all_in(outbox):
        claimed, plan, received = batch.names(), read_plan(batch), batch.received()
        if not received:
            continue
        planned = plan.names if plan else []
        for name in [*claimed, *planned]:
            places = [batch.input_path(name), f"{outbox}/{batch.archive}/{name}"]
            time = datetime.fromtimestamp(received, UTC)
            drops[batch.job_id(name)] = Drop(time, name, places, None)
    for record in (*current_records(outbox), *_superseded_records(outbox)):
        original = f"{outbox}/{actual_name(record.original)}"
        time = record.received_at or record.finished_at
        drops[record.id] = Drop(time, actual_name(record.input), [original], record)
    return sorted(drops.values(), key=lambda each: each.received_at)


def _superseded_records(outbox: str) -> Iterator[Record]:
    """Yield the archived records that later results replaced.

    The archived originals are not searched, since anyone can drop a file that looks like a record.
    """
    for top in glob(f"{escape(outbox)}/{ARCHIVE}/*/*.superseded"):
        for parent, _, files in os.walk(top):
            yield from _records_among(parent, files)


def _records_among(folder: str, files: list[str]) -> Iterator[Record]:
    paths = (f"{folder}/{name}" for name in files if name.endswith(".json"))
    return filter(None, map(read_record, paths))
