"""Decides what becomes of a task that did not finish: when it is tried again, or given up.

A task may be cut short by a restart, a newer version of its file, the loss of its worker, or a
failed write. What it staged is then discarded. The files that it had claimed are queued as a new
task, and the others are looked at again in the inbox.
"""

import os
import time
from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from pipeline.daemon.arrivals import Arrivals
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.readiness import is_small
from pipeline.daemon.scheduler import Scheduler
from pipeline.jobs.staging import kept_failing, timed_out_twice
from pipeline.jobs.tasks import ChildJob, ClaimTask, ReadyFile, RunTask, Task, WhyLeft
from pipeline.pool.local import Lost
from pipeline.spool.batch import Batch
from pipeline.spool.claim import finish_claims
from pipeline.spool.inbox import Unusable

_MOST_LOSSES, _MOST_TIMEOUTS = 3, 2
_LONGEST_DELAY = 10  # seconds


class _Postponed(NamedTuple):
    due: float  # on the monotonic clock
    task: RunTask


class Retries:
    """Counts each job's failures, and hands its next attempt to the scheduler."""

    def __init__(self, config: DaemonConfig, arrivals: Arrivals, scheduler: Scheduler) -> None:
        self._config, self._context = config, config.context
        self._arrivals, self._scheduler = arrivals, scheduler
        self._postponed: list[_Postponed] = []
        self._half_claimed: dict[ClaimTask, str] = {}  # whose copies cannot be moved yet, and why
        self._failed_writes: Counter[str] = Counter()  # of claimed files, by name
        # Only in memory, so that no job is blamed for a crash of the daemon.
        self._losses: dict[str, list[Lost]] = defaultdict(list)

    @property
    def has_work(self) -> bool:
        """Whether a postponed task has yet to be queued."""
        return bool(self._postponed)

    @property
    def has_failed_writes(self) -> bool:
        """Whether some job has met a failed write, and has not got past it."""
        return bool(self._failed_writes or self._half_claimed)

    def queue_due(self) -> None:
        """Queue the postponed tasks whose time has come."""
        now, half_claimed, self._half_claimed = time.monotonic(), self._half_claimed, {}
        for task, reason in half_claimed.items():
            self.postpone(task, reason)
        for each in self._postponed:
            if each.due <= now:
                self._scheduler.add(each.task)
        self._postponed = [each for each in self._postponed if each.due > now]

    def recover(self, batch: Batch) -> None:
        """Queue whatever a batch holds after a restart."""
        if names := self._reset(batch):
            self._scheduler.note_claimed(batch, names)
            self._scheduler.add(self._task_for(batch))

    def put_back(self, task: Task) -> None:
        """Queue a task that gave way to a newer version of its file, to be run after that."""
        if isinstance(task, ChildJob):
            self._scheduler.add(task)
        elif claimed := self._salvage(task):
            self._scheduler.add(RunTask(task.batch, claimed))

    def postpone(self, task: ClaimTask | RunTask, reason: str) -> None:
        """Try a task again later, since the machine refused it something."""
        if self._hold_if_half_claimed(task, reason):
            return
        claimed, once = self._salvage(task), self._config.once
        for file in _unclaimed(task, claimed):
            self._arrivals.give_back(file.name, Unusable(reason) if once else WhyLeft.UNTRIED)
        if not claimed:
            return
        for single in map(self._task_for, task.batch.split()):
            self._failed_writes.update(single.names)
            failures = self._failed_writes[single.names[0]]
            if not once or failures == 1:  # `run` leaves it for the next run
                delay = min(_LONGEST_DELAY, 0.25 * 2 ** min(failures, 9))
                self._postponed.append(_Postponed(time.monotonic() + delay, single))

    def lost(self, task: ClaimTask | RunTask, loss: Lost) -> None:
        """Try again the files of a task whose worker died or ran out of time."""
        if self._hold_if_half_claimed(task, loss.reason):
            return
        claimed = self._salvage(task)
        unclaimed = _unclaimed(task, claimed)
        if len(task.names) > 1:  # each is retried alone, to find the one at fault
            for file in unclaimed:
                self._arrivals.retry_alone(file.name)
            if claimed:
                for batch in task.batch.split():
                    self._scheduler.add(self._task_for(batch))
        elif claimed:
            give_up = task.give_up if isinstance(task, RunTask) else None
            again = RunTask(task.batch, claimed, give_up=give_up or self._count_loss(task, loss))
            self._scheduler.add(again, is_begun=True)
        elif unclaimed:
            self._lost_before_claiming(task, unclaimed[0], loss)

    def note_finished(self, batch: Batch, name: str) -> None:
        """Forget a claimed file whose job has ended, and its failures."""
        self._losses.pop(name, None)
        self.forget_failed_writes(name)
        self._scheduler.note_finished(batch, name)

    def forget_failed_writes(self, name: str) -> bool:
        """Stop counting a file's failed writes, and return whether it had any."""
        return self._failed_writes.pop(name, 0) > 0

    def _lost_before_claiming(self, task: Task, file: ReadyFile, loss: Lost) -> None:
        if task.is_quick or not file.is_settled:  # its handler read it, which may be the cause
            self._arrivals.retry_slowly(file.name)
        else:  # even claiming it fails, so it cannot be given a record in the outbox
            reason = self._count_loss(task, loss)
            self._arrivals.give_back(file.name, Unusable(reason) if reason else WhyLeft.UNTRIED)

    def _count_loss(self, task: Task, loss: Lost) -> str | None:
        """Count a loss against a job that ran alone. Return why to give up on it, if it is time."""
        if task.is_quick and loss.timed_out:  # it was not given its whole time limit
            return None
        losses = self._losses[task.names[0]]
        losses.append(loss)
        if len([each for each in losses if each.timed_out]) >= _MOST_TIMEOUTS:
            return timed_out_twice(self._context.handler_for(task.names[0]).time_limit)
        return kept_failing(loss.reason) if len(losses) >= _MOST_LOSSES else None

    def _hold_if_half_claimed(self, task: ClaimTask | RunTask, reason: str) -> bool:
        """Hold a task, and return True, if one of its files is in neither the inbox nor the batch.

        That is so if the outbox fails in the middle of a copy. `run` leaves it for the next run.
        """
        if self._config.once or not isinstance(task, ClaimTask):
            return False
        with suppress(OSError):
            finish_claims(self._context.inbox, task.batch)
        if task.batch.copies():
            self._half_claimed[task] = reason
        return task in self._half_claimed

    def _salvage(self, task: ClaimTask | RunTask) -> list[str]:
        """Reset a task's batch, tell the scheduler what it holds, and return those files."""
        claimed = self._reset(task.batch)
        if isinstance(task, ClaimTask):
            self._scheduler.note_claimed(task.batch, claimed)
        else:
            for name in set(task.names) - set(claimed):  # someone emptied .work
                self.note_finished(task.batch, name)
        return claimed

    def _reset(self, batch: Batch) -> list[str]:
        """Discard what a batch has staged, and return its files. With none, it is removed."""
        with suppress(OSError):  # on a read-only outbox, the worker will say so
            batch.discard_staged()
            finish_claims(self._context.inbox, batch)
        batch.remove_if_empty()
        return batch.names()

    def _task_for(self, batch: Batch) -> RunTask:
        """Return a task that runs all the files that a batch holds."""
        names = batch.names()
        is_quick = all(
            is_small(self._context.scheduling_of(name), os.lstat(batch.input_path(name)).st_size)
            for name in names
        )
        return RunTask(batch, names, is_quick)


def _unclaimed(task: ClaimTask | RunTask, claimed: list[str]) -> list[ReadyFile]:
    files = task.files if isinstance(task, ClaimTask) else []
    return [file for file in files if file.name not in claimed]
