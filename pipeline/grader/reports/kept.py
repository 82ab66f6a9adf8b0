"""What a report folder keeps of its grading, so that it can be marked later, or elsewhere."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Base64Bytes

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.errors import UsageError
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.stored import Stored
from pipeline.grader.reports.folder import read_state, replace_file
from pipeline.grader.reports.handed_in import HandedIn
from pipeline.messages.notes import KEEP_TEXTS
from pipeline.messages.text import Text

GRADING_FILE = f"{GRADING_FOLDER}/grading.json"


class KeptSheet(Stored):
    """A teacher's worksheet or gradebook, as they gave it."""

    name: str
    content: Base64Bytes


class Uploads(Stored):
    """The sheets to fill in, and how."""

    worksheet: KeptSheet | None = None
    overwrites_grades: bool = False
    gradebook: KeptSheet | None = None
    column: str = ""  # the gradebook's
    max_grade: float | None = None  # from `--max-grade`
    participants: list[str] = []  # the students' ids that are Moodle's participant numbers


class GradingSource(Stored):
    """Where the exercises were, the settings that they were prepared with, and what was asked."""

    subject: str  # a name that stays the same when a new download is graded
    tests: str | None
    problem: str | None
    problems_folder: str | None
    voters: Voters | None
    defaults: dict[str, Any]
    flags: dict[str, Any]
    max_grade: float | None
    request: dict[str, Any] = {}
    working_folder: str = "/"  # where the request's paths start


class KeptGrading(Stored):
    """All that is needed to write the reports again with other marks."""

    format: Literal[1]
    lang: str
    computed: Results  # before any adjustment
    adjustments: list[Adjustment]  # all but the folder's own marks
    uploads: Uploads
    source: GradingSource
    files: list[list[HandedIn]]  # of each student


def keep_grading(folder: Path, grading: KeptGrading) -> None:
    """Write a grading into its folder. Python's `json` can write a path that is not UTF-8."""
    stored = grading.model_dump(
        mode="json", exclude={"source"}, context=KEEP_TEXTS, exclude_defaults=True
    )
    replace_file(
        folder, GRADING_FILE, json.dumps({"source": grading.source.model_dump(), **stored}).encode()
    )


def kept_grading(folder: Path) -> KeptGrading:
    """Return the folder's last grading. Raise `UsageError` if it keeps none that can be read."""
    try:
        return KeptGrading.model_validate(json.loads((folder / GRADING_FILE).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        said = Text(
            "{folder} holds no grading that can be marked: run `pipeline grade` into it first",
            folder=folder,
        )
        raise UsageError(said) from None


def kept_subject(folder: Path) -> str | None:
    """Return what the folder's last grading was of, or None if that is not known."""
    return read_state(folder, GRADING_FILE, "source").get("subject")
