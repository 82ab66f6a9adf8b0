"""Reads and writes what a report folder keeps for the next grading, such as adjustments."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter
from pydantic_core import to_json

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.errors import UsageError
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.insight_results import Decision
from pipeline.grader.judging.results import AdjustedWork, Results
from pipeline.grader.judging.revising.outdated import adjusted_work_after
from pipeline.grader.judging.stored import Stored
from pipeline.grader.reports.folder import GRADES, read_state, replace_file
from pipeline.grader.reports.marks import replace_durably
from pipeline.messages.display import printable
from pipeline.messages.text import Text

_ADJUSTMENTS, _WORK = f"{GRADING_FOLDER}/adjustments.json", f"{GRADING_FOLDER}/adjusted-work.json"
_DECISIONS = f"{GRADING_FOLDER}/decisions.json"


class _Decisions(Stored):
    format: Literal[1] = 1
    by_subject: dict[str, list[Decision]] = {}


class _AdjustedWorks(Stored):
    format: Literal[1] = 1
    adjusted: list[AdjustedWork]


def earlier_results(folder: Path) -> Results | None:
    """Return the results of the last grading into this folder, or None if it holds none."""
    with suppress(OSError, ValueError):
        return Results.model_validate_json((folder / "results.json").read_bytes())
    return None


def remembered_grades(folder: Path) -> dict[str, list[str]]:
    """Return the worksheet grades that an earlier grading recorded in this folder."""
    return read_state(folder, GRADES, "grades")


def remembered_adjustments(folder: Path, subject: str) -> list[Adjustment]:
    """Return the adjustments saved in this folder, if they were saved for the same `subject`.

    `subject` identifies what is graded, since the same folder may serve next week's list.
    """
    try:
        stored = json.loads((folder / _ADJUSTMENTS).read_bytes())
        adjustments = TypeAdapter(list[Adjustment]).validate_python(stored["adjustments"])
        return adjustments if stored["subject"] == subject else []
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (ValueError, KeyError, TypeError):
        raise UsageError(
            Text("{path} is damaged: give --adjust again", path=folder / _ADJUSTMENTS)
        ) from None


def remember_adjustments(folder: Path, subject: str, adjustments: Iterable[Adjustment]) -> None:
    rows = [each._replace(where="")._asdict() for each in adjustments]
    stored = {"format": 1, "subject": subject, "adjustments": rows}
    replace_file(folder, _ADJUSTMENTS, to_json(stored))


def remembered_decisions(folder: Path, subject: str) -> list[Decision]:
    """Return what the teacher decided of the tests that were suggested for this `subject`."""
    return _decisions_in(folder).by_subject.get(printable(subject), [])


def remember_decisions(folder: Path, subject: str, decisions: list[Decision]) -> None:
    """Save the decisions for one subject, within `marks_locked`, and flush them to the disk."""
    stored = _Decisions(
        by_subject=_decisions_in(folder).by_subject | {printable(subject): decisions}
    )
    replace_durably(folder, _DECISIONS, stored.model_dump_json().encode())


def _decisions_in(folder: Path) -> _Decisions:
    try:
        return _Decisions.model_validate_json((folder / _DECISIONS).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return _Decisions()
    except ValueError:
        said = Text(
            "{path} is damaged: delete it, and decide on the suggested tests again",
            path=folder / _DECISIONS,
        )
        raise UsageError(said) from None


def remembered_work(folder: Path, earlier: Results | None) -> list[AdjustedWork]:
    """Return the work that adjustments were made on. Release 1.1 kept that only in its results."""
    with suppress(OSError, ValueError):
        return _AdjustedWorks.model_validate_json((folder / _WORK).read_bytes()).adjusted
    return adjusted_work_after(earlier, []) if earlier else []


def remember_work(folder: Path, adjusted: list[AdjustedWork]) -> None:
    replace_file(folder, _WORK, _AdjustedWorks(adjusted=adjusted).model_dump_json().encode())
