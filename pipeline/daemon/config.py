"""The settings that the daemon runs with."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.jobs.context import JobContext


@dataclass(frozen=True)
class DaemonConfig:
    context: JobContext
    workers: int
    extra_workers: int  # for others, while programs that hang hold the usual ones
    once: bool  # empty the inbox and exit
    poll: bool
    answer_wait: float
    tidy_after: float
    result_days: int | None
    archive_days: int | None
    faults: Sequence[str]  # why some problems did not load, for the log
    doubts: Sequence[str]  # about settings that look mistyped, for the log
