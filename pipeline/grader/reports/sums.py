"""Writes out the sum that gives a grade, so that its student can work it out."""

from typing import NamedTuple

from pipeline.grader.judging.results import Adjusted, Mend, Results, SubmissionResult
from pipeline.grader.judging.run_results import penalty_of
from pipeline.grader.judging.scales import Scale, half_up
from pipeline.grader.judging.scoring.student_grades import GradeTerm, sum_of
from pipeline.grader.reports.grade_phrases import grade_out_of
from pipeline.grader.reports.phrases import exercise_name
from pipeline.grader.reports.standings import Standing
from pipeline.messages.text import Text, joined, plural


class SumLine(NamedTuple):
    """One line of the sum. Each of its steps ends with the score so far."""

    title: str
    steps: str


def sum_lines(standing: Standing, results: Results) -> list[SumLine]:
    """Return a line for each exercise, one for their mean if there are several, and the grade's."""
    terms, whole = sum_of(standing.record, results.weights, results.late)
    scale, lines = results.scale, []
    for result, term in zip(standing.submissions, terms, strict=True):
        adjusted = standing.student.adjustment_of(result.problem)
        steps = [*_steps_of_tests(result, term), *_steps_of_changes(term, adjusted, scale)]
        lines.append(SumLine(exercise_name(result.problem), joined("; ", *steps)))
    if len(terms) > 1 and whole.computed is not None:
        lines.append(SumLine(Text("Mean"), _mean(terms, whole.computed)))
    steps = [
        *_steps_of_changes(whole, standing.student.adjustment_of(None), scale),
        _grade(whole, scale),
    ]
    return [*lines, SumLine(Text("Grade"), joined("; ", *steps))]


def _steps_of_tests(result: SubmissionResult, term: GradeTerm) -> list[Text]:
    points = result.points
    if term.computed is None or points is None:
        return [] if term.given is not None else [Text("no score yet")]
    earned, out_of = half_up(points.earned), half_up(points.out_of)
    parts = [half_up(each.earned) for each in result.groups]
    if not result.choice:
        tally = Text("nothing to grade")
    elif not result.groups and out_of == len(result.tests):
        tally = plural(
            "{earned} of {count} test",
            "{earned} of {count} tests",
            len(result.tests),
            earned=earned,
        )
    else:
        adds_up = len(parts) > 1 and half_up(sum(parts)) == earned  # nested groups do not add up
        added = joined(" = ", joined(" + ", *parts) if adds_up else None, earned)
        tally = Text("{earned} of {points} points", earned=added, points=out_of)
    steps = [_step(tally, points.percent)]
    if penalty := penalty_of(result.broken_rules):
        steps.append(
            _step(Text("less {percent}% for rules", percent=float(penalty)), term.computed)
        )
    return steps


def _steps_of_changes(term: GradeTerm, adjusted: Adjusted | None, scale: Scale) -> list[Text]:
    """Return the steps by which the teacher and lateness change a score."""
    mend = adjusted.mend if adjusted else None
    steps = [] if term.given is None else _steps_of_teacher(term.given, mend, scale)
    if term.late_percent and term.score is not None:
        cost = Text("less {percent}% for lateness", percent=float(term.late_percent))
        steps.append(_step(cost, term.score))
    return steps


def _steps_of_teacher(score: float, mend: Mend | None, scale: Scale) -> list[Text]:
    """Return the steps to the teacher's score: their grade, or a mended run less a deduction."""
    if mend and half_up(mend.score - score, 1) > 0 and not scale.steps:
        deduction = Text("less a deduction of {points}", points=half_up(mend.score - score))
        return [_step(Text("as the teacher ran it"), mend.score), _step(deduction, score)]
    grade = grade_out_of(scale, scale.grade_for(score))
    return [_step(Text("the teacher gave {grade}", grade=grade), score)]


def _mean(terms: list[GradeTerm], mean: float) -> Text:
    is_weighted = any(each.weight != 1 for each in terms)
    counted = [each for each in terms if each.weight]
    products = (
        joined(
            " \N{MULTIPLICATION SIGN} ",
            half_up(each.score or 0),
            float(each.weight) if is_weighted else None,
        )
        for each in counted
    )
    total = float(sum(each.weight for each in counted))
    return joined("", "(", joined(" + ", *products), ") / ", total, " = ", half_up(mean))


def _grade(whole: GradeTerm, scale: Scale) -> Text:
    if whole.score is None:
        return Text("not given yet")
    score, grade = half_up(whole.score), grade_out_of(scale, scale.grade_for(whole.score))
    if scale.steps:
        return Text("the step nearest to {score} of 100 is {grade}", score=score, grade=grade)
    if scale.maximum == 100:
        return joined("", grade)
    return Text("{score} of 100 is {grade}", score=score, grade=grade)


def _step(words: Text, score: float) -> Text:
    return joined(" → ", words, half_up(score))
