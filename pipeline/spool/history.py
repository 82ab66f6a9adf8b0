"""Reads the history of dropped files from an outbox, even while its daemon is running."""

import os
from collections.abc import Iterable, Iterator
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


class StoredRecord(NamedTuple):
    """A record, and where it lies."""

    stem: str  # its path, less the suffix
    record: Record


def records_in(top: str, is_outbox: bool = False) -> Iterator[StoredRecord]:
    """Yield the records under a folder, reading each only when its turn comes.

    A result that is a folder is not searched, and nor are an outbox's archive and work folder.
    """
    for parent, folders, files in os.walk(top):
        skipped = {ARCHIVE, WORK} if is_outbox and parent == top else set()
        for stem in (name.removesuffix(".json") for name in files if name.endswith(".json")):
            if record := read_record(f"{parent}/{stem}.json"):
                if record.has_folder:
                    skipped.add(stem)
                yield StoredRecord(f"{parent}/{stem}", record)
        folders[:] = [each for each in folders if each not in skipped]


def drops_in(outbox: str) -> list[Drop]:
    """Return every drop, the oldest first.

    The folders are read in the order in which a job moves through them, so none is missed.
    """
    for folder in (outbox, f"{outbox}/{WORK}", f"{outbox}/{ARCHIVE}"):
        if os.path.lexists(folder):
            os.listdir(folder)  # a walk would take a forbidden folder for an empty one
    in_progress = _in_progress(Batch.all_in(outbox))
    stored = list(records_in(outbox, is_outbox=True))
    for superseded in _superseded_in(outbox):
        stored += records_in(superseded)
    return _in_order(in_progress, stored, outbox)


def drops_from(outbox: str, folder: str, with_replaced: bool) -> list[Drop]:
    """Return the drops from one top folder of the inbox, oldest first.

    `with_replaced` adds those whose results were replaced, by a search of the whole archive.
    """
    batches = [
        each
        for each in Batch.all_in(outbox)
        if any(map(os.path.isdir, [each.input_path(folder), f"{outbox}/{each.archive}/{folder}"]))
    ]
    in_progress = _in_progress(batches)
    tops = list(_mirrors_of(folder, outbox))
    if with_replaced:
        names = [os.path.basename(top) for top in tops] or [folder]
        tops += (f"{old}/{name}" for old in _superseded_in(outbox) for name in names)
    stored = (each for top in tops for each in records_in(top))
    drops = _in_order(in_progress, stored, outbox)
    return [each for each in drops if each.name.startswith(f"{folder}/")]


def _in_progress(batches: list[Batch]) -> dict[str, Drop]:
    """Return the drop of each job that waits for its turn or is being run, by the job's id."""
    drops = {}
    for batch in batches:
        claimed, plan, received = batch.names(), read_plan(batch), batch.received()
        if not received:
            continue
        time, planned = datetime.fromtimestamp(received, UTC), plan.names if plan else []
        for name in [*claimed, *planned]:
            places = [batch.input_path(name), f"{batch.outbox}/{batch.archive}/{name}"]
            drops[batch.job_id(name)] = Drop(time, name, places, None)
    return drops


def _in_order(
    in_progress: dict[str, Drop], stored: Iterable[StoredRecord], outbox: str
) -> list[Drop]:
    """Return the drops, oldest first. A job that has ended meanwhile is given by its record."""
    drops = dict(in_progress)
    for _, record in stored:
        original = f"{outbox}/{actual_name(record.original)}"
        time = record.received_at or record.finished_at
        drops[record.id] = Drop(time, actual_name(record.input), [original], record)
    return sorted(drops.values(), key=lambda each: each.received_at)


def _superseded_in(outbox: str) -> list[str]:
    """Return the archive's folders of results, and not of originals, which could forge a record."""
    return glob(f"{escape(outbox)}/{ARCHIVE}/*/*.superseded")


def _mirrors_of(folder: str, outbox: str) -> Iterator[str]:
    """Yield the folders in which a top folder's results may be: a taken name gains a `_`."""
    path = f"{outbox}/{folder}"
    while os.path.lexists(path):
        if path != f"{outbox}/{ARCHIVE}":
            yield path
        path += "_"
