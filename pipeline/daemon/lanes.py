"""Gives work to the workers, and decides what becomes of work that was lost.

Small files go in batches, with a short time-out. All else goes alone, in the slow lane, where
senders take turns. There is one worker more than the slow lane may use, so a small file never
waits for a large one, nor a program to be claimed.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pipeline.daemon.config import Config
from pipeline.daemon.fair_queue import FairQueue, Gradings
from pipeline.daemon.readiness import Arrivals
from pipeline.jobs.context import Kind, is_small
from pipeline.jobs.tasks import ChildJob, Left, Task, Ticket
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
        self._slow = FairQueue()
        self._claims: deque[Task] = deque()  # of programs and archives
        self._claims_go_first = False
        self._errands: Counter[Batch] = Counter()  # that are yet to end
        self.gradings = Gradings()
        self._alone: deque[Task] = deque()
        self._postponed: list[tuple[float, Task]] = []
        self._losses: dict[str, list[Lost]] = {}  # in memory, so our own death blames no one
        self.failed_writes: Counter[str] = Counter()  # of claimed inputs, by name

    def __bool__(self) -> bool:
        can_start = any(map(self.gradings.may_start, self._slow))
        return can_start or bool(self._claims or self._alone or self._postponed)

    def next_tasks(self, running: list[Task]) -> Iterator[tuple[Task, float]]:
        """Each with its time-out."""
        now, workers = time.monotonic(), self._config.workers
        for task in (task for due, task in self._postponed if due <= now):
            self._enqueue(task)
        self._postponed = [(due, task) for due, task in self._postponed if due > now]
        slow = [task for task in running if not task.is_quick]

        def next_slow() -> Task | None:
            return self._slow.take(slow, self.gradings.may_start) if len(slow) < workers else None

        for _ in range(workers + 1 - len(running)):
            chosen = next_slow() or self._next_quick() or next_slow()
            if chosen is None:
                return
            slow += [] if chosen.is_quick else [chosen]
            yield chosen, self._timeout(chosen)

    def recover(self, batch: Batch) -> None:
        """Whatever a batch holds after a restart."""
        if names := self._salvage(Task(batch)):
            self.in_progress(batch, names)
            self._enqueue(self._task_for(batch))

    def in_progress(self, batch: Batch, names: list[str]) -> None:
        for name in names:
            if self._is_work(name):
                self.gradings.add(name, batch)
            else:
                self._arrivals.in_progress([name])

    def claimed(self, task: Task) -> None:
        self._release(task, task.names)
        self._slow.add(Task(task.batch, claimed=task.names))

    def split(self, task: Task, errands: list[ChildJob]) -> None:
        self._errands[task.batch] = len(errands)
        for errand in reversed(errands):
            self._slow.add(replace(task, errand=errand), is_begun=True)

    def errand_ended(self, task: Task) -> None:
        self._errands[task.batch] -= 1
        if not self._errands[task.batch]:
            del self._errands[task.batch]
            self._slow.add(replace(task, errand=None, may_split=False), is_begun=True)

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
            self._slow.add(Task(task.batch, claimed=claimed, give_up=give_up), is_begun=True)
        for ticket in unclaimed if len(task.names) == 1 else ():
            if task.is_quick or not ticket.is_settled:
                self._arrivals.distrust(ticket.name)
            else:  # even claiming it fails, so it cannot be set aside in the outbox
                verdict = self._verdict(task, loss)
                self._arrivals.give_back(
                    ticket.name, Unusable(verdict) if verdict else Left.UNTRIED
                )

    def finished(self, batch: Batch, name: str) -> None:
        self._losses.pop(name, None)
        del self.failed_writes[name]
        if self._is_work(name):
            self.gradings.remove(name, batch)
        else:
            self._arrivals.finished(name)

    def _is_work(self, name: str) -> bool:
        return self._config.context.kind_of(name) is Kind.WORK

    def _release(self, task: Task, claimed: list[str]) -> None:
        """Once a program is claimed, its name in the inbox is free for the next save."""
        for ticket in task.tickets:
            if ticket.kind is Kind.WORK and ticket.name in claimed:
                self._arrivals.finished(ticket.name)
                self.gradings.add(ticket.name, task.batch)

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
            self.finished(task.batch, name)
        self._release(task, claimed)
        task.batch.remove()
        return claimed

    def _task_for(self, batch: Batch) -> Task:
        names, kind_of = batch.names(), self._config.context.kind_of
        is_quick = all(is_small(kind_of(n), os.lstat(batch.input_path(n)).st_size) for n in names)
        return Task(batch, claimed=names, is_quick=is_quick)

    def _next_quick(self) -> Task | None:
        """Claims and small inputs alternate, so that a flood of one holds up none of the other."""
        self._claims_go_first = not self._claims_go_first
        if self._claims and self._claims_go_first:
            return self._claims.popleft()
        if self._alone:
            return self._alone.popleft()
        outbox = self._config.context.outbox
        size = min(_LARGEST_BATCH, 1 + self._arrivals.queued // (self._config.workers + 1))
        tickets: list[Ticket] = []
        while len(tickets) < size and (ticket := self._arrivals.next_ready()):
            if ticket.is_quick and ticket.kind is Kind.WORK:
                self._claims.append(Task(Batch.new(outbox), [ticket], is_quick=True))
            elif ticket.is_quick and not ticket.goes_alone:
                tickets.append(ticket)
            else:
                self._enqueue(Task(Batch.new(outbox), [ticket], is_quick=ticket.is_quick))
        if tickets:
            return Task(Batch.new(outbox), tickets, is_quick=True)
        waiting = self._alone or self._claims
        return waiting.popleft() if waiting else None

    def _enqueue(self, task: Task) -> None:
        if task.is_quick:
            self._alone.append(task)
        else:
            self._slow.add(task)

    def _timeout(self, task: Task) -> float:
        if task.give_up:
            return 600  # only the record is left to write
        if task.is_quick:
            return min(_QUICK_SECONDS, self._config.job_timeout)
        return self._time_limit(task)[1]

    def _time_limit(self, task: Task) -> tuple[str, float]:
        if any(map(self._is_work, task.names)):
            return "grading_timeout", self._config.grading_timeout
        return "job_timeout", self._config.job_timeout
