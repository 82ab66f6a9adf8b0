"""Gives work to the workers, and decides what becomes of work that was lost.

Small files go in batches, with a short time-out. All else goes alone, in the slow lane. There
is one worker more than the slow lane may use, so a small file never waits for a large one.
"""

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pipeline.daemon.config import Config
from pipeline.daemon.readiness import Arrivals
from pipeline.jobs.rules import Kind, is_small
from pipeline.jobs.worker import Left, Task, Ticket
from pipeline.pool.local import Lost
from pipeline.spool.batch import Batch
from pipeline.spool.claim import finish_claims

_LARGEST_BATCH = 100
_QUICK_SECONDS = 2
_MOST_DEATHS, _MOST_TIMEOUTS = 3, 2


@dataclass
class _Retry:
    task: Task
    not_before: float


class Lanes:
    def __init__(self, config: Config, arrivals: Arrivals) -> None:
        self._config = config
        self._arrivals = arrivals
        self._slow: deque[Task] = deque()
        self._alone: deque[Task] = deque()
        self._postponed: list[_Retry] = []
        self._losses: dict[Batch, list[Lost]] = {}  # in memory, so our own death blames no one

    def __len__(self) -> int:
        return len(self._slow) + len(self._alone) + len(self._postponed)

    def next_tasks(self, running: list[Task]) -> Iterator[tuple[Task, float]]:
        """Each with its time-out."""
        now, workers = time.monotonic(), self._config.workers
        for retry in [each for each in self._postponed if each.not_before <= now]:
            self._postponed.remove(retry)
            self._enqueue(retry.task)
        slow = sum(not task.is_quick for task in running)
        for _ in range(workers + 1 - len(running)):
            task = None if self._slow and slow < workers else self._next_quick()
            if task is None and self._slow and slow < workers:
                task, slow = self._slow.popleft(), slow + 1
            if task is None:
                return
            yield task, self._timeout(task)

    def resume(self, batch: Batch, not_before: float = 0) -> set[str]:
        """Queue and return what a batch holds after a restart or a failed write, with no blame."""
        self._salvage(batch)
        claimed = set(batch.names())
        for single in batch.split() if not_before else [batch]:
            if names := single.names():
                self._arrivals.in_progress(names)
                kind_of = self._config.rules.kind_of
                is_quick = all(
                    is_small(kind_of(n), os.lstat(single.input_path(n)).st_size) for n in names
                )
                self._postponed.append(_Retry(Task(single, [], is_quick), not_before))
            else:
                single.remove()
        return claimed

    def lost(self, task: Task, loss: Lost) -> None:
        self._salvage(task.batch)
        claimed = task.batch.names()
        is_alone = len(task.tickets or claimed) == 1
        for ticket in task.tickets:
            if ticket.name in claimed:
                continue
            if not is_alone:
                self._arrivals.isolate(ticket.name)
            else:
                # Once settled, the slow lane claims a file before it reads it.
                self._arrivals.give_back(
                    ticket.name, Left.LARGE if task.is_quick else Left.NOT_WHOLE
                )
        if not claimed:
            task.batch.remove()
        elif not is_alone:
            self._alone.extend(Task(each, [], is_quick=True) for each in task.batch.split())
        else:
            self._slow.appendleft(Task(task.batch, [], False, self._verdict(task, loss)))

    def done(self, batch: Batch) -> None:
        self._losses.pop(batch, None)

    def _verdict(self, task: Task, loss: Lost) -> str | None:
        """Why to give up on a job that ran alone, if it is time to."""
        if task.give_up or (task.is_quick and loss.timed_out):
            return task.give_up
        losses = self._losses.setdefault(task.batch, [])
        losses.append(loss)
        if sum(each.timed_out for each in losses) >= _MOST_TIMEOUTS:
            setting, seconds = self._time_limit(task)
            return f"it took more than {seconds:g} s twice (the setting {setting})"
        return (
            f"it was tried {len(losses)} times: {loss.reason}"
            if len(losses) >= _MOST_DEATHS
            else None
        )

    def _next_quick(self) -> Task | None:
        if self._alone:
            return self._alone.popleft()
        size = min(_LARGEST_BATCH, 1 + self._arrivals.queued // (self._config.workers + 1))
        tickets: list[Ticket] = []
        while len(tickets) < size and (ready := self._arrivals.next_ready()):
            ticket, is_quick, goes_alone = ready
            if is_quick and not goes_alone:
                tickets.append(ticket)
            else:
                self._enqueue(Task(Batch.new(self._config.rules.outbox), [ticket], is_quick))
        if tickets:
            return Task(Batch.new(self._config.rules.outbox), tickets, is_quick=True)
        return self._alone.popleft() if self._alone else None

    def _enqueue(self, task: Task) -> None:
        (self._alone if task.is_quick else self._slow).append(task)

    def _timeout(self, task: Task) -> float:
        if task.give_up:
            return 600  # only the record is left to write
        return (
            min(_QUICK_SECONDS, self._config.job_timeout)
            if task.is_quick
            else self._time_limit(task)[1]
        )

    def _time_limit(self, task: Task) -> tuple[str, float]:
        names = [ticket.name for ticket in task.tickets] or task.batch.names()
        if any(self._config.rules.kind_of(name) is Kind.WORK for name in names):
            return "grading_timeout", self._config.grading_timeout
        return "job_timeout", self._config.job_timeout

    def _salvage(self, batch: Batch) -> None:
        with suppress(OSError):  # on a read-only outbox, the worker will say so
            batch.discard_staged()
            finish_claims(self._config.rules.inbox, batch)
