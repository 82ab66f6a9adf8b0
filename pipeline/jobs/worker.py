"""What a worker does with a batch: claim each file that is ready, and stage its result."""

import os
import time
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.jobs.dropped_answer import grade_answer, input_of
from pipeline.jobs.dropped_input import answer, examine
from pipeline.jobs.outcome import Outcome, stage
from pipeline.jobs.rules import Kind, Rules
from pipeline.kit.solving import Valid
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.display import byte_size
from pipeline.reading.source import Source
from pipeline.spool.batch import Batch
from pipeline.spool.claim import claim
from pipeline.spool.commit import Staged
from pipeline.spool.durability import flush, make_folders
from pipeline.spool.inbox import Dropped, Signature, Unusable, open_dropped
from pipeline.spool.writers import Writer, writer_of

_TIME_SLICE = 0.25  # seconds, after which a batch leaves its other files for the next one
_SMALL_ANSWER = 4 << 20


class Ticket(NamedTuple):
    """A file of the inbox, as the daemon last saw it."""

    name: str
    kind: Kind
    signature: Signature
    is_settled: bool
    awaits_input: bool


class Left(Enum):
    """Why a file stayed in the inbox."""

    UNTRIED = "untried"
    NOT_WHOLE = "not whole"
    LARGE = "large"
    NO_INPUT = "no input"


@dataclass
class Task:
    batch: Batch
    tickets: list[Ticket]  # none: the work is the inputs that the batch already holds
    is_quick: bool
    give_up: str | None = None  # why its input is to be set aside as failed


@dataclass
class Report:
    staged: list[Staged] = field(default_factory=list)
    left: dict[str, Left | Unusable] = field(default_factory=dict)
    trouble: str | None = None  # the outbox could not be written


def work(rules: Rules, task: Task) -> Report:
    report = Report()
    deadline = time.monotonic() + _TIME_SLICE
    try:
        for ticket in task.tickets:
            result = _take(rules, task, ticket) if time.monotonic() < deadline else Left.UNTRIED
            if isinstance(result, Staged):
                report.staged.append(result)
            else:
                report.left[ticket.name] = result
        if not task.tickets:
            report.staged = [_resume(rules, task, name) for name in task.batch.names()]
        if report.staged:
            task.batch.flush()
            folders = {os.path.dirname(f"{rules.inbox}/{each.name}") for each in report.staged}
            flush(filter(os.path.isdir, folders))
    except OSError as fault:
        report.trouble = fault.strerror or str(fault)
    return report


def _take(rules: Rules, task: Task, ticket: Ticket) -> Staged | Left | Unusable:
    began = time.monotonic()
    try:
        with open_dropped(rules.inbox, ticket.name) as file:
            if file is None or Signature.of(file.status) != ticket.signature:
                return Left.UNTRIED
            if ticket.awaits_input and input_of(rules, ticket.name) is None:
                return Left.NO_INPUT
            source = Source(file.descriptor)
            examined: Valid | Outcome | None = _refusal_for_size(rules, ticket.kind, source)
            if ticket.kind is Kind.INPUT and (task.is_quick or not ticket.is_settled):
                examined = examined or examine(rules, ticket.name, source)
                valid = examined if isinstance(examined, Valid) else None
                if not ticket.is_settled and not (valid and valid.is_whole):
                    return Left.NOT_WHOLE
                size = (valid.answer_size or 0) if valid else 0
                if task.is_quick and _SMALL_ANSWER < size <= rules.options.max_answer_size:
                    return Left.LARGE
            if not claim(file, task.batch):
                return Left.UNTRIED
            staged = _finish(rules, task, ticket.kind, file, source, examined, began)
    except Unusable as fault:
        return fault
    return staged or _resume(rules, task, ticket.name)


def _resume(rules: Rules, task: Task, name: str) -> Staged:
    """A claimed input, read from the batch: after a restart, a lost worker, or a late writer."""
    kind, began = rules.kind_of(name), time.monotonic()
    while True:
        try:
            with open_dropped(task.batch.input_path(""), name) as file:
                if file is None:
                    raise Unusable("it vanished from the outbox's .work folder")
                source = Source(file.descriptor)
                known = Outcome.of(PipelineError(task.give_up)) if task.give_up else None
                if staged := _finish(rules, task, kind, file, source, known, began):
                    return staged
        except Unusable as fault:
            make_folders(os.path.dirname(task.batch.staged_path(name, "")))
            failure = Outcome.of(PipelineError(str(fault)))
            return stage(task.batch, name, Source(b""), failure, began, kind is Kind.ANSWER)
        time.sleep(max(rules.settle, 0.1))


def _finish(
    rules: Rules,
    task: Task,
    kind: Kind,
    file: Dropped,
    source: Source,
    known: Valid | Outcome | None,
    began: float,
) -> Staged | None:
    """None if the file changed while it was read."""
    batch, name = task.batch, file.name
    make_folders(os.path.dirname(batch.staged_path(name, "")))
    known = known or _refusal_for_size(rules, kind, source)
    if isinstance(known, Outcome):
        outcome = known
    elif kind is Kind.ANSWER:
        outcome = grade_answer(rules, name, source)
    elif kind is Kind.WORK:
        from pipeline.jobs.dropped_work import grade_work  # most daemons never need the reports

        outcome = grade_work(rules, batch, name)
    else:
        read, target = known or examine(rules, name, source), batch.staged_path(name, ".out")
        outcome = answer(rules, read, target) if isinstance(read, Valid) else read
    staged = stage(batch, name, source, outcome, began, keeps_extension=kind is Kind.ANSWER)
    now = os.lstat(batch.input_path(name))
    is_same = (now.st_size, now.st_mtime_ns) == (file.status.st_size, file.status.st_mtime_ns)
    return (
        staged
        if task.give_up or (is_same and writer_of(file.descriptor) is not Writer.OPEN)
        else None
    )


def _refusal_for_size(rules: Rules, kind: Kind, source: Source) -> Outcome | None:
    setting, limit = "max_input_size", rules.max_input_size
    if kind is Kind.ANSWER:
        setting, limit = "max_answer_size", rules.options.max_answer_size
    if source.size <= limit:
        return None
    message = f"the file has {byte_size(source.size)}; the limit is {byte_size(limit)}"
    hint = f"split it, or raise the setting {setting}"
    return Outcome.of(Rejected([error("input-too-large", message, hint=hint)]))
