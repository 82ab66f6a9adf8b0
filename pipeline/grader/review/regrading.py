"""Finds what a report folder was graded from, and grades it again as it was graded."""

from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.judging.executors import Observer
from pipeline.grader.reports.kept import GradingSource, kept_grading
from pipeline.grader.sandbox.building import require_sandbox
from pipeline.grader.service.on_request import grade_request
from pipeline.grader.service.request import GradingRequest
from pipeline.messages.text import Text, joined

_GRADE_BY_HAND = Text("run `pipeline grade` into this folder, and the accepted tests will count")
ContextFor = Callable[[Path | None], GradingContext]
"""Makes a context with this machine's settings, and with any folder of problems that is given."""


@dataclass(frozen=True)
class Regrader:
    """Rebuilds the tests' path, the context and the request of a report folder's last grading."""

    folder: Path
    moved_tests: Path | None  # `--tests`: where the tests are, if they moved since the grading
    context_for: ContextFor

    def tests(self, source: GradingSource) -> Path | None:
        path = self.moved_tests or (Path(source.tests) if source.tests else None)
        if path and not path.exists():
            said = Text("the tests are no longer at {path}: start again with --tests", path=path)
            raise UsageError(said)
        return path

    def context(self, source: GradingSource) -> GradingContext:
        """Return a context with the grading's settings, but sandboxed and on this machine."""
        require_sandbox()
        problems = Path(source.problems_folder) if source.problems_folder else None
        return replace(
            self.context_for(problems if problems and problems.is_dir() else None),
            defaults=ExerciseConfig.model_construct(**source.defaults),
            flags=ExerciseConfig.model_construct(**source.flags),
            cluster=None,
        )

    def grade_again(self) -> None:
        """Repeat the folder's last grading, from the folder in which it was asked for."""
        source = kept_grading(self.folder).source
        try:
            request, home = GradingRequest.restored(source.request), Path(source.working_folder)
        except ValueError:
            raise UsageError(_GRADE_BY_HAND) from None
        needed = [*request.classes, *request.submissions, *request.similarity_with, *request.sheets]
        if missing := [e for e in (home, *map(home.joinpath, needed)) if not e.exists()]:
            said = Text("{file}: no such file", file=missing[0])
            raise UsageError(joined("; ", said, _GRADE_BY_HAND))
        tests = self.tests(source)
        request = replace(request, out=self.folder, tests=tests and tests.absolute())
        if request.subject != source.subject:
            said = Text("{path} has another name than the tests that were graded", path=tests)
            raise UsageError(said)
        with chdir(home):
            grade_request(request, self.context(source), Observer())
