"""What a worker does with a batch: claim each file that is ready, and stage its result."""

import errno
import os
import time
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.jobs.context import JobContext, Kind
from pipeline.jobs.dropped_answer import grade_answer
from pipeline.jobs.dropped_input import answer, examine
from pipeline.jobs.outcome import Outcome, stage
from pipeline.jobs.pairing import InputFinder
from pipeline.jobs.solvers import Examined
from pipeline.messages.display import byte_size
from pipeline.messages.foreign import system_reason
from pipeline.messages.text import Text
from pipeline.messages.wording import Wording
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.batch import Batch
from pipeline.spool.claim import claim, would_crowd
from pipeline.spool.commit import Staged
from pipeline.spool.durability import flush, make_folders
from pipeline.spool.inbox import Dropped, Signature, Unusable, open_dropped
from pipeline.spool.writers import Writer, writer_of

_TIME_SLICE = 0.25  # seconds, after which a batch leaves its other files for the next one


class Ticket(NamedTuple):
    """A file of the inbox, as the daemon last saw it."""

    name: str
    kind: Kind
    signature: Signature
    is_settled: bool  # if not, it is taken only if it reads as a whole input
    awaits_input: bool  # an answer file, which stays in the inbox if its input has no record
    is_quick: bool
    goes_alone: bool


class Left(Enum):
    """Why a file stayed in the inbox."""

    UNTRIED = "untried"
    NOT_WHOLE = "not whole"
    LARGE = "large"
    NO_INPUT = "no input"


@dataclass
class Task:
    batch: Batch
    tickets: list[Ticket] = field(default_factory=list)
    claimed: list[str] = field(default_factory=list)  # inputs that the batch already holds
    is_quick: bool = False
    give_up: str | None = None  # why its input is to be set aside as failed

    @property
    def names(self) -> list[str]:
        return [ticket.name for ticket in self.tickets] + self.claimed


@dataclass
class Report:
    staged: list[Staged] = field(default_factory=list)
    left: dict[str, Left | Unusable] = field(default_factory=dict)
    trouble: str | None = None  # the outbox could not be written


def work(context: JobContext, task: Task) -> Report:
    report, worker = Report(), _Worker(context, task)
    deadline = time.monotonic() + _TIME_SLICE
    try:
        for ticket in task.tickets:
            result = worker.take(ticket) if time.monotonic() < deadline else Left.UNTRIED
            if isinstance(result, Staged):
                report.staged.append(result)
            else:
                report.left[ticket.name] = result
        report.staged += map(worker.resume, task.claimed)
        if report.staged:
            task.batch.flush()
            flush({os.path.dirname(f"{context.inbox}/{each.name}") for each in report.staged})
    except OSError as fault:
        report.trouble = system_reason(fault)
    return report


class _Worker:
    def __init__(self, context: JobContext, task: Task) -> None:
        self._context = context
        self._task = task
        self._finder = InputFinder(context)
        self._say = Wording(context.lang)
        self._began = 0.0

    def take(self, ticket: Ticket) -> Staged | Left | Unusable:
        self._began = time.monotonic()
        context, is_quick = self._context, self._task.is_quick
        try:
            with open_dropped(context.inbox, ticket.name) as file:
                if file is None or Signature.of(file.status) != ticket.signature:
                    return Left.UNTRIED
                if ticket.awaits_input and self._finder.input_of(ticket.name) is None:
                    return Left.NO_INPUT
                source = Source(file.descriptor)
                refusal = _refusal_for_size(context, ticket.kind, source)
                examined: Examined | Outcome | None = refusal
                # The slow lane claims a settled file first, so that even a crash gets a record.
                if ticket.kind is Kind.INPUT and (is_quick or not ticket.is_settled):
                    examined = refusal or examine(context, ticket.name, source)
                    valid = examined if isinstance(examined, Examined) else None
                    if not ticket.is_settled and not (valid and valid.is_whole):
                        return Left.NOT_WHOLE
                    if is_quick and valid and valid.is_slow:
                        return Left.LARGE
                if refusal and would_crowd(file, context.outbox):
                    fault = refusal.diagnostics[0]
                    return Unusable(
                        Text(
                            "{message}, and the archive has no room; {hint}",
                            message=fault.message,
                            hint=fault.hint,
                        )
                    )
                if not claim(file, self._task.batch):
                    return Left.UNTRIED
                staged = self._finish(ticket.kind, file, source, examined)
        except Unusable as fault:
            return fault
        return staged or self.resume(ticket.name)

    def resume(self, name: str) -> Staged:
        """An input that is read from the batch: after a restart, a loss, or a late writer."""
        self._began = time.monotonic()
        batch, give_up, kind = self._task.batch, self._task.give_up, self._context.kind_of(name)
        while True:
            try:
                with open_dropped(batch.input_path(""), name) as file:
                    if file is None:
                        raise FileNotFoundError(errno.ENOENT, Text("a job in progress was deleted"))
                    known = Outcome.of(PipelineError(give_up)) if give_up else None
                    if staged := self._finish(kind, file, Source(file.descriptor), known):
                        return staged
            except Unusable as fault:
                make_folders(os.path.dirname(batch.staged_path(name, "")))
                failure = Outcome.of(PipelineError(str(fault)))
                return stage(
                    batch, name, Source(b""), failure, self._began, kind is Kind.ANSWER, self._say
                )
            time.sleep(max(self._context.settle, 0.1))

    def _finish(
        self, kind: Kind, file: Dropped, source: Source, known: Examined | Outcome | None
    ) -> Staged | None:
        """None if the file changed while it was read."""
        context, batch, name = self._context, self._task.batch, file.name
        make_folders(os.path.dirname(batch.staged_path(name, "")))
        known = known or _refusal_for_size(context, kind, source)
        if isinstance(known, Outcome):
            outcome = known
        elif kind is Kind.ANSWER:
            outcome = grade_answer(context, self._finder.input_of(name), source)
        elif kind is Kind.WORK:
            from pipeline.jobs.dropped_work import grade_work  # most daemons never need it

            outcome = grade_work(context, batch, name)
        else:
            read, target = known or examine(context, name, source), batch.staged_path(name, ".out")
            outcome = answer(read, target) if isinstance(read, Examined) else read
        staged = stage(batch, name, source, outcome, self._began, kind is Kind.ANSWER, self._say)
        now, then = os.lstat(batch.input_path(name)), file.status
        is_same = (now.st_size, now.st_mtime_ns) == (then.st_size, then.st_mtime_ns)
        is_still = is_same and writer_of(file.descriptor) is not Writer.OPEN
        return staged if is_still or self._task.give_up else None


def _refusal_for_size(context: JobContext, kind: Kind, source: Source) -> Outcome | None:
    setting, limit = "max_input_size", context.max_input_size
    if kind is Kind.ANSWER:
        setting, limit = "max_answer_size", context.options.max_answer_size
    if source.size <= limit:
        return None
    message = Text(
        "the file has {size}; the limit is {limit}",
        size=byte_size(source.size),
        limit=byte_size(limit),
    )
    hint = Text("split it, or raise the setting {setting}", setting=setting)
    return Outcome.of(Rejected([error("input-too-large", message, hint=hint)]))
