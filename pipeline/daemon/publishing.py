"""Commits finished batches one after another, and logs each job exactly once."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from structlog.typing import FilteringBoundLogger

from pipeline.spool.batch import Batch
from pipeline.spool.commit import Plan, carry_out, close
from pipeline.spool.journal import JOB_EVENT, Journal
from pipeline.spool.record import tally


class Publisher:
    def __init__(self, log: FilteringBoundLogger, journals: list[Journal]) -> None:
        self._log = log
        self._journals = journals  # where a job may be logged already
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
        while self._planned:
            batch, plan = self._planned[0]
            logged: set[Any] = set()
            if batch in self._may_be_logged:
                logged = {event.get("id") for each in self._journals for event in each.recent()}
            self._may_be_logged.add(batch)
            carry_out(batch, plan)
            for summary in plan.summaries:
                own = {key: value for key, value in summary.items() if key != "members"}
                for event in (*summary.get("members", ()), own):
                    if event["id"] not in logged:
                        self._level_for(event)(JOB_EVENT, **event)
            close(batch)
            self._may_be_logged.remove(batch)
            yield self._planned.popleft()

    def _level_for(self, event: dict[str, Any]) -> Callable[..., object]:
        counts = tally(event)
        if counts["failed"]:
            return self._log.error
        return self._log.warning if counts["rejected"] else self._log.info
