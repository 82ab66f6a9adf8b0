"""Reads what a daemon is doing from its folders, and changes nothing."""

import os
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pipeline.daemon.causes import disk_trouble
from pipeline.messages.text import Text
from pipeline.spool.batch import WORK, Batch
from pipeline.spool.history import records_in
from pipeline.spool.inbox import is_drop, list_inbox, sender_of
from pipeline.spool.journal import recent_events
from pipeline.spool.locks import state_of
from pipeline.spool.record import STATUSES, actual_name, recorded_name, tally

_STUCK_AFTER = 30  # seconds without a turn of the loop, which comes every second
_FAULTS, _LATEST_FAULTS = ("warning", "error"), 10


class Health(NamedTuple):
    """Whether the daemon works, and if not, why."""

    state: Literal["working", "down", "paused", "stuck"]
    cause: str | None = None


class PendingJob(NamedTuple):
    """A dropped file that has no record yet."""

    name: str
    age: float  # seconds since it was dropped
    is_in_progress: bool = False
    progress: float | None = None  # from 0 to 1, once a long job has told it


@dataclass
class DaemonStatus:
    """What one outbox's daemon is doing.

    The inbox that is read is the `chosen_inbox`, or else the running daemon's, or else the default.
    """

    outbox: str
    chosen_inbox: str | None
    default_inbox: str

    def __post_init__(self) -> None:
        self.is_running, self.daemon = state_of(self.outbox)
        own_inbox = actual_name(self.daemon.inbox or "") if self.is_running else None
        self.inbox = self.chosen_inbox or own_inbox or self.default_inbox

    @cached_property
    def health(self) -> Health:
        if not os.path.isdir(f"{self.outbox}/{WORK}"):
            return Health(
                "down", Text("no daemon has used the outbox {outbox}", outbox=self.outbox)
            )
        if not self.is_running:
            return Health("down", Text("no daemon runs on the outbox {outbox}", outbox=self.outbox))
        if trouble := self.daemon.trouble:
            return Health("paused", trouble)
        if trouble := disk_trouble(self.outbox):  # the daemon may be unable to write that down
            return Health("paused", Text("the outbox cannot be written: {cause}", cause=trouble))
        silence = time.time() - (self.daemon.beat_at or time.time())
        if silence > _STUCK_AFTER:
            cause = Text("its loop has not turned for {seconds} s", seconds=round(silence))
            return Health("stuck", cause)
        return Health("working")

    @cached_property
    def jobs(self) -> list[PendingJob]:
        """The files that wait or are in progress, the oldest first."""
        return sorted([*self._in_inbox(), *self._claimed()], key=lambda each: -each.age)

    def as_json(self) -> dict[str, Any]:
        """Return what `status --json` prints."""
        counts: Counter[str] = Counter()
        for _, record in records_in(self.outbox, is_outbox=True):
            counts += tally(record.summary())
        events = recent_events(self.outbox)
        faults = (  # an archive's faults are those of its members
            each for each in events if each.get("level") in _FAULTS and "counts" not in each
        )
        queue, daemon = list(self._queue()), self.daemon
        return {
            "format": 1,
            "running": self.is_running,
            "health": self.health.state,
            "cause": self.health.cause,
            "pid": daemon.pid if self.is_running else None,
            "since": daemon.since if self.is_running else None,
            "version": daemon.version if self.is_running else None,
            "inbox": self.inbox,
            "outbox": self.outbox,
            "outbox_trouble": disk_trouble(self.outbox),
            "waiting": sum(each["waiting"] for each in queue),
            "in_progress": sum(each["in_progress"] for each in queue),
            "queue": queue,
            "jobs": [
                {"input": recorded_name(each.name), "age": each.age, "progress": each.progress}
                for each in self.jobs
                if each.is_in_progress
            ],
            "done": counts["solved"] + counts["graded"],
            **{status: counts[status] for status in STATUSES},
            "latest_faults": list(deque(faults, maxlen=_LATEST_FAULTS)),
        }

    def _in_inbox(self) -> Iterator[PendingJob]:
        for name in list_inbox(self.inbox).files:
            with suppress(OSError):  # it was claimed meanwhile
                if is_drop(self.inbox, name):
                    yield PendingJob(name, _age(os.lstat(f"{self.inbox}/{name}").st_ctime))

    def _claimed(self) -> Iterator[PendingJob]:
        for batch in Batch.all_in(self.outbox):
            with suppress(OSError):  # it was committed meanwhile
                age = _age(batch.received() or os.stat(batch.inputs_folder).st_mtime)
                is_in_progress = not batch.awaits_turn
                progress = batch.progress()
                yield from (
                    PendingJob(name, age, is_in_progress, progress) for name in batch.names()
                )

    def _queue(self) -> Iterator[dict[str, Any]]:
        """Yield each sender's counts of files, the largest first. Loose files have no sender."""
        everything = Counter(sender_of(each.name) for each in self.jobs)
        running = Counter(sender_of(each.name) for each in self.jobs if each.is_in_progress)
        for sender, count in everything.most_common():
            yield {
                "sender": recorded_name(sender),
                "waiting": count - running[sender],
                "in_progress": running[sender],
            }


def _age(since: float) -> float:
    return round(max(0, time.time() - since), 1)
