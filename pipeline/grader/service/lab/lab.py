"""A lab as the teacher describes it: where its drops are, and when they count."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.messages.text import Text
from pipeline.reading.times import parse_time


@dataclass(frozen=True)
class Lab:
    """A lab's folders, and the span of time in which drops count."""

    inbox: str
    outbox: str
    deadline: datetime | None = None
    since: datetime | None = None  # an earlier drop counts only as a part of a later program
    grace: timedelta = timedelta()
    extensions: Mapping[str, datetime] = field(default_factory=dict)  # by student

    @classmethod
    def asked_for(
        cls, is_dropped: bool, inbox: Path, outbox: Path, deadline: str | None, since: str | None
    ) -> "Lab | None":
        """Return the lab that `--dropped`, `--deadline` and `--since` describe, if they do."""
        times = {"--deadline": deadline, "--since": since}
        if not is_dropped:
            if given := [option for option, time in times.items() if time is not None]:
                raise UsageError(Text("{option} needs --dropped", option=given[0]))
            return None
        end = None if deadline is None else parse_time(deadline)
        start = None if since is None else parse_time(since, is_start=True)
        if start and end and start > end:
            raise UsageError(Text("--since is after --deadline, so nothing could count"))
        return cls(os.path.abspath(inbox), os.path.abspath(outbox), end, start)

    def deadline_of(self, student: str) -> datetime | None:
        """Return a student's deadline, before any grace. An extension can only make it later."""
        return self.deadline and max(self.deadline, self.extensions.get(student, self.deadline))

    def is_on_time(self, student: str, time: datetime) -> bool:
        """Return whether what a student dropped at this time was on time."""
        deadline = self.deadline_of(student)
        return deadline is None or time - deadline <= self.grace

    def is_recent(self, time: datetime) -> bool:
        return self.since is None or time >= self.since
