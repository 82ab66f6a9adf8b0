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

from pipeline.daemon.causes import explained
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.lanes import QUICK_SECONDS, Lanes
from pipeline.daemon.pause import Pause
from pipeline.daemon.publishing import Publisher
from pipeline.daemon.readiness import Arrivals
from pipeline.daemon.retention import Retention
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
from pipeline.spool.journal import Journal
from pipeline.spool.record import recorded_name


class _Finished(NamedTuple):
    """A task whose results are staged, and wait to be committed."""

    task: ClaimTask | RunTask
    staged: list[Staged]


@dataclass
class _SlowJob:
    name: str
    began: float  # on the monotonic clock
    is_logged: bool = False


class Dispatcher:
    def __init__(
        self, config: DaemonConfig, log: FilteringBoundLogger, pause: Pause, summary: RunSummary
    ) -> None:
        self._config, self._log, self._pause, self._summary = config, log, pause, summary
        self.arrivals = Arrivals(config, self._report_stuck)
        self.tidier = Tidier(config)
        self.has_recovered = False
        self._lanes = Lanes(config, self.arrivals)
        self._publisher = Publisher(log, [Journal(config.context.outbox)])
        self._retention = Retention(config, log)
        self._pool: Workers[Task, TaskResult] = Workers(partial(work, config.context))
        self._staged: deque[_Finished] = deque()
        self._slow_jobs: dict[Batch, _SlowJob] = {}
        self._told: deque[str] = deque(maxlen=100)  # exercises' faults that were logged
        self._lacks_room = False  # the latest fault may meet a job only at its end
        self._clean_up()

    @property
    def waiting(self) -> int:
        """The number of files that wait or are in progress."""
        return len(self.arrivals) + len(self._lanes.versions)

    @property
    def is_idle(self) -> bool:
        """Whether no task is running, and none is left to commit."""
        return not (self._pool.running or self._staged or self._publisher)

    @property
    def has_work(self) -> bool:
        """Whether anything is left to start."""
        return bool(self._lanes or self.arrivals.queued or self._retention.is_due)

    @property
    def has_failed_writes(self) -> bool:
        return bool(self._lanes.failed_writes or self._lanes.half_claimed)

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
            if batch.names("copy"):
                finish_claims(self._config.context.inbox, batch)
        for batch, plan in sorted(batches, key=lambda each: each[0].received() or 0):
            if plan:
                self._lanes.in_progress(batch, plan.names)
                self._publisher.add(batch, plan, is_recovered=True)
            else:
                self._lanes.recover(batch)
        self.has_recovered = True

    def scan(self) -> None:
        listing = list_inbox(self._config.context.inbox)
        self.arrivals.scanned(listing)
        self.tidier.after_scan(listing.folders)

    def start_tasks(self) -> None:
        for task in self._lanes.overtaken(self._pool.ages()):
            self._pool.cancel(task)
            self._lanes.put_back(task)
            self._slow_jobs.pop(task.batch, None)
            self._clean_up()
        for task, timeout in self._lanes.next_tasks(self._pool.ages()):
            try:
                self._pool.start(task, timeout)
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
                    task.batch.remove()
            except OSError as fault:
                self._step_back(task, fault)
            self._publish()
        if retiring := self._retention.next_step():
            self._publisher.add(*retiring)
            self._publish()

    def _publish(self) -> None:
        for batch, plan in self._publisher.publish():
            for name, summary in zip(plan.names, plan.summaries, strict=True):
                self._lanes.finished(batch, name)
                self.tidier.took(name)
                self._summary.add(summary)
            self._pause.eased(is_over=not self.has_failed_writes)

    def _receive(self, task: Task, result: TaskResult | Lost) -> None:
        if isinstance(result, Lost):
            if not (task.is_quick and result.timed_out):
                self._log.warning("worker lost", reason=printable(result.reason))
            self._clean_up()
        if isinstance(task, ChildJob):
            self._lanes.child_ended(task)
            return
        if not isinstance(result, Split):
            self._slow_jobs.pop(task.batch, None)
        match result:
            case Lost():
                self._lanes.lost(task, result)
            case Blocked():
                self._step_back(task, result.fault)
            case Queued() if isinstance(task, ClaimTask):
                self._lanes.claimed(task)
            case Split() if isinstance(task, RunTask):
                self._lanes.split(task, result)
            case Done():
                self._accept(task, result)

    def _accept(self, task: ClaimTask | RunTask, done: Done) -> None:
        for fault in (each for each in done.faults if each not in self._told):
            self._told.append(fault)
            self._log.error("broken exercise", reason=printable(fault))
        for name, why in done.left.items():
            self.arrivals.give_back(name, why)
        if isinstance(task, ClaimTask):
            task = replace(task, tickets=[e for e in task.tickets if e.name not in done.left])
        self._staged.append(_Finished(task, done.staged))

    def _step_back(self, task: ClaimTask | RunTask, fault: OSError) -> None:
        """Postpone a task for which the machine refused something.

        Only a new task pauses the daemon: one claimed job that does not fit must not hold up the
        rest.
        """
        reason = explained(fault, self._config.context)
        self._lacks_room = fault.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        self._pause.met(reason, pauses=isinstance(task, ClaimTask) and not self._config.once)
        self._lanes.postpone(task, reason)

    def _note_long_jobs(self) -> None:
        """Log each job that has run for long. If it was refused before, that fault has gone."""
        for batch, job in self._slow_jobs.items():
            if not job.is_logged and time.monotonic() - job.began >= QUICK_SECONDS:
                job.is_logged = True
                self._log.info("long job", id=batch.job_id(job.name), input=recorded_name(job.name))
                if not self._lacks_room and self._lanes.failed_writes.pop(job.name, 0):
                    self._pause.eased(is_over=not self.has_failed_writes)

    def _clean_up(self) -> None:
        for handler in self._config.context.handlers:
            handler.clean_up()

    def _report_stuck(self, name: str, reason: str) -> None:
        self._log.warning("left in the inbox", input=printable(name), reason=reason)
