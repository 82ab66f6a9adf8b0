"""Decides whether one file of the inbox is ready for a worker, or how long it must wait.

A file is ready once it has settled: it has not changed for a while, and no one has it open for
writing. One that can show that it is whole is offered before that, once, for its handler to judge.
"""

import os
import re
import time
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.daemon.config import DaemonConfig
from pipeline.jobs.context import JobContext
from pipeline.jobs.handler import Scheduling
from pipeline.jobs.tasks import ReadyFile, WhyLeft
from pipeline.spool.access import check_access
from pipeline.spool.inbox import DroppedFile, Signature, sender_of
from pipeline.spool.writers import Writer, writer_of

_SMALL_FILE = 256 << 10
_QUICK_TO_CLAIM = 16 << 20  # bytes of a file that is claimed before its turn
_RETRY_UNMOVABLE = 60  # seconds, since a remount changes nothing that we can see


class Wait(NamedTuple):
    """A file is not ready. With no time, only a change in the inbox can make it so."""

    until: float = inf  # on the monotonic clock


class _Permissions(NamedTuple):
    """What decides whether a file can be moved: the file itself, and its folder's access."""

    file: Signature
    folder_mode: int
    folder_owner: int
    folder_group: int


@dataclass(slots=True)
class Arrival:
    """What is known about one file of the inbox."""

    scheduling: Scheduling
    pair_id: str  # the same for an input and its answer file
    listed_at: float  # when a scan first found it, on the monotonic clock
    latest: Signature | None = None  # at the latest scan or look
    received: float = 0  # the wall-clock time at which `latest` was first seen
    examined: Signature | None = None  # at the latest look
    quiet_since: float = 0  # on the monotonic clock
    why_left: WhyLeft = WhyLeft.UNTRIED  # what a worker found, for the `examined` signature
    is_slow: bool = False
    goes_alone: bool = False
    is_ignored: bool = False
    permissions: _Permissions | None = None  # at the latest look
    unmovable_with: _Permissions | None = None
    unmovable_until: float = 0  # on the monotonic clock

    def note_signature(self, signature: Signature) -> None:
        if signature != self.latest:
            self.latest, self.received = signature, time.time()

    def note_unmovable(self) -> None:
        """Offer the file no more until its permissions change, or a minute has passed."""
        self.unmovable_with = self.permissions
        self.unmovable_until = time.monotonic() + _RETRY_UNMOVABLE

    def look(
        self, file: DroppedFile, config: DaemonConfig, downloads: list[str], is_input_pending: bool
    ) -> ReadyFile | Wait:
        """Return the file if it is ready. Raise `Unusable` if it may not be taken.

        `is_input_pending` says that an input of its pair is in the inbox, or in progress.
        """
        now, signature, context = time.monotonic(), Signature.of(file.status), config.context
        self.note_signature(signature)
        self.is_ignored = _is_ignored(file, context)
        if self.is_ignored:
            return Wait()
        writer = writer_of(file.descriptor)
        if signature != self.examined:
            # Another machine's clock may have stamped a file that gives no lease.
            age = time.time() - file.status.st_ctime if writer is Writer.NONE else 0
            self.examined, self.why_left = signature, WhyLeft.UNTRIED
            self.quiet_since = now - max(0, age)
        folder = os.fstat(file.folder)
        self.permissions = _Permissions(signature, folder.st_mode, folder.st_uid, folder.st_gid)
        if self.permissions == self.unmovable_with and now < self.unmovable_until:
            return Wait()
        if not signature.size and _is_placeholder(file.name, downloads):
            return Wait()
        check_access(file)

        settles_at = self.quiet_since + context.settle
        if now < settles_at:
            if writer is Writer.NONE and self._may_be_complete(file, context):
                return self._ready(file.name, signature, is_settled=False)
            return Wait(settles_at)
        is_answer = self.scheduling is Scheduling.AFTER_INPUT
        if writer is Writer.OPEN or (is_answer and is_input_pending):
            return Wait()
        gives_up_at = self.listed_at + config.answer_wait
        awaits_input = is_answer and now < gives_up_at
        if awaits_input and self.why_left is WhyLeft.NO_INPUT:
            return Wait(gives_up_at)
        return self._ready(file.name, signature, is_settled=True, awaits_input=awaits_input)

    def _may_be_complete(self, file: DroppedFile, context: JobContext) -> bool:
        """Return whether its handler should be asked about a file that has not settled."""
        if not file.status.st_size or self.why_left is not WhyLeft.UNTRIED:
            return False
        shows_its_end = self.scheduling is Scheduling.AT_ONCE or is_archive(file.name)
        return shows_its_end or _is_saved_in_place(file.name, context)

    def _ready(
        self, name: str, signature: Signature, is_settled: bool, awaits_input: bool = False
    ) -> ReadyFile:
        if self.scheduling is Scheduling.IN_TURN:  # its first task only claims it
            is_quick = signature.size <= _QUICK_TO_CLAIM
        else:
            is_quick = is_small(self.scheduling, signature.size)
        return ReadyFile(
            name=name,
            scheduling=self.scheduling,
            signature=signature,
            received=self.received,
            is_settled=is_settled,
            awaits_input=awaits_input,
            is_quick=is_quick and not self.is_slow,
            goes_alone=self.goes_alone,
        )


def is_small(scheduling: Scheduling, size: int) -> bool:
    """Return whether a job is quick enough to share a batch with others."""
    return scheduling is not Scheduling.IN_TURN and size <= _SMALL_FILE


def _is_ignored(file: DroppedFile, context: JobContext) -> bool:
    """Return whether a file is an executable, or one that its owner's editor has only created."""
    return file.is_executable() if file.status.st_size else _is_saved_in_place(file.name, context)


def _is_saved_in_place(name: str, context: JobContext) -> bool:
    """Return whether someone may be editing this file in their own folder of the inbox."""
    return context.has_private_folders and bool(sender_of(name)) and context.waits_for_turn(name)


def _is_placeholder(name: str, downloads: list[str]) -> bool:
    """Return whether a browser is still downloading to this name.

    It keeps the final name empty, beside NAME.part or STEM.xyz.EXT.part.
    """
    stem, extension = map(re.escape, os.path.splitext(name))
    download = re.compile(rf"{stem}(\.[\w-]+)?{extension}\.\w+")
    return any(map(download.fullmatch, downloads))
