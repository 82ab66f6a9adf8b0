"""What a worker does with a task: claim each file that is ready, and stage its result.

A program or an archive is only claimed at first. It is then safe from a later save while it waits
for its turn.
"""

import errno
import os
import time
import zipfile
from functools import cached_property

from pipeline.archives.names import is_archive
from pipeline.errors import PipelineError
from pipeline.jobs.catalog import Catalog
from pipeline.jobs.context import JobContext, Kind
from pipeline.jobs.dropped_answer import grade_answer
from pipeline.jobs.dropped_input import answer, examine
from pipeline.jobs.outcome import Job, Outcome, stage
from pipeline.jobs.pairing import InputFinder
from pipeline.jobs.solvers import Examined
from pipeline.jobs.tasks import ChildJob, Left, Report, Task, Ticket
from pipeline.messages.display import byte_size
from pipeline.messages.foreign import system_reason
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.access import guest_of, vet
from pipeline.spool.claim import claim, would_crowd
from pipeline.spool.durability import flush, make_folders
from pipeline.spool.inbox import Dropped, Signature, Unusable, open_dropped
from pipeline.spool.writers import Writer, writer_of

_TIME_SLICE = 0.25  # seconds, after which a batch leaves its other files for the next one


def work(context: JobContext, task: Task) -> Report:
    worker = _Worker(context, task)
    report, deadline = worker.report, time.monotonic() + _TIME_SLICE
    try:
        if task.errand:
            task.errand(context.registry)
            return report
        for ticket in task.tickets:
            if why := worker.take(ticket) if time.monotonic() < deadline else Left.UNTRIED:
                report.left[ticket.name] = why
        for name in task.claimed:
            worker.resume(name)
        if report.staged or report.is_queued:
            task.batch.flush()
            taken = (each.name for each in task.tickets if each.name not in report.left)
            flush({os.path.dirname(f"{context.inbox}/{name}") for name in (*taken, *task.claimed)})
    except OSError as fault:
        report.trouble = system_reason(fault)
    return report


class _Worker:
    def __init__(self, context: JobContext, task: Task) -> None:
        self._context = context
        self._task = task
        self._finder = InputFinder(context)
        self._say = Translator(context.lang)
        self.report = Report()

    def take(self, ticket: Ticket) -> Left | Unusable | None:
        """Why the file stays in the inbox, if it does."""
        context, job = self._context, self._job(ticket.name, ticket.kind, ticket.seen_at)
        try:
            with open_dropped(context.inbox, ticket.name) as file:
                if file is None or Signature.of(file.status) != ticket.signature:
                    return Left.UNTRIED
                vet(file)
                if ticket.awaits_input and self._finder.input_of(ticket.name) is None:
                    return Left.NO_INPUT
                source = Source(file.descriptor)
                refusal = _refusal_for_size(context, ticket.kind, source)
                examined = refusal or self._first_look(job, ticket, source)
                if not ticket.is_settled and not _is_whole(ticket, file, examined):
                    return Left.NOT_WHOLE
                if self._task.is_quick and isinstance(examined, Examined) and examined.is_slow:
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
                is_work = ticket.kind is Kind.WORK
                if is_work:
                    job.batch.note_received(ticket.seen_at)
                if not claim(file, job.batch, is_evidence=is_work or job.guest is not None):
                    return Left.UNTRIED
                self.report.is_queued = is_work
                if is_work or self._finish(job, ticket.kind, file, source, examined):
                    return None
        except Unusable as fault:
            return fault
        self.resume(ticket.name)
        return None

    def resume(self, name: str) -> None:
        """An input that is read from the batch: in its turn, or after a loss or a late writer."""
        batch, give_up, kind = self._task.batch, self._task.give_up, self._context.kind_of(name)
        job = self._job(name, kind, batch.received())
        while True:
            try:
                with open_dropped(batch.input_path(""), name) as file:
                    if file is None:
                        raise FileNotFoundError(errno.ENOENT, Text("a job in progress was deleted"))
                    known = Outcome.of(PipelineError(give_up)) if give_up else None
                    if self._finish(job, kind, file, Source(file.descriptor), known):
                        return
            except Unusable as fault:
                make_folders(os.path.dirname(batch.staged_path(name, "")))
                failure = Outcome.of(PipelineError(str(fault)))
                self.report.staged.append(stage(job, Source(b""), failure, self._say))
                return
            time.sleep(max(self._context.settle, 0.1))

    def _job(self, name: str, kind: Kind, seen_at: float | None) -> Job:
        context = self._context
        guest = guest_of(context.inbox, name) if context.run_programs else None
        return Job(self._task.batch, name, time.monotonic(), seen_at, kind is Kind.ANSWER, guest)

    @cached_property
    def _catalog(self) -> Catalog:
        return self._context.catalog()

    def _first_look(self, job: Job, ticket: Ticket, source: Source) -> Examined | Outcome | None:
        """The slow lane claims a settled file first, so that even a crash gets a record."""
        if ticket.kind is Kind.INPUT and (self._task.is_quick or not ticket.is_settled):
            return examine(self._catalog, job.name, source, job.guest is not None)
        return None

    def _finish(
        self, job: Job, kind: Kind, file: Dropped, source: Source, known: Examined | Outcome | None
    ) -> bool:
        """False if the file changed while it was read."""
        make_folders(os.path.dirname(job.batch.staged_path(job.name, "")))
        known = known or _refusal_for_size(self._context, kind, source)
        outcome = known if isinstance(known, Outcome) else self._outcome(job, kind, source, known)
        if not isinstance(outcome, Outcome):
            self.report.errands = outcome
            return True
        staged = stage(job, source, outcome, self._say)
        now, then = os.lstat(job.batch.input_path(job.name)), file.status
        is_same = (now.st_size, now.st_mtime_ns) == (then.st_size, then.st_mtime_ns)
        is_still = is_same and writer_of(file.descriptor) is not Writer.OPEN
        if not is_still and not self._task.give_up:
            return False
        self.report.staged.append(staged)
        self.report.faults += outcome.faults
        return True

    def _outcome(
        self, job: Job, kind: Kind, source: Source, examined: Examined | None
    ) -> Outcome | list[ChildJob]:
        if kind is Kind.ANSWER:
            return grade_answer(
                self._context, self._catalog, self._finder.input_of(job.name), source
            )
        if kind is Kind.WORK:
            from pipeline.grader.service.dropped_work import WorkJob  # most daemons never need it

            return WorkJob(self._context, self._task, job.name, job.guest is not None).run()
        read = examined or examine(self._catalog, job.name, source, job.guest is not None)
        target = job.batch.staged_path(job.name, ".out")
        return answer(read, target) if isinstance(read, Examined) else read


def _is_whole(ticket: Ticket, file: Dropped, examined: Examined | Outcome | None) -> bool:
    """Of a file that no one has open. An editor writes a source at one go."""
    if ticket.kind is not Kind.WORK:
        return isinstance(examined, Examined) and examined.is_whole
    if not is_archive(ticket.name):
        return True
    with open(file.descriptor, "rb", closefd=False) as content:
        return ticket.name.lower().endswith(".zip") and zipfile.is_zipfile(content)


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
