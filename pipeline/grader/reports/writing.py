"""Renders every report of a grading, and writes them into its folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.grader.judging.results import Results
from pipeline.grader.reports.feedback.files import feedback_files
from pipeline.grader.reports.folder import GRADEBOOK, WORKSHEET, replace_reports
from pipeline.grader.reports.hiding import for_its_author, for_students
from pipeline.grader.reports.junit import junit_xml
from pipeline.grader.reports.page.rendering import report_html
from pipeline.grader.reports.spreadsheet import grades_csv
from pipeline.grader.reports.suggested import suggested_files
from pipeline.messages.translator import Translator

if TYPE_CHECKING:
    from pipeline.grader.reports.moodle.worksheet import Worksheet


def write_reports(
    results: Results,
    folder: Path,
    say: Translator,
    worksheet: "Worksheet | None",
    workers: int,
    gradebook: bytes | None = None,
) -> None:
    """Write all the reports, and remove those of an earlier grading that no longer apply.

    Raise `UsageError` rather than overwrite a file that someone else wrote or edited.
    """
    public = for_students(results)  # only the page and results.json show hidden tests
    filled = worksheet.filled(public, say) if worksheet else None
    files = {
        "report.html": report_html(results, say, workers),
        **_public_files(public, say),
        **({WORKSHEET: filled.content} if filled else {}),
        **({GRADEBOOK: gradebook} if gradebook else {}),
        **dict(suggested_files(results)),
        "results.json": _as_json(results),
    }
    replace_reports(folder, files, filled.remembered_grades if filled else {})


def write_own_reports(results: Results, folder: Path, say: Translator) -> Results:
    """Write one student's own reports into a new folder, and return the results that they show."""
    shown = for_its_author(results)
    files = _public_files(shown, say) | {"results.json": _as_json(shown)}
    text, page = (files[name] for name in files if name.startswith("feedback/"))
    (folder / "feedback").mkdir(parents=True)
    for name, content in (files | {"feedback.txt": text, "report.html": page}).items():
        (folder / name).write_bytes(content)
    return shown


def _public_files(public: Results, say: Translator) -> dict[str, bytes]:
    tables = {"grades.csv": grades_csv(public, say), "junit.xml": junit_xml(public, say)}
    return tables | feedback_files(public, say)


def _as_json(results: Results) -> bytes:
    return results.model_dump_json(indent=1).encode() + b"\n"
