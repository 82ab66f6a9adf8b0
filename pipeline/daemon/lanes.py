"""Gives work to the workers, and decides what becomes of work that was lost.

Small files go in batches, with a short time-out. All else goes alone, in the slow lane, where
senders take turns. There is one worker more than the slow lane may use, so a small file never
waits for a large one, nor any file to be claimed.

A task that has run for long may hang, so it does not keep other people's programs waiting: they get
extra workers. Nothing is cut short for that, and so no result changes.
"""

import os
import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.fair_queue import FairQueue, Versions
from pipeline.daemon.readiness import Arrivals
from pipeline.jobs.context import is_small
from pipeline.jobs.handler import Limit, Scheduling, Split
from pipeline.jobs.tasks import ChildJob, ClaimTask, ReadyFile, RunTask, Task, WhyLeft
from pipeline.messages.text import Text
from pipeline.pool.local import Lost
from pipeline.spool.batch import Batch
from pipeline.spool.claim import finish_claims
from pipeline.spool.inbox import Unusable

_LARGEST_BATCH = 100
QUICK_SECONDS = 2
_MOST_FOR_A_SENDER = 2  # running tasks, beyond which a sender gets no extra worker
_MOST_DEATHS, _MOST_TIMEOUTS = 3, 2
_LONGEST_POSTPONEMENT = 10  # seconds


class Start(NamedTuple):
    """A task to give to a worker, and the seconds that it may take."""

    task: Task
    timeout: float


class _Postponed(NamedTuple):
    due: float  # on the monotonic clock
    task: RunTask


@dataclass
class _Children:
    """How far the child jobs of a split job are."""

    count: int
    memo: object  # kept here, or each child would carry it
    ended: int = 0


class Lanes:
    """The queues of quick and slow tasks. An instance is true while a task is left to start."""

    def __init__(self, config: DaemonConfig, arrivals: Arrivals) -> None:
        self._config = config
        self._arrivals = arrivals
        self._slow = FairQueue()
        self._claims: deque[ClaimTask] = deque()  # of files that will then wait for a turn
        self._claims_go_first = False
        self._children: dict[Batch, _Children] = {}
        self.versions = Versions()
        self._alone: deque[Task] = deque()
        self._postponed: list[_Postponed] = []
        self.half_claimed: dict[ClaimTask, str] = {}  # whose copies cannot be moved yet, and why
        self._losses: dict[str, list[Lost]] = {}  # in memory: a daemon's crash blames no job
        self.failed_writes: Counter[str] = Counter()  # of claimed inputs, by name

    def __bool__(self) -> bool:
        can_start = any(map(self.versions.is_newest, self._slow))
        return can_start or bool(self._claims or self._alone or self._postponed)

    def next_tasks(self, ages: Mapping[Task, float]) -> Iterator[Start]:
        """Yield a task for each worker that is free, given the seconds that each task has run."""
        now, running = time.monotonic(), dict(ages)
        half_claimed, self.half_claimed = self.half_claimed, {}
        for task, reason in half_claimed.items():
            self.postpone(task, reason)
        for each in self._postponed:
            if each.due <= now:
                self._enqueue(each.task)
        self._postponed = [each for each in self._postponed if each.due > now]
        while chosen := self._next_usual(running) or self._next_extra(running):
            running[chosen] = 0
            yield Start(chosen, self._timeout(chosen))

    def overtaken(self, ages: Mapping[Task, float]) -> list[Task]:
        """Return the long tasks that should give way to a newer version of their file."""
        long = (task for task, age in ages.items() if age >= QUICK_SECONDS)
        return [task for task in long if not self.versions.is_newest(task)]

    def put_back(self, task: Task) -> None:
        """Queue a task that gave way, to be run again after the newer version."""
        if isinstance(task, ChildJob):
            self._slow.add(task)
        elif claimed := self._salvage(task):
            self._slow.add(RunTask(task.batch, claimed))

    def recover(self, batch: Batch) -> None:
        """Queue whatever a batch holds after a restart."""
        if names := self._salvage(RunTask(batch, [])):
            self.in_progress(batch, names)
            self._enqueue(self._resumed(batch))

    def in_progress(self, batch: Batch, names: list[str]) -> None:
        """Record that a restart found these files already claimed."""
        for name in names:
            if self._waits_its_turn(name):
                self.versions.add(name, batch)
            else:
                self._arrivals.in_progress(name)

    def claimed(self, task: ClaimTask) -> None:
        """Queue a file that was claimed, to wait for its turn."""
        self._release(task, task.names)
        self._slow.add(RunTask(task.batch, task.names))

    def split(self, task: RunTask, split: Split) -> None:
        """Queue the parts of a job, ahead of its sender's other jobs."""
        self._children[task.batch] = _Children(len(split.children), split.memo)
        parent = replace(task, was_split=True)
        for part in reversed(split.children):
            self._slow.add(ChildJob(parent, part), is_begun=True)

    def child_ended(self, child: ChildJob) -> None:
        """Queue the parent after its last child. It does whatever the children did not finish."""
        children = self._children[child.batch]
        children.ended += 1
        child.batch.note_progress(children.ended / children.count)
        if children.ended == children.count:
            del self._children[child.batch]
            self._slow.add(replace(child.parent, memo=children.memo), is_begun=True)

    def postpone(self, task: ClaimTask | RunTask, reason: str) -> None:
        """Try a task again later, since the machine refused it something."""
        if self._holds_back(task, reason):
            return
        claimed = self._salvage(task)
        for ticket in _unclaimed(task, claimed):
            why = Unusable(reason) if self._config.once else WhyLeft.UNTRIED
            self._arrivals.give_back(ticket.name, why)
        if not claimed:
            return
        for single in map(self._resumed, task.batch.split()):
            self.failed_writes.update(single.names)
            failures = self.failed_writes[single.names[0]]
            if not self._config.once or failures == 1:  # `run` leaves it for the next run
                delay = min(_LONGEST_POSTPONEMENT, 0.25 * 2 ** min(failures, 9))
                self._postponed.append(_Postponed(time.monotonic() + delay, single))

    def lost(self, task: ClaimTask | RunTask, loss: Lost) -> None:
        """Try again the files of a task whose worker died or ran out of time."""
        if self._holds_back(task, loss.reason):
            return
        claimed = self._salvage(task)
        unclaimed = _unclaimed(task, claimed)
        if len(task.names) > 1:  # each is retried alone, to find the one at fault
            for ticket in unclaimed:
                self._arrivals.isolate(ticket.name)
            if claimed:
                self._alone.extend(map(self._resumed, task.batch.split()))
        elif claimed:
            give_up = _give_up_of(task) or self._reason_to_give_up(task, loss)
            self._slow.add(RunTask(task.batch, claimed, give_up=give_up), is_begun=True)
        elif unclaimed and (task.is_quick or not unclaimed[0].is_settled):
            self._arrivals.distrust(unclaimed[0].name)
        elif unclaimed:  # even claiming it fails, so it cannot be set aside in the outbox
            reason = self._reason_to_give_up(task, loss)
            self._arrivals.give_back(
                unclaimed[0].name, Unusable(reason) if reason else WhyLeft.UNTRIED
            )

    def finished(self, batch: Batch, name: str) -> None:
        """Forget a file whose job has ended."""
        self._losses.pop(name, None)
        del self.failed_writes[name]
        if self._waits_its_turn(name):
            self.versions.remove(name, batch)
        else:
            self._arrivals.finished(name)

    def _waits_its_turn(self, name: str) -> bool:
        return self._config.context.scheduling_of(name) is Scheduling.IN_TURN

    def _release(self, task: ClaimTask, claimed: list[str]) -> None:
        """Free the name of a claimed file that waits for a turn, so that it can be saved again."""
        for ticket in task.tickets:
            if ticket.scheduling is Scheduling.IN_TURN and ticket.name in claimed:
                self._arrivals.finished(ticket.name)
                self.versions.add(ticket.name, task.batch)

    def _reason_to_give_up(self, task: Task, loss: Lost) -> str | None:
        """Count a loss against a job that ran alone. Return why to give up on it, if it is time."""
        if task.is_quick and loss.timed_out:
            return None
        losses = self._losses.setdefault(task.names[0], [])
        losses.append(loss)
        if len([each for each in losses if each.timed_out]) >= _MOST_TIMEOUTS:
            setting, seconds = self._time_limit(task)
            return Text(
                "it took more than {seconds} s twice (the setting {setting})",
                seconds=seconds,
                setting=setting,
            )
        if len(losses) >= _MOST_DEATHS:
            return Text("it was tried again and again: {reason}", reason=loss.reason)
        return None

    def _holds_back(self, task: ClaimTask | RunTask, reason: str) -> bool:
        """Keep a task, and return True, if a file of its is in neither the inbox nor the batch.

        That is so if the outbox fails in the middle of a copy. `run` leaves it for the next run.
        """
        if self._config.once or not isinstance(task, ClaimTask):
            return False
        with suppress(OSError):
            finish_claims(self._config.context.inbox, task.batch)
        if task.batch.names("copy"):
            self.half_claimed[task] = reason
        return task in self.half_claimed

    def _salvage(self, task: ClaimTask | RunTask) -> list[str]:
        """Discard what a task staged, and return the inputs that its batch holds."""
        with suppress(OSError):  # on a read-only outbox, the worker will say so
            task.batch.discard_staged()
            finish_claims(self._config.context.inbox, task.batch)
        claimed = task.batch.names()
        if isinstance(task, ClaimTask):
            self._release(task, claimed)
        else:
            for name in set(task.names) - set(claimed):  # someone emptied .work
                self.finished(task.batch, name)
        task.batch.remove()
        return claimed

    def _resumed(self, batch: Batch) -> RunTask:
        """Return a task that runs all the files that a batch holds."""
        names, scheduling_of = batch.names(), self._config.context.scheduling_of
        sizes = {name: os.lstat(batch.input_path(name)).st_size for name in names}
        return RunTask(batch, names, all(is_small(scheduling_of(n), sizes[n]) for n in names))

    def _next_usual(self, running: Mapping[Task, float]) -> Task | None:
        """Return a task for one of the usual workers, or None if none is free or none waits."""
        workers = self._config.workers
        slow = [task for task in running if not task.is_quick]
        if len(running) - len(slow) + min(len(slow), workers) > workers:
            return None

        def next_slow() -> Task | None:
            return self._slow.take(slow, self.versions.is_newest) if len(slow) < workers else None

        return next_slow() or self._next_quick() or next_slow()

    def _next_extra(self, running: Mapping[Task, float]) -> Task | None:
        """Return someone's program or archive, if only long tasks keep it from a worker."""
        config = self._config
        slow = [task for task in running if not task.is_quick]
        short = [task for task in slow if running[task] < QUICK_SECONDS]
        if not len(short) < config.workers <= len(slow) < config.workers + config.extra_workers:
            return None
        busy = Counter(task.sender for task in slow)

        def may_start(task: Task) -> bool:
            has_share = busy[task.sender] < _MOST_FOR_A_SENDER
            return (
                has_share and self._waits_its_turn(task.names[0]) and self.versions.is_newest(task)
            )

        return self._slow.take(slow, may_start)

    def _next_quick(self) -> Task | None:
        """Return the next quick task, or None if there is none.

        Claims and batches of small files alternate, so that a flood of one kind cannot hold up the
        other. A slow file that is met on the way is put in the slow lane.
        """
        self._claims_go_first = not self._claims_go_first
        if self._claims and self._claims_go_first:
            return self._claims.popleft()
        if self._alone:
            return self._alone.popleft()
        outbox = self._config.context.outbox
        size = min(_LARGEST_BATCH, 1 + self._arrivals.queued // (self._config.workers + 1))
        tickets: list[ReadyFile] = []
        while len(tickets) < size and (ticket := self._arrivals.next_ready()):
            if ticket.is_quick and ticket.scheduling is Scheduling.IN_TURN:
                self._claims.append(ClaimTask(Batch.new(outbox), [ticket], is_quick=True))
            elif ticket.is_quick and not ticket.goes_alone:
                tickets.append(ticket)
            else:
                self._enqueue(ClaimTask(Batch.new(outbox), [ticket], ticket.is_quick))
        if tickets:
            return ClaimTask(Batch.new(outbox), tickets, is_quick=True)
        waiting = self._alone or self._claims
        return waiting.popleft() if waiting else None

    def _enqueue(self, task: Task) -> None:
        if task.is_quick:
            self._alone.append(task)
        else:
            self._slow.add(task)

    def _timeout(self, task: Task) -> float:
        if _give_up_of(task):
            return 600  # only the record is left to write
        seconds = self._time_limit(task).value
        return min(QUICK_SECONDS, seconds) if task.is_quick else seconds

    def _time_limit(self, task: Task) -> Limit:
        return self._config.context.handler_for(task.names[0]).time_limit


def _unclaimed(task: ClaimTask | RunTask, claimed: list[str]) -> list[ReadyFile]:
    tickets = task.tickets if isinstance(task, ClaimTask) else []
    return [ticket for ticket in tickets if ticket.name not in claimed]


def _give_up_of(task: Task) -> str | None:
    return task.give_up if isinstance(task, RunTask) else None
