"""Holds the inbox and the outbox for one daemon, and follows them when they are replaced."""

import os
import socket
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime

from structlog.typing import FilteringBoundLogger

from pipeline.daemon.publishing import Publisher
from pipeline.errors import PipelineError
from pipeline.messages.display import printable, shortened
from pipeline.messages.foreign import cause_of
from pipeline.messages.text import Text
from pipeline.spool.batch import WORK, Batch
from pipeline.spool.commit import read_plan
from pipeline.spool.locks import Lock, lock_inbox, lock_outbox
from pipeline.spool.moving import move_claimed_files
from pipeline.spool.record import recorded_name
from pipeline.spool.state import DaemonState
from pipeline.version import __version__

_HEARTBEAT_SECONDS = 2
_LONGEST_TROUBLE = 500  # characters


class Folders:
    """The daemon's locks on its two folders, and its state, which the outbox's lock file holds."""

    def __init__(self, inbox: str, outbox: str, log: FilteringBoundLogger) -> None:
        self._inbox, self._outbox = inbox, outbox
        self._log = log
        self._inbox_lock: Lock | None = None
        self._outbox_lock: Lock | None = None
        self._former_outbox: Lock | None = None  # it may still hold jobs
        self._earlier_totals: Counter[str] | None = None
        self._state = DaemonState(
            pid=os.getpid(),
            host=socket.gethostname(),
            inbox=recorded_name(inbox),
            since=datetime.now(UTC).isoformat(timespec="seconds"),
            version=__version__,
        )

    @property
    def is_outbox_replaced(self) -> bool:
        return self._outbox_lock is not None and not self._outbox_lock.is_current()

    @property
    def is_inbox_replaced(self) -> bool:
        return self._inbox_lock is not None and not self._inbox_lock.is_current()

    def abandon_outbox(self) -> None:
        """Stop using an outbox that was replaced. Call this only once no worker is left."""
        if self._former_outbox is None:
            self._former_outbox = self._outbox_lock
        elif self._outbox_lock:  # it never came into use
            self._outbox_lock.release()
        self._outbox_lock = None

    def lock_inbox(self) -> bool:
        """Lock the inbox, and return whether it is one that was not locked before."""
        former = self._inbox_lock
        if former and former.is_current():
            return False
        self._inbox_lock = lock_inbox(self._inbox, former)
        if former:
            former.release()
        return True

    def lock_outbox(self) -> None:
        """Lock the outbox, and take over the jobs in progress of the one that it replaced."""
        if self._former_outbox and self._former_outbox.is_current():  # it has come back
            self._outbox_lock, self._former_outbox = self._former_outbox, None
        if self._outbox_lock is None:
            self._outbox_lock = lock_outbox(self._outbox)
            if self._earlier_totals is None:
                self._earlier_totals = Counter(self._outbox_lock.read_state().totals)
                self._state.totals = dict(self._earlier_totals)
            self._write_state()
        if self._former_outbox:
            self._take_over(self._former_outbox)
            self._former_outbox.release()
            self._former_outbox = None

    def restart_needed(self) -> PipelineError:
        """Return the error that ends a service whose writable mounts went with an old folder."""
        try:
            self.lock_outbox()
        except OSError as fault:
            old = _outbox_of(self._former_outbox) if self._former_outbox else None
            if old and Batch.all_in(old):
                self._log.error(
                    "jobs left behind",
                    reason=printable(f"they cannot be moved out of {old}: {cause_of(fault)}"),
                    hint="`pipeline run --outbox` on that folder, with an empty --inbox, does them",
                )
        return PipelineError(Text("the inbox or the outbox was replaced: exiting, to be restarted"))

    def heartbeat(self, trouble: str | None, done: Counter[str]) -> None:
        """Tell `status` that the daemon is alive, why it is paused, and what it has done."""
        if self._earlier_totals is None:
            return
        state, totals = self._state, dict(self._earlier_totals + done)
        trouble = trouble and shortened(str(trouble), _LONGEST_TROUBLE)
        is_due = not 0 <= time.time() - (state.beat_at or 0) < _HEARTBEAT_SECONDS
        if is_due or trouble != state.trouble or totals != state.totals:
            state.trouble, state.totals = trouble, totals
            self._write_state()

    def _write_state(self) -> None:
        self._state.beat_at = time.time()
        if self._outbox_lock:
            with suppress(OSError):  # `status` then asks the filesystem
                self._outbox_lock.write_state(self._state)

    def _take_over(self, former: Lock) -> None:
        """Finish the commits that a renamed outbox had begun, and move its other jobs here."""
        old = _outbox_of(former)
        if old is None:
            reason = "the outbox, or its .work, is gone; a job that was deleted with it is lost"
            self._log.error("outbox deleted", reason=reason)
            return
        publisher = Publisher(self._log, [old, self._outbox])
        for batch in Batch.all_in(old):
            if plan := read_plan(batch):
                publisher.add(batch, plan, is_recovered=True)
        list(publisher.publish())
        count = move_claimed_files(old, self._outbox)
        reason = f"it is now {old}; {count} jobs in progress were brought to a new outbox"
        self._log.warning("outbox moved", reason=printable(reason))


def _outbox_of(lock: Lock) -> str | None:
    """Return where the outbox that holds this lock is now, or None if it was deleted."""
    path = lock.location()
    suffix = f"/{WORK}/lock"
    return path.removesuffix(suffix) if path and path.endswith(suffix) else None
