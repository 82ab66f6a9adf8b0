"""Writes grades.csv: a row for each student, in the dialect of Excel in the reader's language."""

import csv
import io

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scores import passed
from pipeline.grader.reports.gradebook import Standing, standings_of
from pipeline.grader.reports.phrases import changes_to, name_of, remark_on, reviews_of
from pipeline.messages.text import Text, joined, plural
from pipeline.messages.translator import Translator

_Cell = str | float | None


def grades_csv(results: Results, say: Translator) -> bytes:
    """Return grades.csv. Students who need review come first, and add a column for the reason."""
    standings = sorted(standings_of(results), key=lambda each: not each.needs_review)
    rows = [_row(each, results, has_reviews=standings[0].needs_review) for each in standings]
    text = io.StringIO()
    table = csv.writer(text, delimiter=";" if "," in say.number(0.5) else ",")
    table.writerow(_written(title, say) for title, _ in rows[0])
    table.writerows((_written(cell, say) for _, cell in row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Prefix a cell that starts like a formula with a quote, so that a spreadsheet won't run it."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _written(cell: _Cell, say: Translator) -> str:
    return as_text(say(cell)) if isinstance(cell, str) else say.number(cell)


def _row(standing: Standing, results: Results, has_reviews: bool) -> list[tuple[str, _Cell]]:
    """Return a student's cells, each with its column's title."""
    student, submissions = standing.student, standing.submissions
    row: list[tuple[str, _Cell]] = [(Text("Name"), student.name), (Text("ID"), student.student_id)]
    if len(submissions) == 1:
        (only,) = submissions
        row += [
            (Text("Problem"), name_of(only.problem)),
            (Text("Verdict"), only.verdict),
            (Text("Score"), only.score),
            (plural("Accepted", "Accepted", 2), passed(only.tests)),
            (Text("Tests"), len(only.tests)),
            (Text("Remark"), remark_on(only, results.problems[0])),
        ]
    else:
        row += [(name_of(each.problem), each.score) for each in submissions]
        row.append((Text("Mean"), student.score))
        row += [(joined(" ", Text("Verdict"), name_of(e.problem)), e.verdict) for e in submissions]
    if results.max_grade is not None:
        row += [
            (Text("Computed grade"), student.computed_grade),
            (Text("Grade"), student.grade),
            (Text("Changes"), joined("; ", *changes_to(student, results.scale))),
        ]
    if has_reviews:
        row.append((Text("Review"), joined(" | ", *reviews_of(standing))))
    return row
