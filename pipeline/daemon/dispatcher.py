"""Takes files through the workers to the outbox: scan, hand out, collect and commit.

All that it knows can be read again from the folders, so a new one can take over at any time.
"""

import errno
import time
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from structlog.typing import FilteringBoundLogger

from pipeline.daemon.arrivals import Arrivals
from pipeline.daemon.causes import explain
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.pause import Pause
from pipeline.daemon.publishing import Publisher
from pipeline.daemon.retention import Retention
from pipeline.daemon.retries import Retries
from pipeline.daemon.scheduler import QUICK_SECONDS, Scheduler
from pipeline.daemon.summary import RunSummary
from pipeline.daemon.tidying import Tidier
from pipeline.jobs.handler import Split
from pipeline.jobs.tasks import (
    Blocked,
    ChildJob,
    ClaimTask,
    Done,
    Queued,
    RunTask,
    Task,
    TaskResult,
)
from pipeline.jobs.worker import work
from pipeline.messages.display import printable
from pipeline.pool.local import Lost, Workers
from pipeline.spool.batch import Batch
from pipeline.spool.claim import finish_claims
from pipeline.spool.commit import Staged, make_plan, read_plan
from pipeline.spool.inbox import list_inbox
from pipeline.spool.record import recorded_name


class _Uncommitted(NamedTuple):
    """A task whose results are staged, and wait to be committed."""

    task: ClaimTask | RunTask
    staged: list[Staged]


@dataclass
class _SlowJob:
    """A job of the slow lane, which is logged if it runs for long."""

    name: str
    began: float  # on the monotonic clock
    is_logged: bool = False


class Dispatcher:
    """The workers, and the steps that the daemon's loop takes with them."""

    def __init__(
        self, config: DaemonConfig, log: FilteringBoundLogger, pause: Pause, summary: RunSummary
    ) -> None:
        self._config, self._log, self._pause, self._summary = config, log, pause, summary
        self.arrivals = Arrivals(config, self._report_stuck)
        self.tidier = Tidier(config)
        self.has_recovered = False
        self._scheduler = Scheduler(config, self.arrivals)
        self._retries = Retries(config, self.arrivals, self._scheduler)
        self._publisher = Publisher(log, [config.context.outbox])
        self._retention = Retention(config, log)
        self._pool: Workers[Task, TaskResult] = Workers(partial(work, config.context))
        self._staged: deque[_Uncommitted] = deque()
        self._slow_jobs: dict[Batch, _SlowJob] = {}
        self._logged_faults: deque[str] = deque(maxlen=100)  # of exercises
        self._lacks_room = False  # whether that is why the latest task failed
        self._clean_up()

    @property
    def waiting(self) -> int:
        """The number of files that wait or are in progress."""
        return len(self.arrivals) + len(self._scheduler.versions)

    @property
    def is_idle(self) -> bool:
        """Whether no task is running, and none is left to commit."""
        return not (self._pool.running or self._staged or self._publisher)

    @property
    def has_work(self) -> bool:
        """Whether anything is left to start."""
        return (
            self.arrivals.queued > 0
            or self._scheduler.has_work
            or self._retries.has_work
            or self._retention.is_due
        )

    @property
    def has_failed_writes(self) -> bool:
        """Whether some job has met a failed write, and has not got past it."""
        return self._retries.has_failed_writes

    def long_jobs(self) -> dict[str, float | None]:
        """Return how far each long job is, by its name."""
        jobs = self._slow_jobs.items()
        return {job.name: batch.progress() for batch, job in jobs if job.is_logged}

    def close(self) -> None:
        """End the workers. Their jobs stay in their batches."""
        self._pool.close()
        self._clean_up()

    def recover(self) -> None:
        """Take up the batches that were left unfinished, the oldest first."""
        batches = [(each, read_plan(each)) for each in Batch.all_in(self._config.context.outbox)]
        for batch, _ in batches:  # first, since this may fail and be tried again
            if batch.copies():
                finish_claims(self._config.context.inbox, batch)
        for batch, plan in sorted(batches, key=lambda each: each[0].received() or 0):
            if plan:
                self._scheduler.note_claimed(batch, plan.names)
                self._publisher.add(batch, plan, is_recovered=True)
            else:
                self._retries.recover(batch)
        self.has_recovered = True

    def scan(self) -> None:
        """List the inbox, and remove the empty folders that are due."""
        listing = list_inbox(self._config.context.inbox)
        self.arrivals.update(listing)
        self.tidier.after_scan(listing.folders)

    def start_tasks(self) -> None:
        """Stop the tasks that were overtaken, and give each free worker a task."""
        for task in self._scheduler.overtaken(self._pool.ages()):
            self._pool.cancel(task)
            self._retries.put_back(task)
            self._slow_jobs.pop(task.batch, None)
            self._clean_up()
        self._retries.queue_due()
        for task in self._scheduler.next_tasks(self._pool.ages()):
            try:
                self._pool.start(task, self._scheduler.timeout_of(task))
            except OSError as fault:  # no process or pipe can be had
                self._receive(task, Blocked(fault))
                raise
            if not task.is_quick:
                self._slow_jobs.setdefault(task.batch, _SlowJob(task.names[0], time.monotonic()))
        if not self._pool.running and self._pool.shrink_to(self._config.workers + 1):
            self._clean_up()

    def collect(self, timeout: float, wake: int) -> bool:
        """Wait for tasks to end, or for `wake` to be readable. Return whether any task ended."""
        is_busy = self._retention.is_under_way and not self._pause.is_paused
        ended = self._pool.collect(0 if is_busy else timeout, wake)
        for task, result in ended:
            self._receive(task, result)
        self._note_long_jobs()
        return bool(ended)

    def commit(self) -> None:
        """Publish what is staged, and then move some old results to the archive."""
        self._publish()
        while self._staged:
            task, staged = self._staged.popleft()
            try:
                if staged:
                    self._publisher.add(task.batch, make_plan(task.batch, staged))
                else:
                    task.batch.remove_if_empty()
            except OSError as fault:
                self._postpone(task, fault)
            self._publish()
        if archiving := self._retention.next_step():
            self._publisher.add(*archiving)
            self._publish()

    def _publish(self) -> None:
        for batch, plan in self._publisher.publish():
            for name, summary in zip(plan.names, plan.summaries, strict=True):
                self._retries.note_finished(batch, name)
                self.tidier.note_taken(name)
                self._summary.add(summary)
            self._pause.note_success(is_over=not self.has_failed_writes)

    def _receive(self, task: Task, result: TaskResult | Lost) -> None:
        if isinstance(result, Lost):
            if not (task.is_quick and result.timed_out):
                self._log.warning("worker lost", reason=printable(result.reason))
            self._clean_up()
        if isinstance(task, ChildJob):
            self._scheduler.child_ended(task)
            return
        if not isinstance(result, Split):
            self._slow_jobs.pop(task.batch, None)
        match result:
            case Lost():
                self._retries.lost(task, result)
            case Blocked():
                self._postpone(task, result.fault)
            case Queued() if isinstance(task, ClaimTask):
                self._scheduler.add_claimed(task)
            case Split() if isinstance(task, RunTask):
                self._scheduler.add_children(task, result)
            case Done():
                self._accept(task, result)

    def _accept(self, task: ClaimTask | RunTask, done: Done) -> None:
        for fault in (each for each in done.faults if each not in self._logged_faults):
            self._logged_faults.append(fault)
            self._log.error("broken exercise", reason=printable(fault))
        for name, why in done.left.items():
            self.arrivals.give_back(name, why)
        if isinstance(task, ClaimTask):
            task = replace(task, files=[e for e in task.files if e.name not in done.left])
        self._staged.append(_Uncommitted(task, done.staged))

    def _postpone(self, task: ClaimTask | RunTask, fault: OSError) -> None:
        """Postpone a task for which the machine refused something.

        Only a new task pauses the daemon: one claimed job that does not fit must not hold up the
        rest.
        """
        reason = explain(fault, self._config.context)
        self._lacks_room = fault.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        self._pause.note_failure(
            reason, pauses=isinstance(task, ClaimTask) and not self._config.once
        )
        self._retries.postpone(task, reason)

    def _note_long_jobs(self) -> None:
        """Log each job that has run for long, and end the pause that it may have caused.

        To have run for long shows that an earlier fault has gone, unless that was a lack of room,
        which a job may meet only at its end.
        """
        for batch, job in self._slow_jobs.items():
            if not job.is_logged and time.monotonic() - job.began >= QUICK_SECONDS:
                job.is_logged = True
                self._log.info("long job", id=batch.job_id(job.name), input=recorded_name(job.name))
                if not self._lacks_room and self._retries.forget_failed_writes(job.name):
                    self._pause.note_success(is_over=not self.has_failed_writes)

    def _clean_up(self) -> None:
        for handler in self._config.context.handlers:
            handler.clean_up()

    def _report_stuck(self, name: str, reason: str) -> None:
        self._log.warning("left in the inbox", input=printable(name), reason=reason)
