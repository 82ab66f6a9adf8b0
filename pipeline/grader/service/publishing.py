"""Writes a grading's reports with its adjustments and marks, after grading and after marking."""

from pathlib import Path

from pipeline.grader.judging.results import Remark, Results
from pipeline.grader.reports.export.gradebook import Gradebook
from pipeline.grader.reports.folder import write_reports
from pipeline.grader.reports.kept import Uploads
from pipeline.grader.reports.memory import remembered_grades
from pipeline.grader.reports.moodle.worksheet import Worksheet
from pipeline.messages.translator import Translator


def worksheet_of(uploads: Uploads, folder: Path | None) -> Worksheet | None:
    if uploads.worksheet is None:
        return None
    memory, sheet = remembered_grades(folder) if folder else {}, uploads.worksheet
    return Worksheet(Path(sheet.name), sheet.content, memory, uploads.overwrites_grades)


def gradebook_of(uploads: Uploads) -> Gradebook | None:
    if uploads.gradebook is None:
        return None
    sheet = uploads.gradebook
    return Gradebook(Path(sheet.name), sheet.content, uploads.column, uploads.max_grade)


def published(
    results: Results, uploads: Uploads, folder: Path | None, lang: str, workers: int
) -> Results:
    """Write any folder's reports, and return the results with the notes on the gradebook."""
    content = None
    if gradebook := gradebook_of(uploads):
        content, notes = gradebook.filled(results, set(uploads.participants))
        inferences = [*results.inferences, *map(Remark.of, notes)]
        results = results.model_copy(update={"inferences": inferences})
    if folder:
        worksheet = worksheet_of(uploads, folder)
        write_reports(results, folder, Translator(lang), worksheet, workers, content)
    return results
