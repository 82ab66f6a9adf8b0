"""What a worker does with a task: claim each file that is ready, run it, and stage its result.

A file that waits for its turn is only claimed at first. It is then safe from a later save.
"""

import errno
import os
import time
from collections.abc import Callable

from pipeline.errors import PipelineError
from pipeline.jobs.context import JobContext
from pipeline.jobs.handler import Handler, Job, Lookups, Outcome, Scheduling, Split
from pipeline.jobs.pairing import InputFinder
from pipeline.jobs.staging import refusal_for_size, stage
from pipeline.jobs.tasks import (
    Blocked,
    ChildJob,
    ClaimTask,
    Done,
    Queued,
    ReadyFile,
    RunTask,
    Task,
    TaskResult,
    WhyLeft,
)
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.source import Source
from pipeline.spool.access import check_access, guest_of
from pipeline.spool.batch import Batch
from pipeline.spool.claim import claim, lacks_room_to_claim
from pipeline.spool.commit import FOLDER_SUFFIX
from pipeline.spool.durability import flush, make_folders
from pipeline.spool.inbox import DroppedFile, Signature, Unusable, open_dropped
from pipeline.spool.writers import Writer, writer_of

_TIME_SLICE = 0.25  # seconds, after which a batch leaves its other files for the next one
_PROGRESS_SECONDS = 0.5


def work(context: JobContext, task: Task) -> TaskResult:
    """Do a task in a worker, and return what came of it."""
    try:
        if isinstance(task, ChildJob):
            context.handler_for(task.names[0]).run_child(task.part, _lookups_of(context))
            return Done()
        return _TaskRunner(context, task).run()
    except OSError as fault:
        return Blocked(fault)


class _TaskRunner:
    """Does one task, and gathers what became of each of its files."""

    def __init__(self, context: JobContext, task: ClaimTask | RunTask) -> None:
        self._context = context
        self._task = task
        self._say = Translator(context.lang)
        self._lookups = _lookups_of(context)
        self._done = Done()
        self._flushed: list[str] = []  # staged folders whose files are on disk already
        self._unfinished: Queued | Split | None = None  # only a task of one file can end this way

    def run(self) -> TaskResult:
        task, done, deadline = self._task, self._done, time.monotonic() + _TIME_SLICE
        if isinstance(task, ClaimTask):
            for ready in task.files:
                if time.monotonic() >= deadline:
                    done.left[ready.name] = WhyLeft.UNTRIED
                elif why := self._claim_and_run(ready):
                    done.left[ready.name] = why
        else:
            for name in task.names:
                self._run_claimed(name, task.give_up)
        if done.staged or isinstance(self._unfinished, Queued):
            task.batch.flush(self._flushed)
            taken = (name for name in task.names if name not in done.left)
            flush({os.path.dirname(f"{self._context.inbox}/{name}") for name in taken})
        return self._unfinished or done

    def _claim_and_run(self, ready: ReadyFile) -> WhyLeft | Unusable | None:
        """Claim one file and run it. Return why it stays in the inbox, if it does."""
        context, batch = self._context, self._task.batch
        handler = context.handler_for(ready.name)
        is_queued = ready.scheduling is Scheduling.IN_TURN
        try:
            with open_dropped(context.inbox, ready.name) as file:
                if file is None or Signature.of(file.status) != ready.signature:
                    return WhyLeft.UNTRIED
                check_access(file)
                job = self._job(ready.name, Source(file.descriptor), ready.received)
                if why := self._reason_to_leave(ready, handler, job, file):
                    return why
                if is_queued:
                    batch.note_received(ready.received)
                if not claim(file, batch, is_evidence=is_queued or job.guest is not None):
                    return WhyLeft.UNTRIED
                if is_queued:
                    self._unfinished = Queued()
                    return None
                if self._run_and_stage(handler, job, file):
                    return None
        except Unusable as fault:
            return fault
        self._run_claimed(ready.name)  # it changed while it was read
        return None

    def _reason_to_leave(
        self, ready: ReadyFile, handler: Handler, job: Job, file: DroppedFile
    ) -> WhyLeft | Unusable | None:
        """Return why a file should not be claimed now, or None if it should.

        In the slow lane a settled file is not read first, so that even a crash gets a record.
        """
        if ready.awaits_input and self._lookups.finder.input_of(ready.name) is None:
            return WhyLeft.NO_INPUT
        refusal = refusal_for_size(handler, job.source)
        if not ready.is_settled and (refusal or not handler.is_complete(job)):
            return WhyLeft.INCOMPLETE
        if refusal and lacks_room_to_claim(file, self._context.outbox):
            (fault,) = refusal.diagnostics
            said = Text(
                "{message}, and the archive has no room; {hint}",
                message=fault.message,
                hint=fault.hint,
            )
            return Unusable(said)
        if self._task.is_quick and not refusal and handler.is_slow(job):
            return WhyLeft.SLOW
        return None

    def _run_claimed(self, name: str, give_up: str | None = None) -> None:
        """Run a file that the batch holds, and again for as long as someone writes to it."""
        batch, handler = self._task.batch, self._context.handler_for(name)
        received = batch.received()
        while True:
            try:
                with open_dropped(batch.inputs_folder, name) as file:
                    if file is None:
                        raise FileNotFoundError(errno.ENOENT, Text("a job in progress was deleted"))
                    job = self._job(name, Source(file.descriptor), received)
                    if give_up:
                        return self._stage_failure(handler, job, give_up)
                    if self._run_and_stage(handler, job, file):
                        return None
            except Unusable as fault:
                job = self._job(name, Source(b""), received)
                return self._stage_failure(handler, job, str(fault))
            time.sleep(max(self._context.settle, 0.1))

    def _job(self, name: str, source: Source, received: float | None) -> Job:
        context, task = self._context, self._task
        guest = guest_of(context.inbox, name) if context.has_private_folders else None
        may_split = isinstance(task, RunTask) and not task.was_split
        return Job(
            name=name,
            source=source,
            batch=task.batch,
            staged=task.batch.staged_path(name),
            received=received,
            guest=guest,
            may_split=may_split,
            lookups=self._lookups,
            report_progress=_progress_writer(task.batch),
            memo=task.memo if isinstance(task, RunTask) else None,
            is_overtaken=isinstance(task, RunTask) and task.batch.is_overtaken,
        )

    def _run_and_stage(self, handler: Handler, job: Job, file: DroppedFile) -> bool:
        """Run a claimed file and stage its result. Return False if it changed meanwhile."""
        make_folders(os.path.dirname(job.staged))
        outcome = refusal_for_size(handler, job.source) or handler.run(job)
        if isinstance(outcome, Split):
            self._unfinished = outcome
            return True
        staged = stage(handler, job, outcome, self._say)
        now, then = os.lstat(job.batch.input_path(job.name)), file.status
        is_same = (now.st_size, now.st_mtime_ns) == (then.st_size, then.st_mtime_ns)
        if not is_same or writer_of(file.descriptor) is Writer.OPEN:
            return False
        self._done.staged.append(staged)
        self._done.faults += outcome.faults
        if outcome.members:
            self._flushed.append(job.staged + FOLDER_SUFFIX)
        return True

    def _stage_failure(self, handler: Handler, job: Job, reason: str) -> None:
        make_folders(os.path.dirname(job.staged))
        outcome = Outcome.of(PipelineError(reason))
        self._done.staged.append(stage(handler, job, outcome, self._say))


def _lookups_of(context: JobContext) -> Lookups:
    finder = InputFinder(context.outbox, context.is_input)
    return Lookups(context.read_catalog, context.is_input, finder)


def _progress_writer(batch: Batch) -> Callable[[int, int], None]:
    """Return a function that notes a job's progress in its batch, now and then."""
    noted_at = time.monotonic()

    def note(done: int, total: int) -> None:
        nonlocal noted_at
        if time.monotonic() - noted_at >= _PROGRESS_SECONDS:
            noted_at = time.monotonic()
            batch.note_progress(done / total)

    return note
