"""Writes a finished job's record, and its error file, where the commit will find them."""

import time
from datetime import UTC, datetime
from typing import NamedTuple

from pipeline.jobs.handler import Job, Outcome
from pipeline.messages.translator import Translator
from pipeline.reading.diagnostics import render
from pipeline.spool.access import let_read
from pipeline.spool.commit import Staged
from pipeline.spool.durability import tree, write_file
from pipeline.spool.record import Record, recorded_name

_HASH_REFUSED_UP_TO = 1 << 30


class Times(NamedTuple):
    began: float  # on the monotonic clock
    seen_at: float | None  # the wall-clock time at which the daemon first saw the file


def stage(
    job: Job, outcome: Outcome, times: Times, keeps_extension: bool, say: Translator
) -> Staged:
    """Write a job's record, and its error file if it needs one. Return what is to be committed."""
    batch, name, source, result = job.batch, job.name, job.source, outcome.result
    if outcome.status in ("rejected", "failed") and result is None:
        result = ".err"
        text = say(render(outcome.diagnostics, name))
        write_file(batch.staged_path(name, result), [text.encode()])
    is_hashed = source.size <= _HASH_REFUSED_UP_TO or outcome.status != "rejected"
    record = Record(
        id=batch.job_id(name),
        input=recorded_name(name),
        problem=outcome.problem,
        status=outcome.status,
        sha256=source.sha256() if is_hashed else None,
        size=source.size,
        original=recorded_name(f"{batch.archive}/{name}"),
        received_at=datetime.fromtimestamp(times.seen_at, UTC) if times.seen_at else None,
        finished_at=datetime.now(UTC),
        duration_ms=round(1000 * (time.monotonic() - times.began), 2),
        diagnostics=outcome.diagnostics,
        **outcome.details,
    )
    write_file(batch.staged_path(name, ".json"), [record.model_dump_json(indent=1).encode(), b"\n"])
    if job.guest is not None:
        paths = [batch.staged_path(name, each) for each in (".json", result) if each]
        let_read([*paths, *tree(paths[-1])], job.guest)
    return Staged(name, result, keeps_extension, record.summary(), job.guest)
