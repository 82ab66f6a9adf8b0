"""grades.csv: a row for each student, in the dialect that the language's Excel opens."""

import csv
import io

from pipeline.grading.results import Results
from pipeline.grading.scores import passed
from pipeline.messages.wording import Wording
from pipeline.reports.gradebook import Standing, changes_to, remark_on, reviews_of, standings_of


def grades_csv(results: Results, say: Wording) -> bytes:
    """Those for review come first, and only then is there a column for the reason."""
    standings = sorted(standings_of(results), key=lambda each: not each.needs_review)
    problems = [as_text(each.problem or say("exercise")) for each in results.problems]
    if len(problems) == 1:
        header = [
            say(each) for each in ("problem", "verdict", "score", "accepted", "tests", "remark")
        ]
        rows = [[*problems, *_one_exercise(each, say)] for each in standings]
    else:
        header = [*problems, say("mean"), *(f"{say('verdict')} {each}" for each in problems)]
        rows = [_several_exercises(each, say) for each in standings]
    if results.max_grade is not None:
        header += [say("computed-grade"), say("grade"), say("changes")]
        rows = [[*cells, *_grades(each, say)] for each, cells in zip(standings, rows, strict=True)]
    has_reviews = standings[0].needs_review
    text = io.StringIO()
    table = csv.writer(text, delimiter=say("csv-separator"))
    table.writerow([say("name"), say("id"), *header, *([say("review")] if has_reviews else [])])
    for standing, cells in zip(standings, rows, strict=True):
        who = [as_text(standing.student.name), as_text(standing.student.student_id or "")]
        review = [as_text(" | ".join(reviews_of(standing, say)))] if has_reviews else []
        table.writerow([*who, *cells, *review])
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _grades(standing: Standing, say: Wording) -> list[str]:
    student = standing.student
    changes = as_text("; ".join(changes_to(student, say)))
    return [say.number(student.computed_grade), say.number(student.grade), changes]


def _one_exercise(standing: Standing, say: Wording) -> list[str]:
    (only,) = standing.submissions
    counts = [str(passed(only.tests)), str(len(only.tests))]
    return [only.verdict, say.number(only.score), *counts, as_text(remark_on(only, say))]


def _several_exercises(standing: Standing, say: Wording) -> list[str]:
    scores = [*(each.score for each in standing.submissions), standing.student.score]
    return [*map(say.number, scores), *(each.verdict for each in standing.submissions)]
