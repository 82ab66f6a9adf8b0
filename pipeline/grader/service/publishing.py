"""Writes a grading's reports with its adjustments and marks, after grading and after marking.

The renderers are slow to load, so they are imported where they are used.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.grader.judging.results import Remark, Results
from pipeline.grader.reports.kept import KeptGrading, Uploads
from pipeline.grader.reports.remembered import remembered_grades
from pipeline.messages.translator import Translator

if TYPE_CHECKING:
    from pipeline.grader.reports.export.gradebook import Gradebook
    from pipeline.grader.reports.moodle.worksheet import Worksheet


def preloading_steps() -> list[Callable[[], object]]:
    """Return steps that load the reports' code and templates, to be done while programs run."""
    return [
        partial(import_module, "pipeline.grader.reports.templating"),
        partial(import_module, "pipeline.grader.reports.writing"),
        *(partial(_load_template, name) for name in ("feedback.html", "report.html")),
        Results.model_rebuild,
        KeptGrading.model_rebuild,
    ]


def _load_template(name: str) -> None:
    from pipeline.grader.reports.templating import template

    template(name)


def worksheet_of(uploads: Uploads, folder: Path | None) -> "Worksheet | None":
    if uploads.worksheet is None:
        return None
    from pipeline.grader.reports.moodle.worksheet import Worksheet

    memory, sheet = remembered_grades(folder) if folder else {}, uploads.worksheet
    return Worksheet(Path(sheet.name), sheet.content, memory, uploads.overwrites_grades)


def gradebook_of(uploads: Uploads) -> "Gradebook | None":
    if uploads.gradebook is None:
        return None
    from pipeline.grader.reports.export.gradebook import Gradebook

    sheet = uploads.gradebook
    return Gradebook(Path(sheet.name), sheet.content, uploads.column, uploads.max_grade)


def publish(
    results: Results, uploads: Uploads, folder: Path | None, lang: str, workers: int
) -> Results:
    """Write the reports, if there is a folder. Return the results with the gradebook's notes."""
    content = None
    if gradebook := gradebook_of(uploads):
        content, notes = gradebook.filled(results, set(uploads.participants))
        inferences = [*results.inferences, *map(Remark.of, notes)]
        results = results.model_copy(update={"inferences": inferences})
    if folder:
        from pipeline.grader.reports.writing import write_reports

        worksheet = worksheet_of(uploads, folder)
        write_reports(results, folder, Translator(lang), worksheet, workers, content)
    return results
