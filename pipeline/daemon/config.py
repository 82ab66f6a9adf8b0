"""How a daemon behaves."""

from dataclasses import dataclass

from pipeline.jobs.context import JobContext


@dataclass(frozen=True)
class Config:
    context: JobContext
    workers: int
    once: bool  # empty the inbox and exit
    poll: bool
    job_timeout: float
    grading_timeout: float
    answer_wait: float
    tidy_after: float
    archive_days: int | None
