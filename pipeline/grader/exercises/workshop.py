"""What settling and preparing exercises is given."""

from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grader.exercises.limits import Layer, Limits
from pipeline.grader.programs.build_config import BuildConfig
from pipeline.grader.sandbox.languages import Language

_BUILD_FACTOR = 15  # of the time limit, where that gives more than the usual 30 s


class MayNotRun(UsageError):
    """An exercise needs one of its programs to be run, and that is turned off."""


@dataclass(frozen=True)
class Workshop:
    scratch: Path
    languages: list[Language]
    terms: Limits  # by the settings
    flags: Layer  # these beat an exercise's own
    is_sandboxed: bool
    may_run: bool
    max_answer_size: int
    max_grade: float | None  # where the teacher has said it
    is_probing: bool  # then a generator is of use even if it makes no test

    @property
    def suites(self) -> Path:
        """The folder with all that a worker needs, which travels to a cluster."""
        return self.scratch / "suites"

    def build_config(self, terms: Limits) -> BuildConfig:
        """For an exercise with no files and no flags."""
        seconds = max(_BUILD_FACTOR * terms.time_limit, terms.stated.build_seconds)
        return BuildConfig(is_sandboxed=self.is_sandboxed, build_seconds=seconds)
