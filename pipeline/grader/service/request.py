"""A teacher's request to grade, from the command or from Python, and the checks of its options."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from pipeline.errors import UsageError
from pipeline.grader.judging.policy import PolicyOptions
from pipeline.grader.reports.kept import kept_subject
from pipeline.grader.reports.marks import marks_files
from pipeline.grader.service.lab.lab import Lab
from pipeline.messages.text import Text


@dataclass(frozen=True)
class GradingRequest:
    """The options of `pipeline grade` that are not settings."""

    submissions: Sequence[Path]
    tests: Path | None
    classes: Sequence[Path]  # each `--class`; together they are one class
    problem: str | None
    out: Path | None
    worksheet: Path | None
    lang: str
    overwrite_grades: bool
    terms: PolicyOptions
    adjust: Sequence[Path]
    lab: Lab | None  # set by `--dropped`
    probe: bool
    similarity: bool
    gradebook: Path | None
    column: str | None  # the gradebook's
    similarity_with: Sequence[Path]  # earlier work

    def stored(self) -> dict[str, Any]:
        """Return the request as JSON values, which `restored` reads back."""
        stored: dict[str, Any] = json.loads(json.dumps(asdict(self), default=str))
        return stored

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "GradingRequest":
        """Return the request that was `stored`. Raise `ValueError` if it cannot be read."""
        return TypeAdapter(cls).validate_python(stored)

    @property
    def sheets(self) -> list[Path]:
        """The teacher's CSV files."""
        return list(filter(None, [self.worksheet, self.gradebook, *self.adjust]))

    @property
    def adjustment_files(self) -> list[Path]:
        """The files of `--adjust`, less the report folder's own marks, which always count."""
        marks = [each.resolve() for each in marks_files(self.out)] if self.out else []
        return [each for each in self.adjust if each.resolve() not in marks]

    @property
    def subject(self) -> str:
        """A name for the assignment. It stays the same when a new download of it is graded."""
        return f"{self.tests.resolve().name if self.tests else ''}/{self.problem or ''}"


def check(request: GradingRequest) -> None:
    """Raise `UsageError` for options that do not go together, or a file that is missing."""
    request.terms.check()
    if request.lab and (request.submissions or request.classes):
        raise UsageError(Text("--dropped takes the place of submissions and of --class"))
    if not (request.submissions or request.classes or request.tests or request.lab):
        raise UsageError(Text("there is nothing to grade: give submissions, --class or --tests"))
    for file in request.sheets:
        if not file.is_file():
            raise UsageError(Text("{file}: no such file", file=file))
    for path in request.similarity_with:
        _check_earlier(path, [*request.classes, *request.submissions])
    if request.worksheet and not (request.classes or request.lab):
        raise UsageError(Text("--worksheet needs --class"))
    if request.lab and request.terms.late is not None and not request.lab.deadline:
        raise UsageError(Text("with --dropped, --late needs --deadline"))
    if request.overwrite_grades and not request.worksheet:
        raise UsageError(Text("--overwrite-grades needs --worksheet"))
    if request.column is not None and not request.gradebook:
        raise UsageError(Text("--column needs --gradebook"))
    if request.gradebook and not (request.column or "").strip():
        raise UsageError(Text("--gradebook needs --column, with the title of the column to fill"))
    if request.gradebook and not (request.submissions or request.classes or request.lab):
        raise UsageError(Text("--gradebook needs --class"))


def _check_earlier(path: Path, graded: Sequence[Path]) -> None:
    if not path.exists():
        raise UsageError(Text("{path}: no such file or folder", path=path))
    if any(path.resolve().is_relative_to(each.resolve()) for each in graded):
        said = Text(
            "{path} is among the work to be graded: --similarity-with takes other work", path=path
        )
        raise UsageError(said)


def check_marks(request: GradingRequest, folder: Path) -> None:
    """Refuse to put one assignment's marks on another, unless `--adjust` names them."""
    named = [each.resolve() for each in request.adjust]
    unnamed = [each for each in marks_files(folder) if each.resolve() not in named]
    if unnamed and kept_subject(folder) not in (None, request.subject):
        said = Text(
            "{path} has marks made on other tests: move it away, or name it with --adjust",
            path=unnamed[0],
        )
        raise UsageError(said)
