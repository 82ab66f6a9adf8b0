"""Moves old results to the archive, and deletes the archive's old days, if the settings ask."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice

from structlog.typing import FilteringBoundLogger

from pipeline.daemon.config import DaemonConfig
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.spool.batch import ARCHIVE, Batch
from pipeline.spool.commit import Plan, plan_archiving
from pipeline.spool.history import StoredRecord, records_in
from pipeline.spool.naming import files_of

_INTERVAL = 3600  # seconds
_RECORDS_IN_A_STEP = 200  # few enough not to hold up a job


class Retention:
    """Goes through the outbox once an hour, in steps between which jobs go on."""

    def __init__(self, config: DaemonConfig, log: FilteringBoundLogger) -> None:
        self._config, self._log = config, log
        self._outbox = config.context.outbox
        self._due_at = 0.0
        self._unread: Iterator[StoredRecord] | None = None
        self._count = 0

    @property
    def is_under_way(self) -> bool:
        return self._unread is not None

    @property
    def is_due(self) -> bool:
        return self.is_under_way or time.monotonic() >= self._due_at

    def next_step(self) -> tuple[Batch, Plan] | None:
        """Look at some more results, and return the plan that archives the old among them."""
        if self.is_due and not self.is_under_way:
            self._begin()
        if self._unread is None:
            return None
        results = list(islice(self._unread, _RECORDS_IN_A_STEP))
        oldest = datetime.now(UTC) - timedelta(self._config.result_days or 0)
        if old := [each for each in results if each.record.finished_at < oldest]:
            return self._plan_for(old)
        if not results:
            self._unread = None
            if self._count:
                self._log.info("archived", results=self._count)
        return None

    def _begin(self) -> None:
        config = self._config
        self._due_at, self._count = time.monotonic() + _INTERVAL, 0
        if config.result_days:
            self._unread = records_in(self._outbox, is_outbox=True)
        if days := config.archive_days:
            threading.Thread(target=self._prune, args=[days], daemon=not config.once).start()

    def _plan_for(self, results: list[StoredRecord]) -> tuple[Batch, Plan] | None:
        batch, paths = Batch.new(self._outbox), []
        for stem, record in results:
            if os.access(os.path.dirname(stem), os.W_OK):  # or the plan could never end
                paths += files_of(self._outbox, os.path.relpath(stem, self._outbox), record)
                self._count += 1
        try:
            return batch, plan_archiving(batch, paths)
        except OSError as fault:
            batch.remove_if_empty()
            self._unread = None
            self._log.warning("not archived", reason=printable(cause_of(fault)))
            return None

    def _prune(self, days: int) -> None:
        archive, oldest = f"{self._outbox}/{ARCHIVE}", date.today() - timedelta(days)
        with suppress(OSError):
            for name in sorted(os.listdir(archive)):
                with suppress(ValueError):
                    if date.fromisoformat(name) < oldest:
                        shutil.rmtree(f"{archive}/{name}", ignore_errors=True)
                        self._log.info("pruned", day=name)
