"""The daemon's main loop, for both `watch` and `run`: scan, hand out, collect and commit."""

import os
import signal
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any, NamedTuple

from structlog.typing import FilteringBoundLogger

from pipeline.daemon.config import Config
from pipeline.daemon.lanes import Lanes
from pipeline.daemon.notify import Notifier
from pipeline.daemon.pause import Pause
from pipeline.daemon.publishing import Publisher
from pipeline.daemon.readiness import Arrivals
from pipeline.daemon.tidying import Tidier
from pipeline.daemon.wakeups import Wakeups
from pipeline.errors import PipelineError
from pipeline.jobs.handler import Split
from pipeline.jobs.tasks import Blocked, ChildJob, Done, Queued, Resume, Take, Task, TaskResult
from pipeline.jobs.worker import work
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.messages.text import Text
from pipeline.pool.local import Lost, Workers
from pipeline.spool.batch import Batch
from pipeline.spool.commit import Staged, make_plan, read_plan
from pipeline.spool.inbox import list_inbox
from pipeline.spool.journal import Journal
from pipeline.spool.locks import Lock, lock_inbox, lock_outbox

_RESCAN_SECONDS, _POLL_SECONDS = 2.0, 0.5
_BUSY_SCAN_SHARE, _IDLE_SCAN_SHARE = 1 / 8, 1 / 250  # of the time, however full the inbox is
_STOP_GRACE = 5  # seconds for running jobs to finish; longer ones resume at the next start


@dataclass
class RunSummary:
    """What the daemon did, from its start until it stopped."""

    statuses: Counter[str] = field(default_factory=Counter)
    not_accepted: int = 0
    judge_errors: int = 0
    stuck: dict[str, str] = field(default_factory=dict)  # left in the inbox, and why
    unfinished: set[str] = field(default_factory=set)  # left because someone is still writing
    trouble: str | None = None  # why some results could not be written
    was_interrupted: bool = False

    def add(self, summary: dict[str, Any]) -> None:
        self.statuses[summary["status"]] += 1
        verdict = summary.get("verdict", "AC")
        if verdict != "AC":
            self.not_accepted += 1
        if verdict == "JE":
            self.judge_errors += 1


class _Finished(NamedTuple):
    """A task whose results are staged, and wait to be committed."""

    task: Take | Resume
    staged: list[Staged]


class Daemon:
    def __init__(
        self,
        config: Config,
        log: FilteringBoundLogger,
        journal: Journal,
        progress: Callable[[int, int], None],
    ) -> None:
        self._config = config
        self._inbox, self._outbox = config.context.inbox, config.context.outbox
        self._log = log
        self._progress = progress
        self._arrivals = Arrivals(config, self._report_stuck)
        self._lanes = Lanes(config, self._arrivals)
        self._publisher = Publisher(log, journal)
        self._pool: Workers[Task, TaskResult] = Workers(partial(work, config.context))
        self._wakeups = Wakeups()
        self._notifier = Notifier()
        self._tidier = Tidier(config, log)
        self._pause = Pause(log)
        self._summary = RunSummary()
        self._staged: deque[_Finished] = deque()
        self._inbox_lock: Lock | None = None
        self._outbox_lock: Lock | None = None
        self._has_recovered = False
        self._polls = config.poll
        self._was_woken = True
        self._scanned_at = self._scan_cost = 0.0
        self._stop_at = inf
        self._told: deque[str] = deque(maxlen=100)  # exercises' faults that were logged

    def run(self) -> RunSummary:
        """Work until a signal comes or, with `once`, until the inbox is empty."""
        signal.set_wakeup_fd(self._wakeups.bell, warn_on_full_buffer=False)
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, self._on_signal)
        self._clean_up()
        with self._pool:
            self._attempt(self._scan)
            self._notifier.send("READY=1")
            while not self._is_done():
                self._turn()
        self._clean_up()
        self._wakeups.stop()
        if self._config.once and not self._summary.was_interrupted:
            self._tidier.at_exit()
        self._summary.trouble = self._pause.reason
        self._summary.stuck = self._arrivals.stuck
        self._summary.unfinished = self._arrivals.held - self._arrivals.stuck.keys()
        self._log.info("stopped", **self._summary.statuses)
        return self._summary

    def _turn(self) -> None:
        is_stopping = self._stop_at < inf
        if not self._pause.is_paused:
            if not is_stopping and time.monotonic() >= self._next_scan():
                self._attempt(self._scan)
            if not is_stopping and self._has_recovered and not self._pause.is_paused:
                for task, timeout in self._lanes.next_tasks(self._pool.running):
                    self._pool.start(task, timeout)
            self._attempt(self._commit)
        done = self._summary.statuses.total()
        waiting = len(self._arrivals) + len(self._lanes.versions)
        self._progress(done, done + waiting)
        self._notifier.beat(self._pause.reason or f"{waiting} waiting, {done} done")
        if self._is_done():
            return
        wake_at = max(self._pause.paused_until, inf if is_stopping else self._next_scan())
        timeout = min(wake_at - time.monotonic(), self._notifier.interval)
        for task, result in self._pool.collect(timeout, self._wakeups.descriptor):
            self._receive(task, result)
        self._was_woken |= self._wakeups.take()

    def _is_done(self) -> bool:
        is_idle = not (self._pool.running or self._staged or self._publisher)
        if self._stop_at < inf:
            return is_idle or time.monotonic() >= self._stop_at
        has_work = self._lanes or self._arrivals.queued or self._arrivals.due < inf
        return self._config.once and is_idle and not has_work and not self._was_woken

    def _next_scan(self) -> float:
        """Return when the next scan is due, on the monotonic clock."""
        interval = _POLL_SECONDS if self._polls else _RESCAN_SECONDS
        periodic = self._scanned_at + max(interval, self._scan_cost / _IDLE_SCAN_SHARE)
        soonest = self._scanned_at + self._scan_cost / _BUSY_SCAN_SHARE
        return max(soonest, 0 if self._was_woken else min(periodic, self._arrivals.due))

    def _scan(self) -> None:
        self._own_folders()
        began = time.thread_time()
        self._was_woken = False
        listing = list_inbox(self._inbox)
        # Each held file is looked at again, at about the cost of listing thirty.
        held_cost = self._arrivals.looks * 30e-6
        self._arrivals.scanned(listing)
        self._scanned_at, self._scan_cost = time.monotonic(), time.thread_time() - began + held_cost
        self._tidier.after_scan(listing.folders)

    def _own_folders(self) -> None:
        """Lock both folders and watch the inbox. Do so again if one is deleted or replaced."""
        locks = filter(None, (self._inbox_lock, self._outbox_lock))
        if self._notifier.is_supervised and not all(lock.is_current() for lock in locks):
            # The unit's writable mounts went with the old folder; only a restart makes new ones.
            raise PipelineError(
                Text("the inbox or the outbox was replaced: exiting, to be restarted")
            )
        is_new_inbox = not (self._inbox_lock and self._inbox_lock.is_current())
        if is_new_inbox:
            self._inbox_lock = _renewed(self._inbox_lock, lock_inbox(self._inbox, self._inbox_lock))
        if not (self._outbox_lock and self._outbox_lock.is_current()):
            self._outbox_lock = _renewed(self._outbox_lock, lock_outbox(self._outbox, self._inbox))
        if (
            not self._polls
            and not self._config.once
            and (is_new_inbox or not self._wakeups.is_watching())
        ):
            try:
                self._wakeups.watch(self._inbox)
            except FileNotFoundError:
                raise
            except (OSError, RecursionError) as fault:
                self._polls = True
                self._log.warning("polling", reason=f"the inbox cannot be watched: {fault}")
        if not self._has_recovered:
            self._recover()

    def _recover(self) -> None:
        """Take up the batches that an earlier daemon left unfinished, the oldest first."""
        batches = [(batch, read_plan(batch)) for batch in Batch.all_in(self._outbox)]
        for batch, plan in sorted(batches, key=lambda each: each[0].received() or 0):
            if plan:
                self._lanes.in_progress(batch, plan.names)
                self._publisher.add(batch, plan, is_recovered=True)
            else:
                self._lanes.recover(batch)
        self._has_recovered = True
        where = {"inbox": printable(self._inbox), "outbox": printable(self._outbox)}
        self._log.info(
            "started",
            **where,
            pid=os.getpid(),
            recovered=len(self._arrivals) + len(self._lanes.versions),
        )
        for fault in self._config.faults:
            self._log.error("broken problem", reason=printable(fault))
        self._pause.eased(is_over=True)

    def _receive(self, task: Task, result: TaskResult | Lost) -> None:
        self._was_woken |= self._config.once  # `run` has no events, so it looks once more
        if isinstance(result, Lost):
            if not (task.is_quick and result.timed_out):
                self._log.warning("worker lost", reason=printable(result.reason))
            self._clean_up()
        if isinstance(task, ChildJob):
            self._lanes.child_ended(task)
            return
        match result:
            case Lost():
                self._lanes.lost(task, result)
            case Blocked():
                self._step_back(task, result.reason)
            case Queued() if isinstance(task, Take):
                self._lanes.claimed(task)
            case Split() if isinstance(task, Resume):
                self._lanes.split(task, result)
            case Done():
                self._accept(task, result)

    def _accept(self, task: Take | Resume, done: Done) -> None:
        for fault in (each for each in done.faults if each not in self._told):
            self._told.append(fault)
            self._log.error("broken exercise", reason=printable(fault))
        for name, why in done.left.items():
            self._arrivals.give_back(name, why)
        if isinstance(task, Take):
            task = replace(task, tickets=[e for e in task.tickets if e.name not in done.left])
        self._staged.append(_Finished(task, done.staged))

    def _clean_up(self) -> None:
        for handler in self._config.context.handlers:
            handler.clean_up()

    def _commit(self) -> None:
        while True:
            for batch, plan in self._publisher.publish():
                for name, summary in zip(plan.names, plan.summaries, strict=True):
                    self._lanes.finished(batch, name)
                    self._tidier.took(name)
                    self._summary.add(summary)
                self._pause.eased(is_over=not self._lanes.failed_writes)
            if not self._staged:
                return
            task, staged = self._staged.popleft()
            try:
                if staged:
                    self._publisher.add(task.batch, make_plan(task.batch, staged))
                else:
                    task.batch.remove()
            except OSError as fault:
                self._step_back(task, cause_of(fault))

    def _step_back(self, task: Take | Resume, cause: str) -> None:
        """Postpone a task whose results could not be written.

        Only a new task pauses the daemon: one claimed job that does not fit must not hold up the
        rest.
        """
        reason = Text("the outbox cannot be written: {cause}", cause=cause)
        self._pause.met(reason, pauses=isinstance(task, Take) and not self._config.once)
        self._lanes.postpone(task, reason)

    def _attempt(self, step: Callable[[], None]) -> None:
        """Run a step. If a folder cannot be used, pause; or, with `once`, raise an error."""
        try:
            step()
        except OSError as fault:
            reason = Text("the inbox or the outbox cannot be used: {cause}", cause=cause_of(fault))
            if self._config.once:
                raise PipelineError(reason) from None
            self._pause.met(reason)

    def _report_stuck(self, name: str, reason: str) -> None:
        self._log.warning("left in the inbox", input=printable(name), reason=reason)

    def _on_signal(self, number: int, _: object) -> None:
        if self._stop_at < inf and number == signal.SIGINT:
            os._exit(128 + number)  # the workers die with us, and a restart recovers their jobs
        self._stop_at = min(self._stop_at, time.monotonic() + _STOP_GRACE)
        self._summary.was_interrupted = True
        self._notifier.send("STOPPING=1")


def _renewed(old: Lock | None, new: Lock) -> Lock:
    if old:
        old.release()
    return new
