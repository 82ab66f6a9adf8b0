"""Writes grades.csv: a row for each student, in the dialect of Excel in the reader's language."""

import csv
import io
from typing import NamedTuple

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.reports.grade_phrases import grade_changes, review_reasons
from pipeline.grader.reports.phrases import exercise_name, remark_on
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


def escape_formula(cell: str) -> str:
    """Prefix a cell that starts like a formula with a quote, so that a spreadsheet won't run it."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def unescape_formula(cell: str) -> str:
    """Return a cell as it was before `escape_formula`."""
    return cell[1:] if cell == escape_formula(cell[1:]) else cell


def _written(value: _Value, say: Translator) -> str:
    return escape_formula(say(value)) if isinstance(value, str) else say.number(value)


def _row(standing: Standing, results: Results, has_reviews: bool) -> list[_Cell]:
    student, submissions = standing.student, standing.submissions
    row = [_Cell(Text("Name"), student.name), _Cell(Text("ID"), student.student_id)]
    if len(submissions) == 1:
        (only,) = submissions
        row += [
            _Cell(Text("Problem"), exercise_name(only.problem)),
            _Cell(Text("Verdict"), only.verdict),
            _Cell(Text("Score"), only.score),
            _Cell(plural("Accepted", "Accepted", 2), passed(only.tests)),
            _Cell(Text("Tests"), len(only.tests)),
            _Cell(Text("Remark"), remark_on(only, results.problems[0])),
        ]
    else:
        row += [_Cell(exercise_name(each.problem), each.score) for each in submissions]
        row.append(_Cell(Text("Mean"), student.score))
        row += [
            _Cell(joined(" ", Text("Verdict"), exercise_name(e.problem)), e.verdict)
            for e in submissions
        ]
    if results.max_grade is not None:
        row += [
            _Cell(Text("Computed grade"), student.computed_grade),
            _Cell(Text("Grade"), student.grade),
            _Cell(Text("Changes"), joined("; ", *grade_changes(student, results.scale))),
        ]
    if has_reviews:
        row.append(_Cell(Text("Review"), joined(" | ", *review_reasons(standing))))
    return row
