"""The daemon's log: JSON in the outbox, and on stderr too unless a person is watching."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import structlog
from structlog.typing import EventDict, FilteringBoundLogger

from pipeline.spool.journal import JOB_EVENT, Journal

_SYSLOG_PRIORITIES = {"error": 3, "warning": 4, "info": 6}


def make_logger(journal: Journal, show: Callable[[EventDict], None] | None) -> FilteringBoundLogger:
    """Return the daemon's logger, which writes to the journal, and to `show` or else stderr."""
    is_journald = _goes_to_journald()

    def write(logger: Any, level: str, event: EventDict) -> str:
        line = json.dumps(event)
        try:
            journal.append(line)
        except OSError:
            if event["event"] == JOB_EVENT:  # it is part of the commit, which will be retried
                raise
        priority = f"<{_SYSLOG_PRIORITIES[level]}>" if is_journald else ""
        with suppress(OSError):  # a closed console must not stop the grading
            if show:
                show(event)
            else:
                sys.stderr.write(f"{priority}{line}\n")
        raise structlog.DropEvent

    stamp = structlog.processors.TimeStamper(fmt="iso", utc=True)
    processors: list[Any] = [structlog.processors.add_log_level, stamp, write]
    logger: FilteringBoundLogger = structlog.wrap_logger(
        structlog.ReturnLogger(), processors
    ).bind()
    return logger


def _goes_to_journald() -> bool:
    stream = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
