"""The daemon's log: readable on a terminal, and JSON in the outbox and everywhere else."""

import json
import os
import sys
import time
from contextlib import suppress
from typing import Any

import structlog
from structlog.typing import EventDict, FilteringBoundLogger

from pipeline.messages.display import printable
from pipeline.spool.journal import JOB_EVENT, Journal

_SYSLOG_PRIORITIES = {"error": 3, "warning": 4, "info": 6}


def make_logger(journal: Journal, is_brief: bool) -> FilteringBoundLogger:
    """Return the daemon's logger, which writes to the journal and to stderr.

    With `is_brief`, a terminal is shown only warnings and errors.
    """
    is_terminal, is_journald = os.isatty(2), _goes_to_journald()
    readable = structlog.dev.ConsoleRenderer(
        colors=is_terminal and not os.environ.get("NO_COLOR"), pad_event_to=8, sort_keys=False
    )

    def write(logger: Any, level: str, event: EventDict) -> str:
        line = json.dumps(event)
        try:
            journal.append(line)
        except OSError:
            if event["event"] == JOB_EVENT:  # it is part of the commit, which will be retried
                raise
        if is_journald:
            line = f"<{_SYSLOG_PRIORITIES[level]}>{line}"
        elif is_terminal:
            if is_brief and level == "info":
                raise structlog.DropEvent
            line = readable(logger, level, _for_people(event))
        with suppress(OSError):  # a closed console must not stop the grading
            sys.stderr.write(line + "\n")
        raise structlog.DropEvent

    stamp = structlog.processors.TimeStamper(fmt="iso", utc=True)
    processors: list[Any] = [structlog.processors.add_log_level, stamp, write]
    logger: FilteringBoundLogger = structlog.wrap_logger(
        structlog.ReturnLogger(), processors
    ).bind()
    return logger


def _for_people(event: EventDict) -> EventDict:
    shown = {k: printable(v) if isinstance(v, str) else v for k, v in event.items() if k != "id"}
    shown["timestamp"] = time.strftime("%H:%M:%S")
    if shown["event"] == JOB_EVENT:
        shown["event"] = shown.pop("status")
    return shown


def _goes_to_journald() -> bool:
    stream = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
