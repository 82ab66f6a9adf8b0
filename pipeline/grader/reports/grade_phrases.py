"""The phrases in which the reports give a student's grade, and say what changed it."""

from collections import defaultdict

from pipeline.grader.judging.results import StudentResult, SubmissionResult
from pipeline.grader.judging.run_results import penalty_of
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.numerals import step_name
from pipeline.grader.reports.phrases import describe_outcome, exercise_name
from pipeline.grader.reports.standings import Standing
from pipeline.messages.text import Text, joined, plural


def format_grade(scale: Scale, grade: float | None) -> str:
    """Return a grade as a number or as a step of the scale; "" if there is none."""
    if grade is None:
        return ""
    return step_name(scale, grade) if scale.steps else joined("", float(grade))


def grade_out_of(scale: Scale, grade: float | None) -> str:
    """Return a grade with its maximum, such as "7.5 / 10", or as a step of the scale."""
    if grade is None:
        return Text("not given yet")
    if scale.steps:
        return step_name(scale, grade)
    return joined(" / ", float(grade), float(scale.maximum))


def lateness_of(student: StudentResult) -> Text:
    """Return a student's extension, how late they were, what that cost, and what did not count."""
    days = student.days_late or 0
    late = plural("{count} day late", "{count} days late", days) if days else None
    penalty = Text("less {percent}%", percent=float(student.late_percent))
    if any(each.is_final for each in student.adjustments):
        penalty = Text("{penalty} on what the teacher did not grade", penalty=penalty)
    said = joined(": ", ", ".join(student.late_for), late)
    uncounted = Text(
        "after the deadline, and not counted: {files}", files=", ".join(student.too_late)
    )
    said = joined(", ", said, penalty if student.late_percent else None)
    if student.extension:
        end = student.extension.astimezone()
        until = Text(
            "an extension until {year}-{month}-{day} {time}",
            year=f"{end:%Y}",
            month=f"{end:%m}",
            day=f"{end:%d}",
            time=f"{end:%H:%M}",
        )
        said = joined("; ", until, said)
    return joined("; ", said, uncounted if student.too_late else None)


def adjustments_of(student: StudentResult, scale: Scale) -> list[Text]:
    lines = []
    for each in student.adjustments:
        grade = format_grade(scale, each.grade)
        given = Text("the teacher gave {grade}", grade=grade) if grade else None
        if given or each.comment:
            lines.append(joined(": ", each.problem, given, each.comment))
    return lines


def grade_changes(student: StudentResult, scale: Scale) -> list[Text]:
    """Return the reasons why the grade differs from the computed one."""
    has_lateness = student.late_percent or student.too_late or student.extension
    penalty = [lateness_of(student)] if has_lateness else []
    return [*penalty, *adjustments_of(student, scale)]


def score_suffix(submission: SubmissionResult, standing: Standing, scale: Scale) -> str:
    """Return what follows the score in a table: the teacher's grade, or a failing verdict."""
    if given := format_grade(scale, standing.given_for(submission)):
        return joined(" ", "→", given)
    if submission.verdict == "AC":
        return Text("rule") if penalty_of(submission.broken_rules) else ""
    if submission.verdict == "NO" and submission.score is None:
        return ""
    if submission.verdict == "NO" and submission.choice:
        return Text("incomplete")
    return submission.verdict


def summary_sentence(submission: SubmissionResult, standing: Standing, scale: Scale) -> Text:
    """Return the one sentence that sums up a submission for its student."""
    given = standing.given_for(submission)
    instead = Text("the teacher's grade counts instead: {grade}", grade=grade_out_of(scale, given))
    return joined("; ", describe_outcome(submission), None if given is None else instead)


def review_reasons(standing: Standing) -> list[str]:
    """Return each reason for review once, with its exercises unless it holds for all."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in standing.submissions:
        if each.review:
            by_reason[str(each.note)].append(exercise_name(each.problem))
    return [
        reason
        if len(names) == len(standing.submissions)
        else joined(": ", joined(", ", *names), reason)
        for reason, names in by_reason.items()
    ]
