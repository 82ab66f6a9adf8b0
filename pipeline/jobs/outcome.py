"""How a job ended, and its files as they are staged for the commit."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pipeline.errors import PipelineError
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.diagnostics import Diagnostic, Rejected, error, render
from pipeline.reading.source import Source
from pipeline.spool.access import let_read
from pipeline.spool.batch import Batch
from pipeline.spool.commit import Staged
from pipeline.spool.durability import tree, write_file
from pipeline.spool.record import Record, Status, recorded_name

_HASH_REFUSED_UP_TO = 1 << 30


@dataclass
class Outcome:
    status: Status
    result: str | None = None  # the suffix of what the job staged itself
    problem: str | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # more fields of the record
    faults: list[str] = field(default_factory=list)  # for the teacher, and not for the record

    @classmethod
    def of(cls, fault: Rejected | PipelineError, problem: str | None = None) -> "Outcome":
        if isinstance(fault, Rejected):
            return cls("rejected", None, problem, list(fault.diagnostics))
        hint = Text("the fault is not in this file; it is kept in the archive, to be dropped again")
        return cls("failed", None, problem, [error("failed", str(fault), hint=hint)])


class Job(NamedTuple):
    batch: Batch
    name: str
    began: float  # on the monotonic clock
    seen_at: float | None
    keeps_extension: bool
    guest: int | None


def stage(job: Job, source: Source, outcome: Outcome, say: Translator) -> Staged:
    batch, name, result = job.batch, job.name, outcome.result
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
        received_at=datetime.fromtimestamp(job.seen_at, UTC) if job.seen_at else None,
        finished_at=datetime.now(UTC),
        duration_ms=round(1000 * (time.monotonic() - job.began), 2),
        diagnostics=outcome.diagnostics,
        **outcome.details,
    )
    write_file(batch.staged_path(name, ".json"), [record.model_dump_json(indent=1).encode(), b"\n"])
    if job.guest is not None:
        paths = [batch.staged_path(name, each) for each in (".json", result) if each]
        let_read([*paths, *tree(paths[-1])], job.guest)
    return Staged(name, result, job.keeps_extension, record.summary(), job.guest)


def programs_off() -> Rejected:
    message = Text("this would run a program, which is turned off")
    hint = Text(
        "start the pipeline with --run-programs, or use `pipeline grade` or `pipeline solve`"
    )
    return Rejected([error("programs-off", message, hint=hint)])
