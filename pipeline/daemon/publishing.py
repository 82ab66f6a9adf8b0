"""Commits finished batches one after another, and logs each job exactly once."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from structlog.typing import FilteringBoundLogger

from pipeline.spool.batch import Batch
from pipeline.spool.commit import Plan, carry_out, close
from pipeline.spool.journal import JOB_EVENT, Journal


class Publisher:
    def __init__(self, log: FilteringBoundLogger, journal: Journal) -> None:
        self._log = log
        self._journal = journal
        self._planned: deque[tuple[Batch, Plan]] = deque()
        self._may_be_logged: set[Batch] = set()

    def __len__(self) -> int:
        return len(self._planned)

    def add(self, batch: Batch, plan: Plan, is_recovered: bool = False) -> None:
        self._planned.append((batch, plan))
        if is_recovered:
            self._may_be_logged.add(batch)

    def publish(self) -> Iterator[tuple[Batch, Plan]]:
        """Commit the planned batches in order, and yield each once it is done.

        If one raises, it stays first in line, so that no other overtakes it.
        """
        levels = {"failed": self._log.error, "rejected": self._log.warning}
        while self._planned:
            batch, plan = self._planned[0]
            logged: set[Any] = set()
            if batch in self._may_be_logged:
                logged = {event.get("id") for event in self._journal.recent()}
            self._may_be_logged.add(batch)
            carry_out(batch, plan)
            for summary in plan.summaries:
                if summary["id"] not in logged:
                    levels.get(summary["status"], self._log.info)(JOB_EVENT, **summary)
            close(batch)
            self._may_be_logged.remove(batch)
            yield self._planned.popleft()
