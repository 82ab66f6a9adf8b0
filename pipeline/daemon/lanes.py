"""Gives work to the workers, and decides what becomes of work that was lost.

Small files go in batches, with a short time-out. All else goes alone, in the slow lane. There
is one worker more than the slow lane may use, so a small file never waits for a large one.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress

from pipeline.daemon.config import Config
from pipeline.daemon.readiness import Arrivals
from pipeline.jobs.context import Kind, is_small
from pipeline.jobs.worker import Left, Task, Ticket
from pipeline.messages.text import Text
from pipeline.pool.local import Lost
from pipeline.spool.batch import Batch
from pipeline.spool.claim import finish_claims
from pipeline.spool.inbox import Unusable

_LARGEST_BATCH = 100
_QUICK_SECONDS = 2
_MOST_DEATHS, _MOST_TIMEOUTS = 3, 2
_LONGEST_POSTPONEMENT = 10  # seconds


class Lanes:
    def __init__(self, config: Config, arrivals: Arrivals) -> None:
        self._config = config
        self._arrivals = arrivals
        self._slow: deque[Task] = deque()
        self._alone: deque[Task] = deque()
        self._postponed: list[tuple[float, Task]] = []
        self._losses: dict[str, list[Lost]] = {}  # in memory, so our own death blames no one
        self.failed_writes: Counter[str] = Counter()  # of claimed inputs, by name

    def __len__(self) -> int:
        return len(self._slow) + len(self._alone) + len(self._postponed)

    def next_tasks(self, running: list[Task]) -> Iterator[tuple[Task, float]]:
        """Each with its time-out."""
        now, workers = time.monotonic(), self._config.workers
        for task in (task for due, task in self._postponed if due <= now):
            self._enqueue(task)
        self._postponed = [(due, task) for due, task in self._postponed if due > now]
        slow = sum(not task.is_quick for task in running)
        for _ in range(workers + 1 - len(running)):
            chosen = None if self._slow and slow < workers else self._next_quick()
            if chosen is None and self._slow and slow < workers:
                chosen, slow = self._slow.popleft(), slow + 1
            if chosen is None:
                return
            yield chosen, self._timeout(chosen)

    def recover(self, batch: Batch) -> None:
        """Whatever a batch holds after a restart."""
        if names := self._salvage(Task(batch)):
            self._arrivals.in_progress(names)
            self._enqueue(self._task_for(batch))

    def postpone(self, task: Task, reason: str) -> None:
        """The outbox would not take its results. No one is to blame."""
        claimed = self._salvage(task)
        for ticket in task.tickets:
            if ticket.name not in claimed:
                self._arrivals.give_back(
                    ticket.name, Unusable(reason) if self._config.once else Left.UNTRIED
                )
        for single in map(self._task_for, task.batch.split()) if claimed else ():
            self.failed_writes.update(single.claimed)
            failures = self.failed_writes[single.claimed[0]]
            if not self._config.once or failures == 1:  # `run` leaves it for the next run
                delay = min(_LONGEST_POSTPONEMENT, 0.25 * 2 ** min(failures, 9))
                self._postponed.append((time.monotonic() + delay, single))

    def lost(self, task: Task, loss: Lost) -> None:
        claimed = self._salvage(task)
        unclaimed = [ticket for ticket in task.tickets if ticket.name not in claimed]
        if len(task.names) > 1:  # each goes alone, and then we will know whose fault it was
            for ticket in unclaimed:
                self._arrivals.isolate(ticket.name)
            self._alone.extend(map(self._task_for, task.batch.split()) if claimed else ())
        elif claimed:
            give_up = task.give_up or self._verdict(task, loss)
            self._slow.appendleft(Task(task.batch, claimed=claimed, give_up=give_up))
        for ticket in unclaimed if len(task.names) == 1 else ():
            if task.is_quick or not ticket.is_settled:
                self._arrivals.distrust(ticket.name)
            else:  # even claiming it fails, so it cannot be set aside in the outbox
                verdict = self._verdict(task, loss)
                self._arrivals.give_back(
                    ticket.name, Unusable(verdict) if verdict else Left.UNTRIED
                )

    def finished(self, name: str) -> None:
        self._losses.pop(name, None)
        del self.failed_writes[name]
        self._arrivals.finished(name)

    def _verdict(self, task: Task, loss: Lost) -> str | None:
        """Why to give up on a job that ran alone, if it is time to."""
        if task.is_quick and loss.timed_out:
            return None
        losses = self._losses.setdefault(task.names[0], [])
        losses.append(loss)
        if sum(each.timed_out for each in losses) >= _MOST_TIMEOUTS:
            setting, seconds = self._time_limit(task)
            return Text(
                "it took more than {seconds} s twice (the setting {setting})",
                seconds=seconds,
                setting=setting,
            )
        if len(losses) >= _MOST_DEATHS:
            return Text("it was tried again and again: {reason}", reason=loss.reason)
        return None

    def _salvage(self, task: Task) -> list[str]:
        """The inputs that its batch holds, with nothing staged for them."""
        with suppress(OSError):  # on a read-only outbox, the worker will say so
            task.batch.discard_staged()
            finish_claims(self._config.context.inbox, task.batch)
        claimed = task.batch.names()
        for name in set(task.claimed) - set(claimed):  # someone emptied .work
            self.finished(name)
        task.batch.remove()
        return claimed

    def _task_for(self, batch: Batch) -> Task:
        names, kind_of = batch.names(), self._config.context.kind_of
        is_quick = all(is_small(kind_of(n), os.lstat(batch.input_path(n)).st_size) for n in names)
        return Task(batch, claimed=names, is_quick=is_quick)

    def _next_quick(self) -> Task | None:
        if self._alone:
            return self._alone.popleft()
        outbox = self._config.context.outbox
        size = min(_LARGEST_BATCH, 1 + self._arrivals.queued // (self._config.workers + 1))
        tickets: list[Ticket] = []
        while len(tickets) < size and (ticket := self._arrivals.next_ready()):
            if ticket.is_quick and not ticket.goes_alone:
                tickets.append(ticket)
            else:
                self._enqueue(Task(Batch.new(outbox), [ticket], is_quick=ticket.is_quick))
        if tickets:
            return Task(Batch.new(outbox), tickets, is_quick=True)
        return self._alone.popleft() if self._alone else None

    def _enqueue(self, task: Task) -> None:
        (self._alone if task.is_quick else self._slow).append(task)

    def _timeout(self, task: Task) -> float:
        if task.give_up:
            return 600  # only the record is left to write
        if task.is_quick:
            return min(_QUICK_SECONDS, self._config.job_timeout)
        return self._time_limit(task)[1]

    def _time_limit(self, task: Task) -> tuple[str, float]:
        if any(self._config.context.kind_of(name) is Kind.WORK for name in task.names):
            return "grading_timeout", self._config.grading_timeout
        return "job_timeout", self._config.job_timeout
