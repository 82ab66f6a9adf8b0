"""Rewrites the reports in the background, so that saving a mark need not wait for them."""

import os
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from pipeline.errors import UsageError
from pipeline.grader.reports.lock import locked
from pipeline.grader.review.folder import MarkedFolder
from pipeline.grader.review.forked import ForkedObject
from pipeline.grader.service.publishing import publish


class ReportsState(NamedTuple):
    are_behind: bool
    fault: str | None  # why they could not be written


class ReportRewriter:
    """Keeps a folder's reports up to date with its marks. On exit, it waits until they are."""

    def __init__(self, writer: ForkedObject[Path]) -> None:
        self._writer = writer
        self._changed = threading.Condition()
        self._asked = self._written = 0  # how many rewrites were requested, and how many are done
        self._fault: str | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self._write_when_asked, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._written == self._asked)

    @property
    def state(self) -> ReportsState:
        with self._changed:
            return ReportsState(self._written < self._asked, self._fault)

    def request_rewrite(self) -> None:
        with self._changed:
            self._asked += 1
            self._changed.notify_all()

    def _write_when_asked(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._written < self._asked)
                asked, fault = self._asked, None
            try:
                self._writer.call(_write_reports)
            except UsageError as refusal:
                fault = str(refusal)
            with self._changed:
                self._written, self._fault = asked, fault
                self._changed.notify_all()


def _write_reports(path: Path) -> None:
    """Write a folder's reports with the marks that it now has."""
    os.setpriority(os.PRIO_PROCESS, 0, 19)  # so that the page stays quick
    with locked(path, warn=lambda _: None):
        folder = MarkedFolder(path)
        kept = folder.grading.kept
        # Moodle skips a row that is dated before its last upload.
        results = folder.results.model_copy(update={"created_at": datetime.now(UTC)})
        publish(results, kept.uploads, path, kept.lang, workers=1)
