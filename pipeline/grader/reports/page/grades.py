"""Converts the grades into data for the page's script: all that an adjustment may change."""

from collections.abc import Collection
from typing import Any

from pipeline.grader.judging.results import Results, SubmissionResult
from pipeline.grader.judging.scoring.student_grades import is_settled
from pipeline.grader.judging.scoring.submission_scores import rounded
from pipeline.grader.reports.comments import mend_blocks
from pipeline.grader.reports.findings import findings
from pipeline.grader.reports.grade_phrases import (
    adjustments_of,
    format_grade,
    grade_out_of,
    lateness_of,
    score_suffix,
    summary_sentence,
)
from pipeline.grader.reports.overview import opening_line
from pipeline.grader.reports.phrases import verdict_name
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.grader.reports.sums import sum_lines
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator


def grades_data(
    results: Results, say: Translator, only: Collection[int] | None = None
) -> dict[int, dict[str, Any]]:
    """Return the grades of all the students, or of `only` some, by their indexes."""
    standings = enumerate(standings_of(results))
    return {
        at: _student(each, results, say) for at, each in standings if only is None or at in only
    }


def overview_data(results: Results, say: Translator) -> dict[str, Any]:
    """Return the opening line and the findings, which head the view of the class."""
    return {
        "opening": say(opening_line(results)),
        "findings": [
            {
                "heading": say(each.heading),
                "lines": list(map(say, each.lines)),
                "isOpen": each.is_urgent,
                "isUrgent": each.is_urgent and not each.is_all_clear,
            }
            for each in findings(results, has_links=True)
        ],
    }


def _student(standing: Standing, results: Results, say: Translator) -> dict[str, Any]:
    student, scale = standing.student, results.scale
    adjustments = adjustments_of(student, scale)
    if student.kept_grade:
        adjustments.append(Text("{grade} stays in the worksheet", grade=student.kept_grade))
    if student.grade != student.computed_grade and student.computed_grade is not None:
        computed = format_grade(scale, student.computed_grade)
        adjustments.append(Text("computed: {grade}", grade=computed))
    return {
        "grade": student.grade,
        "shortGrade": say(format_grade(scale, student.grade)),
        "longGrade": say(grade_out_of(scale, student.grade)),
        "isWholeGiven": is_settled(None, student),
        "daysLate": student.days_late or 0,
        "lateness": say(lateness_of(student)),
        "adjustments": say(joined("; ", *adjustments)),
        "sum": [list(map(say, each)) for each in sum_lines(standing, results)],
        "submissions": [_submission(each, standing, results, say) for each in standing.submissions],
    }


def _submission(
    submission: SubmissionResult, standing: Standing, results: Results, say: Translator
) -> dict[str, Any]:
    adjusted, scale = standing.student.adjustment_of(submission.problem), results.scale
    given = adjusted.score if adjusted else None
    mend = mend_blocks(adjusted.mend) if adjusted and adjusted.mend else ()
    return {
        "verdictName": say(verdict_name(submission)),
        "score": submission.score,
        "counted": submission.score if given is None else rounded(given),
        "isSettled": is_settled(submission.problem, standing.student),
        "review": submission.review is not None,
        "suffix": say(score_suffix(submission, standing, scale)),
        "sentence": say(summary_sentence(submission, standing, scale)),
        "comments": [each.model_dump() for each in adjusted.lines] if adjusted else [],
        "mend": [each.translated(say) for each in mend],
    }
