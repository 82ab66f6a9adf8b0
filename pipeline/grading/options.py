"""How to grade."""

from dataclasses import dataclass

from pipeline.archives.limits import ArchiveLimits
from pipeline.checking.options import Comparison
from pipeline.sandbox.languages import Language

WALL_FACTOR = 3


@dataclass(frozen=True)
class Options:
    comparison: Comparison | None  # None: what suits the problem
    time_limit: float
    memory_limit: int
    shrink_time: float
    languages: list[Language]
    is_sandboxed: bool
    workers: int
    cluster: str | None
    max_answer_size: int
    archive_limits: ArchiveLimits
    max_class_size: int

    def cpu_seconds(self, language: Language) -> float:
        return round(self.time_limit * language.time_factor, 3)
