"""How to grade."""

from dataclasses import dataclass

from pipeline.archives.limits import ArchiveLimits
from pipeline.grader.exercises.limits import Layer, Limits
from pipeline.grader.sandbox.languages import Language


@dataclass(frozen=True)
class Options:
    terms: Limits  # by the settings; an exercise may have its own
    flags: Layer  # what the command said of those, which beats an exercise's own
    shrink_time: float
    probe_time: float
    languages: list[Language]  # that work can be graded in
    missing_languages: list[Language]  # optional ones whose tools are not installed
    is_sandboxed: bool
    workers: int
    cluster: str | None
    max_answer_size: int
    archive_limits: ArchiveLimits
    max_class_size: int
    max_grade: float | None = None  # where the teacher has said it
    is_probing: bool = False
