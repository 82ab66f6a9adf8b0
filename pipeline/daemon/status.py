"""Reads what a daemon is doing from its folders, and changes nothing."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from pipeline.jobs.context import sender_of
from pipeline.messages.text import Text
from pipeline.spool.batch import Batch
from pipeline.spool.history import current_records
from pipeline.spool.inbox import is_drop, list_inbox
from pipeline.spool.journal import Journal
from pipeline.spool.locks import running_daemon
from pipeline.spool.record import recorded_name

_LATEST_FAULTS = 10


def status_of(inbox: str | None, outbox: str, default_inbox: str) -> dict[str, Any]:
    """Return the state that `status --json` prints.

    With no `inbox`, the running daemon's is used, or else `default_inbox`.
    """
    daemon = running_daemon(outbox)
    inbox = inbox or (daemon or {}).get("inbox") or default_inbox
    counts = Counter(record.status for record in current_records(outbox))
    faults = deque(
        (event for event in Journal(outbox).recent() if event.get("level") in ("warning", "error")),
        maxlen=_LATEST_FAULTS,
    )
    queue = list(_queue(inbox, outbox))
    return {
        "format": 1,
        "running": daemon is not None,
        "pid": daemon.get("pid") if daemon else None,
        "since": daemon.get("since") if daemon else None,
        "inbox": inbox,
        "outbox": outbox,
        "outbox_trouble": outbox_trouble(outbox),
        "waiting": sum(each["waiting"] for each in queue),
        "in_progress": sum(each["in_progress"] for each in queue),
        "queue": queue,
        "done": counts["solved"] + counts["graded"],
        **{status: counts[status] for status in ("solved", "graded", "rejected", "failed")},
        "latest_faults": list(faults),
    }


def outbox_trouble(outbox: str) -> str | None:
    """Return why the outbox's filesystem cannot be written, or None if it can.

    The filesystem itself is asked, since a daemon cannot log that its outbox is full.
    """
    if not os.path.isdir(outbox):
        return None
    disk = os.statvfs(outbox)
    if disk.f_flag & os.ST_RDONLY:
        return Text("its filesystem is read-only")
    is_full = disk.f_bavail * disk.f_frsize < 1 << 16 or (disk.f_files and not disk.f_favail)
    return Text("its filesystem is full") if disk.f_blocks and is_full else None


def _queue(inbox: str, outbox: str) -> Iterator[dict[str, Any]]:
    """Yield each sender's counts of files, the largest first. Loose files have an empty sender."""
    waiting = Counter(sender_of(name) for name in list_inbox(inbox).files if is_drop(inbox, name))
    running: Counter[str] = Counter()
    for batch in Batch.all_in(outbox):
        (waiting if batch.awaits_turn else running).update(map(sender_of, batch.names()))
    for sender, _ in (waiting + running).most_common():
        yield {
            "sender": recorded_name(sender),
            "waiting": waiting[sender],
            "in_progress": running[sender],
        }
