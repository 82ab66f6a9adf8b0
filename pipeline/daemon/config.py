"""The settings that the daemon runs with."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.jobs.context import JobContext


@dataclass(frozen=True)
class DaemonConfig:
    """The settings that only the main process needs, beside those that it shares with workers."""

    context: JobContext
    workers: int
    extra_workers: int  # for others, while programs that hang hold the usual ones
    once: bool  # empty the inbox and exit
    poll: bool
    answer_wait: float
    tidy_after: float
    result_days: int | None
    archive_days: int | None
    broken_problems: Sequence[str]  # why each did not load, for the log
    unknown_settings: Sequence[str]  # a remark on each mistyped variable, for the log
