"""The settings and the scratch folder that every step of a grading is given."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.archives.limits import ArchiveLimits
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.suggested import AcceptedTest
from pipeline.grader.programs.build_config import BuildConfig
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.scratch import scratch_folder
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Rejected, error

if TYPE_CHECKING:
    from pipeline.grader.exercises.spec import AssignmentSpec

_BUILD_FACTOR = 15  # of the time limit, where that gives more than the usual 30 s


@dataclass(frozen=True)
class GradingContext:
    """The catalog, the settings and the scratch folder of one grading."""

    catalog: "Catalog[AssignmentSpec]"
    defaults: ExerciseConfig  # the limits and the comparison in the pipeline's settings
    flags: ExerciseConfig  # those on the command line, which beat an exercise's own
    languages: list[Language]  # those that work can be graded in
    missing_languages: list[Language]  # optional ones whose tools are not installed
    may_run: bool  # whether any program may be run at all
    is_sandboxed: bool
    workers: int
    cluster: str | None
    shrink_time: float
    probe_time: float
    max_answer_size: int
    archive_limits: ArchiveLimits
    max_class_size: int
    max_grade: float | None = None  # None unless the teacher gave one
    is_probing: bool = False  # a probe needs the generator even where it makes no test
    accepted_tests: Sequence[AcceptedTest] = ()
    _scratch: Path | None = None

    @contextmanager
    def with_scratch(self, parent: Path | None = None) -> Iterator["GradingContext"]:
        """Yield this context with a new scratch folder, which is removed afterwards."""
        with scratch_folder("work", parent) as scratch:
            context = replace(self, _scratch=scratch)
            context.prepared.mkdir()
            yield context

    @property
    def scratch(self) -> Path:
        assert self._scratch, "files are written only within with_scratch()"
        return self._scratch

    @property
    def prepared(self) -> Path:
        """The folder with the prepared exercises' files. It is sent to a cluster's workers."""
        return self.scratch / "prepared"

    def scratch_file(self, data: bytes) -> str:
        """Write data to a new file in the scratch folder, and return its path."""
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
            file.write(data)
        return file.name

    def require_permission_to_run(self) -> None:
        """Reject the dropped file that is being worked on, unless programs may be run."""
        if not self.may_run:
            message = Text("this would run a program, which is turned off")
            hint = Text(
                "start the pipeline with --run-programs, or use `pipeline grade` or"
                " `pipeline solve`"
            )
            raise Rejected([error("programs-off", message, hint=hint)])

    def build_config(self, limits: Limits) -> BuildConfig:
        """Return how programs are built for an exercise with no files and no flags."""
        seconds = max(_BUILD_FACTOR * limits.time_limit, limits.package.build_seconds)
        return BuildConfig(is_sandboxed=self.is_sandboxed, build_seconds=seconds)
