"""What a daemon is doing, read from its folders. It changes nothing."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from pipeline.messages.text import Text
from pipeline.spool.batch import ARCHIVE, WORK, Batch
from pipeline.spool.inbox import list_inbox
from pipeline.spool.journal import Journal
from pipeline.spool.locks import running_daemon
from pipeline.spool.record import Record, read_record

_LATEST_FAULTS = 10


def status_of(inbox: str | None, outbox: str, default_inbox: str) -> dict[str, Any]:
    """With no `inbox`, the running daemon's is used."""
    daemon = running_daemon(outbox)
    inbox = inbox or (daemon or {}).get("inbox") or default_inbox
    counts = Counter(record.status for record in _records(outbox))
    faults = deque(
        (event for event in Journal(outbox).recent() if event.get("level") in ("warning", "error")),
        maxlen=_LATEST_FAULTS,
    )
    return {
        "format": 1,
        "running": daemon is not None,
        "pid": daemon and daemon.get("pid"),
        "since": daemon and daemon.get("since"),
        "inbox": inbox,
        "outbox": outbox,
        "outbox_trouble": outbox_trouble(outbox),
        "waiting": len(list_inbox(inbox).files),
        "in_progress": sum(len(batch.names()) for batch in Batch.all_in(outbox)),
        "done": counts["solved"] + counts["graded"],
        **{status: counts[status] for status in ("solved", "graded", "rejected", "failed")},
        "latest_faults": list(faults),
    }


def outbox_trouble(outbox: str) -> str | None:
    """Asked of the filesystem, since a daemon cannot log that its outbox is full."""
    if not os.path.isdir(outbox):
        return None
    disk = os.statvfs(outbox)
    if disk.f_flag & os.ST_RDONLY:
        return Text("its filesystem is read-only")
    is_full = disk.f_bavail * disk.f_frsize < 1 << 16 or (disk.f_files and not disk.f_favail)
    return Text("its filesystem is full") if disk.f_blocks and is_full else None


def _records(outbox: str) -> Iterator[Record]:
    for parent, folders, files in os.walk(outbox):
        if parent == outbox:
            folders[:] = [each for each in folders if each not in (ARCHIVE, WORK)]
        paths = (f"{parent}/{name}" for name in files if name.endswith(".json"))
        yield from filter(None, map(read_record, paths))
