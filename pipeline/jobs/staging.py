"""Writes a finished job's record, and its error file, where the commit will find them.

The reasons for which a job ends without its handler's word are here too.
"""

import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime

from pipeline.jobs.handler import Handler, Job, Limit, Outcome, Scheduling
from pipeline.messages.display import byte_size
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.diagnostics import render
from pipeline.reading.source import Source
from pipeline.spool.access import let_read
from pipeline.spool.commit import FOLDER_SUFFIX, Staged
from pipeline.spool.durability import write_file
from pipeline.spool.naming import NameRequest
from pipeline.spool.record import Record, recorded_name

_LARGEST_HASHED = 1 << 30  # bytes of a rejected file; any other is always hashed


def stage(handler: Handler, job: Job, outcome: Outcome, say: Translator) -> Staged:
    """Write a job's record, and its error file if it needs one. Return what is to be committed."""
    batch, name, source, result = job.batch, job.name, job.source, outcome.result
    if outcome.status in ("rejected", "failed") and result is None:
        result = ".err"
        write_file(job.staged + result, [say(render(outcome.diagnostics, name)).encode()])
    is_hashed = source.size <= _LARGEST_HASHED or outcome.status != "rejected"
    record = Record(
        id=batch.job_id(name),
        input=recorded_name(name),
        problem=outcome.problem,
        status=outcome.status,
        sha256=source.sha256() if is_hashed else None,
        size=source.size,
        original=recorded_name(f"{batch.archive}/{job.archive or name}"),
        received_at=datetime.fromtimestamp(job.received, UTC) if job.received else None,
        finished_at=datetime.now(UTC),
        duration_ms=round(1000 * (time.monotonic() - job.began), 2),
        diagnostics=outcome.diagnostics,
        overtaken=job.is_overtaken,
        **outcome.details,
    )
    write_file(f"{job.staged}.json", [record.model_dump_json(indent=1).encode() + b"\n"])
    if job.guest is not None:
        let_read([f"{job.staged}.json"], job.guest)
        if result:
            let_read(_paths_at(job.staged + result), job.guest)
    request = NameRequest(
        name,
        keeps_extension=handler.scheduling is Scheduling.AFTER_INPUT,  # to differ from its input
        is_folder=result == FOLDER_SUFFIX,
        problem=outcome.problem,
        rivals=outcome.rivals,
        received_at=record.received_at if handler.scheduling is Scheduling.IN_TURN else None,
        is_overtaken=job.is_overtaken,
    )
    members = {"members": outcome.members} if outcome.members else {}
    return Staged(request, result, record.summary() | members, job.guest)


def refusal_for_size(handler: Handler, source: Source) -> Outcome | None:
    """Return the outcome of a file that is too large for its handler, or None if it is not."""
    setting, limit = handler.size_limit
    if source.size <= limit:
        return None
    message = Text(
        "the file has {size}; the limit is {limit}",
        size=byte_size(source.size),
        limit=byte_size(int(limit)),
    )
    hint = Text("split it, or raise the setting {setting}", setting=setting)
    return Outcome.rejected("input-too-large", message, hint)


def timed_out_twice(limit: Limit) -> Text:
    """Return the reason for giving up on a job that keeps running out of time."""
    return Text(
        "it took more than {seconds} s twice (the setting {setting})",
        seconds=limit.value,
        setting=limit.setting,
    )


def kept_failing(reason: str) -> Text:
    """Return the reason for giving up on a job that keeps losing its worker."""
    return Text("it was tried again and again: {reason}", reason=reason)


def _paths_at(top: str) -> Iterator[str]:
    """Yield the path of a file; or of a folder, and of all that is in it."""
    yield top
    for parent, folders, files in os.walk(top):
        yield from (f"{parent}/{name}" for name in (*folders, *files))
