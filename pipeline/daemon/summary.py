"""What the daemon has done, and what it is doing."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pipeline.spool.record import tally


@dataclass
class RunSummary:
    """What the daemon did, from its start until it stopped."""

    statuses: Counter[str] = field(default_factory=Counter)
    not_accepted: int = 0
    stuck: dict[str, str] = field(default_factory=dict)  # left in the inbox, and why
    unfinished: set[str] = field(default_factory=set)  # left because someone is still writing
    trouble: str | None = None  # why some results could not be written
    was_interrupted: bool = False

    def add(self, summary: dict[str, Any]) -> None:
        """Count a job, given its record's summary."""
        self.statuses += tally(summary)
        if summary.get("verdict", "AC") not in ("AC", "JE"):
            self.not_accepted += 1


class Activity(NamedTuple):
    """What the daemon is doing, for a person who watches it."""

    done: int
    waiting: int  # or in progress
    long_jobs: dict[str, float | None]  # how far each is, if that is known
