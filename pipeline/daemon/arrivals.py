"""Tracks the inbox's files from one scan to the next, and hands out those that are ready."""

import os
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from math import inf

from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.readiness import Arrival, Wait
from pipeline.jobs.handler import Scheduling
from pipeline.jobs.tasks import ReadyFile, WhyLeft
from pipeline.reading.roles import pair_id_of
from pipeline.spool.inbox import Listing, Signature, Unusable, open_dropped

_RETRY_SECONDS = 0.5  # when no descriptor was to be had


class Arrivals:
    """The files of the inbox that the daemon knows of. `report_stuck` is given a name and a reason.

    Each is in one state: queued for a look, held until the next scan, or handed out to a worker.
    """

    def __init__(self, config: DaemonConfig, report_stuck: Callable[[str, str], None]) -> None:
        self._config = config
        self._report_stuck = report_stuck
        self._known: dict[str, Arrival] = {}
        self._queue: deque[str] = deque()
        self._held: set[str] = set()
        self._handed_out: set[str] = set()
        self._dropped_again: set[str] = set()  # while an earlier file of the name is handed out
        self._pending_inputs: Counter[str] = Counter()  # by pair id: in the inbox, or in progress
        self._finished_inputs: set[str] = set()  # their pair ids, since the latest scan
        self._listing = Listing()
        self.stuck: dict[str, str] = {}  # why each file or folder cannot be taken, by its name
        self.next_scan_at = inf  # when a held file may have become ready

    def __len__(self) -> int:
        """Return how many files wait or are handed out, less those that are ignored."""
        return len(self._known) - len(self._held) + len(self.not_ready())

    @property
    def queued(self) -> int:
        """The number of files that are queued for a look."""
        return len(self._queue)

    @property
    def held(self) -> int:
        """The number of files that will be looked at again after the next scan."""
        return len(self._held)

    def not_ready(self) -> set[str]:
        """Return the names of the held files, less those that are ignored."""
        return {name for name in self._held if not self._known[name].is_ignored}

    def update(self, listing: Listing) -> None:
        """Take in a new listing of the inbox, and queue the new and held files for a look."""
        for folder in self._listing.unreadable.keys() - listing.unreadable.keys():
            del self.stuck[folder]
        self._listing, self.next_scan_at = listing, inf
        for folder, reason in listing.unreadable.items():
            self._note_stuck(folder, reason)
        for name in listing.files:
            if name in self._handed_out:
                self._dropped_again.add(name)
            elif name not in self._known:
                self._add(name)
                self._queue.append(name)
            if self._known[name].scheduling is Scheduling.IN_TURN:
                # Its time of arrival counts for a deadline, and the next look may be far off.
                with suppress(OSError):
                    status = os.lstat(f"{self._config.context.inbox}/{name}")
                    self._known[name].note_signature(Signature.of(status))
        for name in self._held:
            arrival = self._known[name]
            if arrival.why_left is WhyLeft.NO_INPUT and arrival.pair_id in self._finished_inputs:
                arrival.why_left = WhyLeft.UNTRIED
        self._queue.extend(self._held)
        self._held, self._finished_inputs = set(), set()

    def next_ready(self) -> ReadyFile | None:
        """Hand out the next file that is ready, and hold those before it that are not."""
        while self._queue:
            name = self._queue.popleft()
            match self._look_at(name):
                case ReadyFile() as file:
                    self._handed_out.add(name)
                    return file
                case Wait(until):
                    self._held.add(name)
                    self.next_scan_at = min(self.next_scan_at, until)
                case None:
                    self._forget(name)
        return None

    def in_progress(self, name: str) -> None:
        """Record that a file is claimed. After a restart, it is one that was never listed."""
        if name not in self._known:
            self._add(name)
        self._handed_out.add(name)

    def give_back(self, name: str, why: WhyLeft | Unusable) -> None:
        """Queue a file again, since its worker left it in the inbox."""
        self._handed_out.discard(name)
        self._dropped_again.discard(name)
        arrival = self._known[name]
        if isinstance(why, Unusable):
            arrival.note_unmovable()
            self._note_stuck(name, str(why))
        elif why is WhyLeft.SLOW:
            arrival.is_slow = True
        elif why is not WhyLeft.UNTRIED:
            arrival.why_left = why
        self._queue.appendleft(name)

    def retry_alone(self, name: str) -> None:
        """Queue a file to be run alone, since it was in a batch that was lost."""
        self._known[name].goes_alone = True
        self.give_back(name, WhyLeft.UNTRIED)

    def retry_slowly(self, name: str) -> None:
        """Make a file settle and go to the slow lane, since reading it cost a worker."""
        self._known[name].is_slow = True
        self.give_back(name, WhyLeft.INCOMPLETE)

    def finished(self, name: str) -> None:
        """Forget a file that was handed out, if it was, so that its name can be dropped again."""
        if name not in self._handed_out:
            return
        self._handed_out.remove(name)
        arrival = self._forget(name)
        if arrival.scheduling is Scheduling.AT_ONCE and self._held:
            self._finished_inputs.add(arrival.pair_id)
            self.next_scan_at = 0  # an answer may have been waiting for it
        if name in self._dropped_again:
            self._dropped_again.remove(name)
            self.next_scan_at = 0

    def _look_at(self, name: str) -> ReadyFile | Wait | None:
        """Return whether a file is ready or must wait, or None if it is gone."""
        arrival = self._known[name]
        is_input_pending = arrival.pair_id in self._pending_inputs
        try:
            with open_dropped(self._config.context.inbox, name) as file:
                if file is None:
                    return None
                return arrival.look(file, self._config, self._listing.downloads, is_input_pending)
        except Unusable as fault:
            self._note_stuck(name, str(fault))
            return Wait()
        except OSError:
            return Wait(time.monotonic() + _RETRY_SECONDS)

    def _add(self, name: str) -> None:
        scheduling, pair_id = self._config.context.scheduling_of(name), pair_id_of(name)
        self._known[name] = Arrival(scheduling, pair_id, listed_at=time.monotonic())
        if scheduling is Scheduling.AT_ONCE:
            self._pending_inputs[pair_id] += 1

    def _forget(self, name: str) -> Arrival:
        arrival = self._known.pop(name)
        self.stuck.pop(name, None)
        if arrival.scheduling is Scheduling.AT_ONCE:
            self._pending_inputs[arrival.pair_id] -= 1
            if not self._pending_inputs[arrival.pair_id]:
                del self._pending_inputs[arrival.pair_id]
        return arrival

    def _note_stuck(self, name: str, reason: str) -> None:
        if self.stuck.get(name) != reason:
            self.stuck[name] = reason
            self._report_stuck(name, reason)
