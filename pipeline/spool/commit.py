"""Publishes a batch's results. Only the daemon's main process does this.

The plan is the point of no return. Before it is on disk, a restart does the jobs again; after,
a restart repeats its renames. Each step is flushed before the next, so that even after a power
cut no record stands without its answer.
"""

import errno
import json
import os
from pathlib import PurePath
from typing import Any, NamedTuple

from pipeline.spool.access import let_read
from pipeline.spool.batch import Batch
from pipeline.spool.durability import exists, flush, make_folders, write_file
from pipeline.spool.naming import Namer, NameRequest
from pipeline.spool.record import recorded_name

FOLDER_SUFFIX = ".report"  # the suffix of a staged result that is a folder


class _Move(NamedTuple):
    source: str
    target: str


class Staged(NamedTuple):
    """A finished job, whose files are on disk under its batch's `staged/`."""

    request: NameRequest
    result: str | None  # ".out", ".err" or FOLDER_SUFFIX
    summary: dict[str, Any]
    guest: int | None = None  # the uid to be let into the folders above its result


class Plan(NamedTuple):
    """The renames that publish a batch, in steps that are flushed one after another."""

    steps: list[list[_Move]]  # paths relative to the outbox
    names: list[str]  # the inputs' names
    summaries: list[dict[str, Any]]


def make_plan(batch: Batch, jobs: list[Staged]) -> Plan:
    """Name the jobs' results, create their folders, and write the plan to disk."""

    def relative(path: str) -> str:
        return path.removeprefix(f"{batch.outbox}/")

    namer = Namer(batch.outbox)
    superseded: list[str] = []
    results: list[_Move] = [_Move(relative(batch.inputs_folder), batch.archive)]
    records: list[_Move] = []
    summaries = []
    guests: dict[str, int] = {}  # by folder
    for job in jobs:
        name, place = job.request.name, namer.destination_of(job.request)
        superseded += place.superseded
        stem = f"{batch.superseded}/{place.stem}" if place.is_overtaken else place.stem
        if job.guest is not None and not place.is_overtaken:
            guests |= {str(folder): job.guest for folder in PurePath(stem).parents[:-1]}
        if job.result:
            target = stem if job.result == FOLDER_SUFFIX else stem + job.result
            results.append(_Move(relative(batch.staged_path(name, job.result)), target))
        records.append(_Move(relative(batch.staged_path(name, ".json")), f"{stem}.json"))
        summaries.append(_with_record_paths(job.summary, stem))

    steps = [*_archiving_steps(batch, superseded), results, records]
    plan = Plan(steps, [job.request.name for job in jobs], summaries)
    _make_target_folders(batch.outbox, plan)
    for folder, guest in guests.items():
        let_read([f"{batch.outbox}/{folder}"], guest)
    _store(batch, plan)
    return plan


def plan_archiving(batch: Batch, paths: list[str]) -> Plan:
    """Write the plan of a batch that has no jobs, and only moves these results to the archive."""
    plan = Plan(_archiving_steps(batch, paths), [], [])
    _make_target_folders(batch.outbox, plan)
    flush(make_folders(batch.folder))
    _store(batch, plan)
    return plan


def _archiving_steps(batch: Batch, paths: list[str]) -> list[list[_Move]]:
    """Return the steps that move results to the archive: their records, and then the rest."""
    moves = [_Move(path, f"{batch.superseded}/{path}") for path in paths]
    records = [move for move in moves if move.source.endswith(".json")]
    return [records, [move for move in moves if not move.source.endswith(".json")]]


def _with_record_paths(summary: dict[str, Any], stem: str) -> dict[str, Any]:
    """Return a job's summary with the path of its record, and of each of its members' records."""
    folder = recorded_name(stem)
    placed = summary | {"record": f"{folder}.json"}
    if members := summary.get("members"):
        placed["members"] = [each | {"record": f"{folder}/{each['record']}"} for each in members]
    return placed


def _store(batch: Batch, plan: Plan) -> None:
    content = json.dumps({"format": 1, **plan._asdict()}).encode()
    write_file(batch.plan_path, [content])
    flush([batch.plan_path, batch.folder])


def read_plan(batch: Batch) -> Plan | None:
    """Return the batch's stored plan, or None if it has no complete one."""
    try:
        with open(batch.plan_path, "rb") as file:
            stored = json.load(file)
    except (FileNotFoundError, ValueError):  # a half-written plan was never acted on
        return None
    steps = [[_Move(*move) for move in moves] for moves in stored["steps"]]
    return Plan(steps, stored["names"], stored["summaries"])


def carry_out(batch: Batch, plan: Plan) -> None:
    """Perform the plan's renames. This is safe to repeat, however far an earlier attempt got."""
    for moves in plan.steps:
        changed: set[str] = set()
        for source, target in moves:
            source, target = f"{batch.outbox}/{source}", f"{batch.outbox}/{target}"
            folder = os.path.dirname(target)
            changed.add(folder)
            if not source.startswith(batch.folder):
                changed.add(os.path.dirname(source))
                if exists(target):
                    continue  # superseded already: the source is now the new result
            elif exists(target) and exists(source):
                aside = f"{batch.outbox}/{batch.superseded}/{os.path.basename(source)}"
                changed.update(make_folders(os.path.dirname(aside)))
                os.rename(target, aside)  # someone put it there since the plan was made
            while exists(source):
                try:
                    os.rename(source, target)
                    break
                except FileNotFoundError:  # someone who collects results took the folder away
                    changed.update(make_folders(folder))
        flush(changed)


def _make_target_folders(outbox: str, plan: Plan) -> None:
    """Create the plan's target folders, and check that they are writable.

    A full or forbidden folder must fail now, while the batch can still be set aside for others.
    """
    folders = {os.path.dirname(f"{outbox}/{move.target}") for moves in plan.steps for move in moves}
    flush({changed for folder in folders for changed in make_folders(folder)})
    for folder in folders:
        if not os.access(folder, os.W_OK | os.X_OK) and os.path.isdir(folder):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), folder)
