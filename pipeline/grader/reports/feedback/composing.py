"""Composes one student's feedback, in the order in which they need it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.judging.results import (
    ExerciseSummary,
    Results,
    StudentResult,
    SubmissionResult,
)
from pipeline.grader.judging.scoring.student_grades import is_settled, with_grade
from pipeline.grader.reports.blocks import Block, aside
from pipeline.grader.reports.comments import comments_on
from pipeline.grader.reports.explaining import Explainer
from pipeline.grader.reports.feedback.at_home import at_home
from pipeline.grader.reports.grade_phrases import grade_changes, grade_out_of, summary_sentence
from pipeline.grader.reports.hints import next_step_for
from pipeline.grader.reports.overview import run_conditions
from pipeline.grader.reports.phrases import UNUSED, exercise_heading
from pipeline.grader.reports.standings import Standing
from pipeline.grader.reports.sums import SumLine, sum_lines
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator

_MOST_UNUSED = 20


class Section(NamedTuple):
    """The part of the feedback that is about one exercise."""

    number: int
    heading: str
    verdict: str
    score: str  # empty if there is none
    sentence: str
    next_step: str  # what to do, if nothing was graded
    blocks: list[Block]


class Feedback(NamedTuple):
    """One student's or group's feedback, already translated into the reader's language."""

    title: str
    grade: str
    changes: list[str]
    sections: list[Section]
    sum: list[SumLine]
    sum_heading: str
    unused: list[str]  # files, each with the reason
    unused_heading: str

    @property
    def details(self) -> list[Section]:
        """Return the sections that have details, with those not accepted first."""
        detailed = (each for each in self.sections if each.blocks)
        return sorted(detailed, key=lambda each: each.verdict == "AC")


def feedback_for(standing: Standing, results: Results, say: Translator) -> Feedback:
    """Return one student's feedback. `results` must already be stripped of hidden tests."""
    group, scale = standing.submissions[0].group, results.scale
    standing = _of_the_group(standing, results) if group else standing
    student = standing.student
    grade, changes = grade_out_of(scale, student.grade), grade_changes(student, scale)
    if student.kept_grade:
        computed = None if student.grade is None else Text("the tests give {grade}", grade=grade)
        changes.append(joined("; ", Text("the teacher gave this grade"), computed))
    said = Text("Grade: {grade}", grade=student.kept_grade or grade)
    if group:
        said = Text(
            "The group's grade, before lateness and anyone's own adjustments: {grade}", grade=grade
        )
    own = zip(standing.submissions, results.problems, strict=True)
    sections = [
        _section(number, *each, standing, results, say) for number, each in enumerate(own, 1)
    ]
    return Feedback(
        title=group or standing.label,
        grade=say(said),
        changes=list(map(say, changes)),
        sections=_with_each_step_once(sections),
        sum=[SumLine(*map(say, each)) for each in sum_lines(standing, results)],
        sum_heading=say(Text("How the grade adds up")),
        unused=list(map(say, _unused(student))),
        unused_heading=say(UNUSED),
    )


def _with_each_step_once(sections: list[Section]) -> list[Section]:
    """Return the sections. Where several have the same next step, only the last keeps it."""
    last = {each.next_step: each.number for each in sections}
    return [e if last[e.next_step] == e.number else e._replace(next_step="") for e in sections]


def _of_the_group(standing: Standing, results: Results) -> Standing:
    """Return a member's standing with only what holds for all, since a group shares a file."""
    group = standing.submissions[0].group
    members = {(each.name, each.student_id) for each in results.submissions if each.group == group}
    others = [each for each in results.students if (each.name, each.student_id) in members]
    own = standing.student
    shared = [each for each in own.adjustments if all(each in e.adjustments for e in others)]
    student = StudentResult(
        name=own.name, score=None, grade=None, adjustments=shared, unused=own.unused
    )
    record = standing.record._replace(student=student)
    graded = with_grade(record, results.weights, results.scale, late_percent=0)
    return replace(standing, record=record._replace(student=graded))


def _section(
    number: int,
    submission: SubmissionResult,
    suite: ExerciseSummary,
    standing: Standing,
    results: Results,
    say: Translator,
) -> Section:
    adjusted = standing.student.adjustment_of(submission.problem)
    blocks = [*comments_on(submission, adjusted), *_blocks(submission, suite, results)]
    return Section(
        number,
        say(exercise_heading(suite)),
        submission.verdict,
        "" if submission.score is None else say(joined(" / ", submission.score, 100)),
        say(summary_sentence(submission, standing, results.scale)),
        "" if is_settled(suite.problem, standing.student) else say(next_step_for(submission)),
        [block.translated(say) for block in blocks],
    )


def _unused(student: StudentResult) -> list[Text]:
    lines = [joined(": ", each.file, each.why) for each in student.unused[:_MOST_UNUSED]]
    if more := len(student.unused) - len(lines):
        lines.append(Text("and {count} more", count=more))
    return lines


def _blocks(
    submission: SubmissionResult, suite: ExerciseSummary, results: Results
) -> Iterator[Block]:
    explainer = Explainer(submission, suite)
    yield from explainer.facts()
    if submission.verdict == "CE" and not submission.was_tried:
        yield from at_home(submission, suite, None)
    if failure := explainer.smallest_failure():
        yield from explainer.with_heading(failure)
        yield from at_home(submission, suite, failure.data)
    yield from explainer.failures()
    yield from explainer.advice()
    if submission.language:
        yield from map(aside, run_conditions(results, submission))
