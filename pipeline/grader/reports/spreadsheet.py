"""Writes grades.csv: a row for each student, in the dialect of Excel in the reader's language."""

import csv
import io
from typing import NamedTuple

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.reports.grade_phrases import changes_to, reviews_of
from pipeline.grader.reports.phrases import name_of, remark_on
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.text import Text, joined, plural
from pipeline.messages.translator import Translator

_Value = str | float | None


class _Cell(NamedTuple):
    title: str  # of its column
    value: _Value


def grades_csv(results: Results, say: Translator) -> bytes:
    """Return grades.csv. Students who need review come first, and add a column for the reason."""
    standings = sorted(standings_of(results), key=lambda each: not each.needs_review)
    rows = [_row(each, results, has_reviews=standings[0].needs_review) for each in standings]
    text = io.StringIO()
    table = csv.writer(text, delimiter=";" if "," in say.number(0.5) else ",")
    table.writerow(_written(cell.title, say) for cell in rows[0])
    table.writerows((_written(cell.value, say) for cell in row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Prefix a cell that starts like a formula with a quote, so that a spreadsheet won't run it."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def without_quote(cell: str) -> str:
    """Return a cell as it was before `as_text`."""
    return cell[1:] if cell == as_text(cell[1:]) else cell


def _written(value: _Value, say: Translator) -> str:
    return as_text(say(value)) if isinstance(value, str) else say.number(value)


def _row(standing: Standing, results: Results, has_reviews: bool) -> list[_Cell]:
    student, submissions = standing.student, standing.submissions
    row = [_Cell(Text("Name"), student.name), _Cell(Text("ID"), student.student_id)]
    if len(submissions) == 1:
        (only,) = submissions
        row += [
            _Cell(Text("Problem"), name_of(only.problem)),
            _Cell(Text("Verdict"), only.verdict),
            _Cell(Text("Score"), only.score),
            _Cell(plural("Accepted", "Accepted", 2), passed(only.tests)),
            _Cell(Text("Tests"), len(only.tests)),
            _Cell(Text("Remark"), remark_on(only, results.problems[0])),
        ]
    else:
        row += [_Cell(name_of(each.problem), each.score) for each in submissions]
        row.append(_Cell(Text("Mean"), student.score))
        row += [
            _Cell(joined(" ", Text("Verdict"), name_of(e.problem)), e.verdict) for e in submissions
        ]
    if results.max_grade is not None:
        row += [
            _Cell(Text("Computed grade"), student.computed_grade),
            _Cell(Text("Grade"), student.grade),
            _Cell(Text("Changes"), joined("; ", *changes_to(student, results.scale))),
        ]
    if has_reviews:
        row.append(_Cell(Text("Review"), joined(" | ", *reviews_of(standing))))
    return row
