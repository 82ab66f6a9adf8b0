"""Decides which files of the inbox are ready for a worker, and when to look at the others again."""

import os
import re
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.daemon.config import DaemonConfig
from pipeline.jobs.context import JobContext, is_small
from pipeline.jobs.handler import Scheduling
from pipeline.jobs.tasks import ReadyFile, WhyLeft
from pipeline.reading.roles import mark
from pipeline.spool.access import check_access
from pipeline.spool.inbox import DroppedFile, Listing, Signature, Unusable, open_dropped, sender_of
from pipeline.spool.writers import Writer, writer_of

_QUICK_TO_CLAIM = 16 << 20  # bytes of a file that is claimed before its turn
_RETRY_UNMOVABLE = 60  # seconds, since a remount changes nothing that we can see
_RETRY_REFUSED = 0.5  # seconds, when no descriptor was to be had


class _Refusal(NamedTuple):
    """How things stood when a file could not be moved, and when to try again regardless."""

    permissions: object
    retry_at: float


@dataclass(slots=True)
class _Arrival:
    """What is known about one file of the inbox."""

    scheduling: Scheduling
    pair_id: str  # the same for an input and its answer file
    seen_at: float
    signature: Signature | None = None
    quiet_since: float = 0
    glimpse: Signature | None = None  # its signature at the latest scan or look
    glimpsed_at: float = 0  # the wall-clock time at which that was first seen
    left: WhyLeft = WhyLeft.UNTRIED  # what a worker found, for this signature
    is_large: bool = False
    goes_alone: bool = False
    refusal: _Refusal | None = None
    permissions: object = None
    is_ignored: bool = False  # for this signature

    def saw(self, signature: Signature) -> None:
        if signature != self.glimpse:
            self.glimpse, self.glimpsed_at = signature, time.time()


def _is_no_drop(file: DroppedFile, context: JobContext) -> bool:
    """Return whether a file is an executable, or one that its owner's editor has only created."""
    return file.is_executable() if file.status.st_size else _is_saved_in_place(file.name, context)


def _is_saved_in_place(name: str, context: JobContext) -> bool:
    """Return whether someone may be editing this file in their own folder of the inbox."""
    is_private = context.has_private_folders and bool(sender_of(name))
    return is_private and context.scheduling_of(name) is Scheduling.IN_TURN


class Arrivals:
    """The files of the inbox that the daemon knows of.

    Each is in one state: queued for a look, held until the next scan, or handed out to a worker.
    """

    def __init__(self, config: DaemonConfig, report: Callable[[str, str], None]) -> None:
        self._config = config
        self._report = report
        self._known: dict[str, _Arrival] = {}
        self._queue: deque[str] = deque()
        self._held: set[str] = set()
        self._out: set[str] = set()
        self._dropped_again: set[str] = set()
        self._inputs: Counter[str] = Counter()  # by pair id: in the inbox, or in progress
        self._solved_ids: set[str] = set()
        self._downloads: list[str] = []
        self._unreadable: dict[str, str] = {}
        self.stuck: dict[str, str] = {}  # name: why
        self.due = inf  # when a held file may have become ready

    def __len__(self) -> int:
        return len(self._known) - len(self._held) + len(self.held)

    @property
    def queued(self) -> int:
        return len(self._queue)

    @property
    def held(self) -> set[str]:
        return {name for name in self._held if not self._known[name].is_ignored}

    @property
    def looks(self) -> int:
        """The number of files that the next scan will look at again."""
        return len(self._held)

    def scanned(self, listing: Listing) -> None:
        """Take in a new listing of the inbox, and queue the new and held files for a look."""
        self._downloads, self.due = listing.downloads, inf
        for folder in self._unreadable.keys() - listing.unreadable.keys():
            del self.stuck[folder]
        self._unreadable = listing.unreadable
        for folder, reason in listing.unreadable.items():
            self._set_aside(folder, reason)
        for name in listing.files:
            if name in self._out:
                self._dropped_again.add(name)
            elif name not in self._known:
                self._add(name)
                self._queue.append(name)
            if self._known[name].scheduling is Scheduling.IN_TURN:
                # Its time of arrival counts for a deadline, and the next look may be far off.
                with suppress(OSError):
                    status = os.lstat(f"{self._config.context.inbox}/{name}")
                    self._known[name].saw(Signature.of(status))
        for name in self._held:
            arrival = self._known[name]
            if arrival.left is WhyLeft.NO_INPUT and arrival.pair_id in self._solved_ids:
                arrival.left = WhyLeft.UNTRIED
        self._queue.extend(self._held)
        self._held, self._solved_ids = set(), set()

    def next_ready(self) -> ReadyFile | None:
        """Return a ticket for the next file that is ready, holding back those that are not."""
        while self._queue:
            name = self._queue.popleft()
            arrival = self._known[name]
            try:
                with open_dropped(self._config.context.inbox, name) as file:
                    ticket = self._ticket(file, arrival) if file else None
                if file is None:
                    self._forget(name)
                    continue
            except Unusable as fault:
                self._set_aside(name, str(fault))
                ticket = None
            except OSError:  # the next scan tries it again
                ticket, self.due = None, time.monotonic() + _RETRY_REFUSED
            if ticket:
                self._out.add(name)
                return ticket
            self._held.add(name)
        return None

    def in_progress(self, name: str) -> None:
        """Record that a restart found this input already claimed."""
        if name not in self._known:
            self._add(name)
        self._out.add(name)

    def give_back(self, name: str, why: WhyLeft | Unusable) -> None:
        """Queue a file again, since its worker left it in the inbox."""
        self._out.discard(name)
        self._dropped_again.discard(name)
        arrival = self._known[name]
        if isinstance(why, Unusable):
            arrival.refusal = _Refusal(arrival.permissions, time.monotonic() + _RETRY_UNMOVABLE)
            self._set_aside(name, str(why))
        elif why is WhyLeft.SLOW:
            arrival.is_large = True
        elif why is not WhyLeft.UNTRIED:
            arrival.left = why
        self._queue.appendleft(name)

    def isolate(self, name: str) -> None:
        """Queue a file to be run alone, since it was in a batch that was lost."""
        self._known[name].goes_alone = True
        self.give_back(name, WhyLeft.UNTRIED)

    def distrust(self, name: str) -> None:
        """Make a file settle and go to the slow lane, since reading it cost a worker."""
        self._known[name].is_large = True
        self.give_back(name, WhyLeft.INCOMPLETE)

    def finished(self, name: str) -> None:
        arrival = self._forget(name)
        self._out.discard(name)
        if arrival.scheduling is Scheduling.AT_ONCE and self._held:
            self._solved_ids.add(arrival.pair_id)
            self.due = 0  # an answer may have been waiting for it
        if name in self._dropped_again:
            self._dropped_again.remove(name)
            self.due = 0

    def _ticket(self, file: DroppedFile, arrival: _Arrival) -> ReadyFile | None:
        """Return a ticket for a file if it is ready, or None if it must wait."""
        now, signature = time.monotonic(), Signature.of(file.status)
        arrival.saw(signature)
        arrival.is_ignored = _is_no_drop(file, self._config.context)
        if arrival.is_ignored:
            return None
        writer = writer_of(file.descriptor)
        if signature != arrival.signature:
            # Another machine's clock may have stamped a file that gives no lease.
            age = time.time() - file.status.st_ctime if writer is Writer.NONE else 0
            arrival.signature, arrival.left = signature, WhyLeft.UNTRIED
            arrival.quiet_since = now - max(0, age)
        folder = os.fstat(file.folder)
        arrival.permissions = signature, folder.st_mode, folder.st_uid, folder.st_gid
        refusal = arrival.refusal
        if refusal and refusal.permissions == arrival.permissions and now < refusal.retry_at:
            return None
        if not signature.size and self._is_placeholder(file.name):
            return None

        check_access(file)

        is_queued = arrival.scheduling is Scheduling.IN_TURN
        fits = (
            signature.size <= _QUICK_TO_CLAIM
            if is_queued
            else is_small(arrival.scheduling, signature.size)
        )
        is_quick = fits and not arrival.is_large
        ticket = partial(
            ReadyFile,
            file.name,
            arrival.scheduling,
            signature,
            arrival.glimpsed_at,
            is_quick=is_quick,
            goes_alone=arrival.goes_alone,
        )
        settles_at = arrival.quiet_since + self._config.context.settle
        if now < settles_at:
            is_live = _is_saved_in_place(file.name, self._config.context)
            shows_its_end = arrival.scheduling is Scheduling.AT_ONCE or is_archive(file.name)
            is_untried = (shows_its_end or is_live) and arrival.left is WhyLeft.UNTRIED
            if is_untried and writer is Writer.NONE and signature.size:
                return ticket(is_settled=False, awaits_input=False)
            self.due = min(self.due, settles_at)
            return None
        if writer is Writer.OPEN or (
            arrival.scheduling is Scheduling.AFTER_INPUT and self._inputs[arrival.pair_id]
        ):
            return None
        gives_up_at = arrival.seen_at + self._config.answer_wait
        awaits_input = arrival.scheduling is Scheduling.AFTER_INPUT and now < gives_up_at
        if awaits_input and arrival.left is WhyLeft.NO_INPUT:
            self.due = min(self.due, gives_up_at)
            return None
        return ticket(is_settled=True, awaits_input=awaits_input)

    def _is_placeholder(self, name: str) -> bool:
        """Return whether a browser is still downloading to this name.

        It keeps the final name empty, beside NAME.part or STEM.xyz.EXT.part.
        """
        stem, extension = map(re.escape, os.path.splitext(name))
        download = re.compile(rf"{stem}(\.[\w-]+)?{extension}\.\w+")
        return any(map(download.fullmatch, self._downloads))

    def _add(self, name: str) -> None:
        arrival = _Arrival(
            self._config.context.scheduling_of(name), mark(name).pair_id, time.monotonic()
        )
        self._known[name] = arrival
        if arrival.scheduling is Scheduling.AT_ONCE:
            self._inputs[arrival.pair_id] += 1

    def _forget(self, name: str) -> _Arrival:
        arrival = self._known.pop(name)
        self.stuck.pop(name, None)
        if arrival.scheduling is Scheduling.AT_ONCE:
            self._inputs[arrival.pair_id] -= 1
            if not self._inputs[arrival.pair_id]:
                del self._inputs[arrival.pair_id]
        return arrival

    def _set_aside(self, name: str, reason: str) -> None:
        if self.stuck.get(name) != reason:
            self.stuck[name] = reason
            self._report(name, reason)
