"""Composes one student's feedback, in the order in which they need it."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.grader.judging.results import Results, StudentResult, SubmissionResult, SuiteSummary
from pipeline.grader.reports.blocks import Block, aside, heading
from pipeline.grader.reports.explaining import Explainer
from pipeline.grader.reports.phrases import (
    UNUSED,
    changes_to,
    conditions,
    grade_out_of,
    heading_of,
    sentence_on,
)
from pipeline.grader.reports.standings import Standing
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator

_MOST_UNUSED = 20


class Section(NamedTuple):
    """The part of a letter that is about one exercise."""

    number: int
    heading: str
    verdict: str
    score: str  # empty if there is none
    sentence: str
    blocks: list[Block]


class Letter(NamedTuple):
    """One student's or group's feedback, already translated into the reader's language."""

    title: str
    grade: str
    changes: list[str]
    sections: list[Section]
    unused: list[str]  # files, each with the reason
    unused_heading: str

    @property
    def details(self) -> list[Section]:
        """Return the sections that have details, with those not accepted first."""
        detailed = (each for each in self.sections if each.blocks)
        return sorted(detailed, key=lambda each: each.verdict == "AC")


def letter_to(standing: Standing, results: Results, say: Translator) -> Letter:
    """Return one student's feedback. `results` must already be stripped of hidden tests."""
    sections = [
        Section(
            number,
            say(heading_of(suite)),
            each.verdict,
            "" if each.score is None else say(joined(" / ", each.score, 100)),
            say(sentence_on(each, standing, results.scale)),
            [block.translated(say) for block in _blocks(each, suite, results)],
        )
        for number, (each, suite) in enumerate(
            zip(standing.submissions, results.problems, strict=True), 1
        )
    ]
    student, scale = standing.student, results.scale
    unused, title = list(map(say, _unused(student))), say(UNUSED)
    if group := standing.submissions[0].group:  # members share a letter; their grades may differ
        grade = grade_out_of(scale, student.computed_grade)
        said = Text("The group's grade, before lateness and adjustments: {grade}", grade=grade)
        return Letter(group, say(said), [], sections, unused, title)
    grade, changes = grade_out_of(scale, student.grade), changes_to(student, scale)
    if student.kept_grade:
        computed = None if student.grade is None else Text("the tests give {grade}", grade=grade)
        changes.append(joined("; ", Text("the teacher gave this grade"), computed))
    said = Text("Grade: {grade}", grade=student.kept_grade or grade)
    return Letter(standing.label, say(said), list(map(say, changes)), sections, unused, title)


def _unused(student: StudentResult) -> list[Text]:
    lines = [joined(": ", each.file, each.why) for each in student.unused[:_MOST_UNUSED]]
    if more := len(student.unused) - len(lines):
        lines.append(Text("and {count} more", count=more))
    return lines


def _blocks(submission: SubmissionResult, suite: SuiteSummary, results: Results) -> Iterator[Block]:
    explainer = Explainer(submission, suite)
    yield from explainer.facts()
    if submission.verdict == "CE" and not submission.was_tried:
        yield from explainer.at_home(None)
    if failure := explainer.smallest_failure():
        title = Text("A small input on which the program fails")
        if name := failure.result.name:
            title = Text("The smallest test that fails: {name}", name=suite.titles[name])
        yield heading(title)
        yield from explainer.run(*failure)
        yield from explainer.at_home(failure)
    yield from explainer.failures()
    yield from explainer.advice()
    if submission.language:
        yield from map(aside, conditions(results, submission))
