"""grades.csv: a row for each student, in the dialect that the language's Excel opens."""

import csv
import io

from pipeline.grading.results import Results
from pipeline.messages.wording import Wording
from pipeline.reports.gradebook import passed, remark_on, rows_of


def grades_csv(results: Results, say: Wording) -> bytes:
    rows = rows_of(results)
    problems = [each.problem or say("exercise") for each in rows[0].submissions]
    text = io.StringIO()
    table = csv.writer(text, delimiter=say("csv-separator"))
    if len(problems) == 1:
        labels = ("name", "id", "problem", "verdict", "score", "accepted", "tests", "remark")
        table.writerow(map(say, labels))
    else:
        verdicts = [f"{say('verdict')} {problem}" for problem in problems]
        table.writerow([say("name"), say("id"), *problems, say("mean"), *verdicts])
    for row in rows:
        who = [as_text(row.name), as_text(row.id or "")]
        scores = [say.number(each.score) for each in row.submissions]
        if len(problems) == 1:
            (only,) = row.submissions
            tests = [passed(only), len(only.tests), as_text(remark_on(only, say))]
            table.writerow([*who, *problems, only.verdict, *scores, *tests])
        else:
            verdicts = [each.verdict for each in row.submissions]
            table.writerow(
                [*who, *scores, say.number(row.score and round(row.score, 2)), *verdicts]
            )
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
