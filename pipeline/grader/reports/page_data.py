"""Converts the results into the data for the page's script, translated for the reader.

Many students make the same mistake, so blocks, explanations and sources are each stored once, and
are referred to by their indexes in those lists.
"""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from pipeline.grader.judging.results import Results, SubmissionResult, SuiteSummary, TestResult
from pipeline.grader.judging.revealed import OfStudents
from pipeline.grader.reports import phrases
from pipeline.grader.reports.blocks import Block, listing
from pipeline.grader.reports.explaining import Explainer
from pipeline.grader.reports.highlighting import HighlightedCode, styles_of
from pipeline.grader.reports.revealed import Revealed, doubt_in, finding_of, likeness_of, mistake_in
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.display import printable, printable_lines
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator

_Item = TypeVar("_Item", bound=Hashable)
_Found = TypeVar("_Found", bound=OfStudents)
_WORDS = {
    "name": Text("Name"),
    "grade": Text("Grade"),
    "score": Text("Score"),
    "verdict": Text("Verdict"),
    "lateness": Text("Lateness"),
    "adjustments": Text("Adjustments"),
    "review": Text("review"),
    "sortBy": Text("Sort by"),
    "search": Text("Search by name"),
    "show": Text("Show"),
    "everyone": Text("Everyone"),
    "notAccepted": Text("Not accepted"),
    "forReview": Text("For review"),
    "late": Text("Late"),
    "failedOnly": Text("Only tests that someone failed"),
    "shown": Text("shown"),
    "keys": Text("The arrow keys move, Enter opens a result, and Esc comes back."),
    "back": Text("Back to the list"),
    "exercises": Text("The student's exercises"),
    "tests": Text("Tests"),
    "test": Text("Test"),
    "hidden": Text("hidden"),
    "example": Text("A small input on which the program fails"),
    "smallInput": Text("small input"),
    "source": Text("Source code"),
    "students": Text("Students"),
    "mistakes": Text("Mistakes that several students share"),
    "doubts": Text("Doubtful keys"),
    "exposed": Text("Accepted programs that fail on another input"),
    "alike": Text("Programs that are alike"),
    "caution": Text(
        "Likeness is a reason to read, and shows nothing by itself: students also learn from the"
        " same examples. Marked lines have the same form in both, and few others wrote them."
    ),
}


def page_data(results: Results, say: Translator, workers: int) -> dict[str, Any]:
    collector = _Collector(results, say)
    standings = standings_of(results)
    students = [collector.student(each) for each in standings]
    revealed = Revealed(results, standings)
    exercises = [_exercise(each, say) | _revealed(each, revealed, say) for each in results.problems]
    sources = list(collector.sources)
    return {
        "words": {key: say(text) for key, text in _WORDS.items()},
        "verdicts": {code: say(name) for code, name in phrases.VERDICTS.items()},
        "exercises": exercises,
        "students": students,
        "explanations": list(collector.explanations),
        "blocks": [each.translated(say) for each in collector.blocks],
        "sources": [
            {"text": source.text, "styles": styles}
            for source, styles in zip(sources, styles_of(sources, workers), strict=True)
        ],
    }


def _exercise(suite: SuiteSummary, say: Translator) -> dict[str, Any]:
    hidden = set(suite.hidden)
    return {
        "key": suite.problem or "",
        "name": say(phrases.name_of(suite.problem)),
        "heading": say(phrases.heading_of(suite)),
        "tests": [
            {"key": name, "name": say(phrases.short_title(name, suite)), "hidden": name in hidden}
            for name in suite.tests
        ],
    }


def _revealed(suite: SuiteSummary, revealed: Revealed, say: Translator) -> dict[str, Any]:
    """Return an exercise's insights. Students are given by their indexes in the class."""

    def case(found: OfStudents, title: str, test: str) -> dict[str, Any]:
        return {"title": say(title), "students": revealed.places_of(found), "test": test}

    def own(found: Iterable[_Found]) -> list[_Found]:
        return [each for each in found if each.problem == suite.problem]

    results = revealed.results
    return {
        "doubts": [case(e, doubt_in(e, suite), e.test) for e in own(results.doubtful_keys)],
        "mistakes": [case(e, mistake_in(e, suite), e.example) for e in own(results.mistakes)],
        "exposed": [case(e, finding_of(e), "") for e in own(results.probes) if e.names],
        "pairs": [
            {
                "students": revealed.places_of(pair),
                "title": say(likeness_of(pair)),
                "passages": [
                    [[printable(e.file), e.first_line, e.last_line] for e in side]
                    for side in pair.passages
                ],
            }
            for pair in own(results.similar)
        ],
    }


class _Collector:
    """Builds each student's data, and collects the distinct blocks, explanations and sources."""

    def __init__(self, results: Results, say: Translator) -> None:
        self._results = results
        self._say = say
        self._without_output: dict[tuple[str | None, ...], int] = {}
        self.blocks: dict[Block, int] = {}
        self.explanations: dict[tuple[int, ...], int] = {}
        self.sources: dict[HighlightedCode, int] = {}

    def student(self, standing: Standing) -> dict[str, Any]:
        student, scale, say = standing.student, self._results.scale, self._say
        adjustments = phrases.adjustments_of(student, scale)
        if student.kept_grade:
            adjustments.append(Text("{grade} stays in the worksheet", grade=student.kept_grade))
        if student.grade != student.computed_grade and student.computed_grade is not None:
            computed = phrases.grade_on(scale, student.computed_grade)
            adjustments.append(Text("computed: {grade}", grade=computed))
        return {
            "name": standing.label,
            "id": student.student_id or "",
            "grade": student.grade,
            "shortGrade": say(phrases.grade_on(scale, student.grade)),
            "longGrade": say(phrases.grade_out_of(scale, student.grade)),
            "daysLate": student.days_late or 0,
            "lateness": say(phrases.lateness_of(student)),
            "adjustments": say(joined("; ", *adjustments)),
            "submissions": [
                self._submission(standing, *each)
                for each in zip(standing.submissions, self._results.problems, strict=True)
            ],
        }

    def _submission(
        self, standing: Standing, submission: SubmissionResult, suite: SuiteSummary
    ) -> dict[str, Any]:
        explainer = Explainer(submission, suite)
        build, scale = submission.build, self._results.scale
        smallest, example = explainer.smallest_failure(), explainer.counterexample()
        closing = list(explainer.advice())
        if build and build.command:
            closing.append(listing(Text("Build command"), build.command))
        return {
            "verdict": submission.verdict,
            "verdictName": self._say(phrases.verdict_of(submission)),
            "score": submission.score,
            "review": submission.review is not None,
            "tried": submission.was_tried,
            "mark": self._say(phrases.mark_of(submission, standing, scale)),
            "sentence": self._say(phrases.sentence_on(submission, standing, scale)),
            "facts": self._explanation(explainer.facts()),
            "closing": self._explanation(closing),
            "example": self._explanation(explainer.run(*example)) if example else None,
            "smallest": smallest.result.name if smallest else None,
            "cells": [self._cell(explainer, test) for test in submission.tests],
            "files": [
                [
                    printable(file),
                    _place(
                        HighlightedCode(submission.language or "", printable_lines(text)),
                        self.sources,
                    ),
                ]
                for file, text in submission.sources.items()
            ],
        }

    def _cell(self, explainer: Explainer, test: TestResult) -> list[Any]:
        """Return one test's result as a list, which is compact: there may be 100,000 of them.

        `cellOf` in the script names its items.
        """
        problem, data = explainer.suite.problem, explainer.suite.data.get(test.name)
        key = (problem, test.name, test.verdict, test.message)
        has_own_details = test.got or test.stderr or test.assertion
        explanation = None if has_own_details else self._without_output.get(key)
        if explanation is None:
            explanation = self._explanation(explainer.run(test, data))
        if not has_own_details:
            self._without_output[key] = explanation
        crash = [printable(test.crashed_at.file), test.crashed_at.line] if test.crashed_at else []
        return [test.verdict, explanation, test.cpu_ms, test.memory_kb, *crash]

    def _explanation(self, blocks: Iterable[Block]) -> int:
        return _place(tuple(_place(each, self.blocks) for each in blocks), self.explanations)


def _place(item: _Item, places: dict[_Item, int]) -> int:
    return places.setdefault(item, len(places))
