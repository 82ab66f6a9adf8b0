"""Commits finished batches one after another, and logs each job exactly once."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from structlog.typing import FilteringBoundLogger

from pipeline.spool.batch import Batch
from pipeline.spool.commit import Plan, carry_out
from pipeline.spool.journal import JOB_EVENT, recent_events
from pipeline.spool.record import tally


class Publisher:
    """The batches that have a plan. A job that a log of the `outboxes` has is not logged again."""

    def __init__(self, log: FilteringBoundLogger, outboxes: list[str]) -> None:
        self._log = log
        self._outboxes = outboxes
        self._planned: deque[tuple[Batch, Plan]] = deque()
        self._may_be_logged: set[Batch] = set()

    def __len__(self) -> int:
        return len(self._planned)

    def add(self, batch: Batch, plan: Plan, is_recovered: bool = False) -> None:
        """Queue a batch. If it `is_recovered`, an earlier daemon may have logged its jobs."""
        self._planned.append((batch, plan))
        if is_recovered:
            self._may_be_logged.add(batch)

    def publish(self) -> Iterator[tuple[Batch, Plan]]:
        """Commit the planned batches in order, and yield each once it is done.

        If one raises, it stays first in line, so that no other overtakes it.
        """
        while self._planned:
            batch, plan = self._planned[0]
            logged = self._logged_jobs() if batch in self._may_be_logged else set()
            self._may_be_logged.add(batch)
            carry_out(batch, plan)
            for summary in plan.summaries:
                own = {key: value for key, value in summary.items() if key != "members"}
                for event in (*summary.get("members", ()), own):
                    if event["id"] not in logged:
                        self._log_method_for(event)(JOB_EVENT, **event)
            batch.remove_published()
            self._may_be_logged.remove(batch)
            yield self._planned.popleft()

    def _logged_jobs(self) -> set[str]:
        """Return the ids of the jobs that have a `job` event in the outboxes' recent logs."""
        events = (event for outbox in self._outboxes for event in recent_events(outbox))
        # A `long job` event has the job's id too, but is not its outcome.
        return {event["id"] for event in events if event.get("event") == JOB_EVENT}

    def _log_method_for(self, event: dict[str, Any]) -> Callable[..., object]:
        counts = tally(event)
        if counts["failed"]:
            return self._log.error
        return self._log.warning if counts["rejected"] else self._log.info
