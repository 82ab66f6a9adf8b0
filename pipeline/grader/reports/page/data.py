"""Converts what was run into data for the page's script. No adjustment changes any of it.

Many students make the same mistake, so blocks, explanations and sources are each stored once, and
are referred to by their indexes in those lists.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

from pipeline.grader.judging.insight_results import Mistake, OfStudents, SimilarPair
from pipeline.grader.judging.results import ExerciseSummary, Results, SubmissionResult
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.reports.blocks import Block, line, listing
from pipeline.grader.reports.explaining import HINT, Explainer
from pipeline.grader.reports.hints import hint_on_compiling
from pipeline.grader.reports.insights import (
    Insights,
    describe_doubt,
    describe_mistake,
    describe_probe,
    describe_similarity,
    earlier_label,
    trait_kind,
    trait_rarity,
)
from pipeline.grader.reports.page.highlighting import HighlightedCode, styles_of
from pipeline.grader.reports.page.words import WORDS
from pipeline.grader.reports.phrases import VERDICTS, exercise_heading, exercise_name
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.display import printable, printable_lines
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator

_Item = TypeVar("_Item", bound=Hashable)
_Found = TypeVar("_Found", bound=OfStudents)
_COMPARISONS = {
    "lines": Text("compared by lines"),
    "unit-tests": Text("judged by unit tests"),
    "exact": Text("compared byte for byte"),
    "tokens": Text("compared by tokens"),
    "relaxed": Text("prompts and labels ignored"),
    "spaced": Text("compared by the tokens of each line"),
    "by-case": Text("compared as each case says"),
    "checker": Text("judged by a checker"),
    "interactor": Text("judged by an interactor"),
}


def page_data(results: Results, say: Translator, workers: int) -> dict[str, Any]:
    collector = _Collector(results)
    standings = standings_of(results)
    students = [collector.student(each) for each in standings]
    insights = Insights(results, standings)
    exercises = [
        _exercise(each, results, say) | _insights(each, insights, collector, say)
        for each in results.problems
    ]
    sources = list(collector.sources)
    return {
        "words": {key: say(text) for key, text in WORDS.items()},
        "verdicts": {code: say(name) for code, name in VERDICTS.items()},
        "scale": {"maximum": results.scale.maximum, "steps": results.scale.steps},
        "exercises": exercises,
        "students": students,
        "explanations": list(collector.explanations),
        "blocks": [each.translated(say) for each in collector.blocks],
        "sources": [
            {"text": source.text, "styles": styles}
            for source, styles in zip(sources, styles_of(sources, workers), strict=True)
        ],
    }


def _exercise(suite: ExerciseSummary, results: Results, say: Translator) -> dict[str, Any]:
    hidden, generated = set(suite.hidden), Text("generated tests") if suite.is_generated else None
    contradicted = suite.wrong_keys if suite.accepts_either_key else []
    doubts = {
        e.name: Text("your solution gives another answer: {said}", said=e.note)
        for e in contradicted
    }
    doubts |= {
        e.test: describe_doubt(e, suite)
        for e in results.doubtful_keys
        if e.problem == suite.problem
    }
    return {
        "key": suite.problem or "",
        "name": say(exercise_name(suite.problem)),
        "heading": say(exercise_heading(suite)),
        "comparison": say(joined(", ", generated, _COMPARISONS[suite.compare])),
        "tests": [
            {
                "key": name,
                "name": say(_short_title(name, suite)),
                "hidden": name in hidden,
                "doubt": say(doubts.get(name)),
            }
            for name in suite.tests
        ],
    }


def _short_title(test: str, suite: ExerciseSummary) -> str:
    """Return a test's name without the file and the class that all the unit tests share."""
    return test.removeprefix(suite.shared_prefix) if suite.shared_prefix else suite.titles[test]


def _insights(
    suite: ExerciseSummary, insights: Insights, collector: "_Collector", say: Translator
) -> dict[str, Any]:
    """Return an exercise's insights. Students are given by their indexes in the class."""

    def shown(found: OfStudents, title: str, test: str) -> dict[str, Any]:
        first = insights.standings[insights.indexes_of(found)[0]]
        submission = first.record.submissions[suite.problem]
        blocks: Iterable[Block] = Explainer(submission, suite).anonymous(test)
        if isinstance(found, Mistake) and found.compiler_error:
            hint = hint_on_compiling(submission.compiler_output, submission.language) or ""
            blocks, test = [listing(Text("Compiler"), found.compiler_error), line(HINT, hint)], ""
        return {
            "title": say(title),
            "students": insights.indexes_of(found),
            "test": test,
            "example": collector.explanation(blocks),
        }

    def own(found: Iterable[_Found]) -> list[_Found]:
        return [each for each in found if each.problem == suite.problem]

    results = insights.results
    return {
        "doubts": [shown(e, describe_doubt(e, suite), e.test) for e in own(results.doubtful_keys)],
        "mistakes": [
            shown(e, describe_mistake(e, suite), e.example) for e in own(results.mistakes)
        ],
        "exposed": _exposed(suite, insights, say),
        "pairs": [_pair(each, insights, collector, say) for each in own(results.similar)],
    }


def exposed_data(results: Results, say: Translator) -> list[list[dict[str, Any]]]:
    """Return, for each exercise, the part of the page's data that says whom a probe exposed."""
    insights = Insights(results, standings_of(results))
    return [_exposed(each, insights, say) for each in results.problems]


def _exposed(suite: ExerciseSummary, insights: Insights, say: Translator) -> list[dict[str, Any]]:
    probes = (e for e in insights.results.probes if e.problem == suite.problem and e.names)
    return [{"title": say(describe_probe(e)), "students": insights.indexes_of(e)} for e in probes]


def _pair(
    pair: SimilarPair, insights: Insights, collector: "_Collector", say: Translator
) -> dict[str, Any]:
    earlier = pair.earlier
    return {
        "students": insights.indexes_of(pair),
        "earlier": earlier
        and {
            "name": say(earlier_label(earlier)),
            "files": collector.files(earlier.sources, earlier.language),
        },
        "title": say(describe_similarity(pair)),
        "passages": [
            [[printable(e.file), e.first_line, e.last_line] for e in side] for side in pair.passages
        ],
        "traits": [
            [say(trait_kind(each)), printable_lines(each.text), say(trait_rarity(each))]
            for each in pair.traits
        ],
    }


class _Collector:
    """Builds each student's data, and collects the distinct blocks, explanations and sources."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._shared: dict[tuple[str | None, ...], int] = {}  # explanations that fit any program
        self.blocks: dict[Block, int] = {}
        self.explanations: dict[tuple[int, ...], int] = {}
        self.sources: dict[HighlightedCode, int] = {}

    def student(self, standing: Standing) -> dict[str, Any]:
        own = zip(standing.submissions, self._results.problems, strict=True)
        return {
            "name": standing.label,
            "id": standing.student.student_id or "",
            "submissions": [self._submission(*each) for each in own],
        }

    def _submission(self, submission: SubmissionResult, suite: ExerciseSummary) -> dict[str, Any]:
        explainer = Explainer(submission, suite)
        build = submission.build
        smallest, example = explainer.smallest_failure(), explainer.counterexample()
        closing = list(explainer.advice())
        if build and build.command:
            closing.append(listing(Text("Build command"), build.command))
        return {
            "verdict": submission.verdict,
            "tried": submission.was_tried,
            "handedIn": bool(submission.choice) or submission.score is None,
            "facts": self.explanation(explainer.facts()),
            "closing": self.explanation(closing),
            "example": self.explanation(explainer.run(*example)) if example else None,
            "smallest": smallest.result.name if smallest else None,
            "cells": [self._cell(explainer, test) for test in submission.tests],
            "files": self.files(submission.sources, submission.language or ""),
        }

    def files(self, sources: Mapping[str, str], language: str) -> list[list[Any]]:
        """Return each file's name, and the index of its source."""
        return [
            [
                printable(file),
                _index_of(HighlightedCode(language, printable_lines(text)), self.sources),
            ]
            for file, text in sources.items()
        ]

    def _cell(self, explainer: Explainer, test: TestResult) -> list[Any]:
        """Return one test's result as a list, which is compact: there may be 100,000 of them.

        `cellOf` in the script names its items.
        """
        problem, data = explainer.suite.problem, explainer.suite.data.get(test.name)
        key = (problem, test.name, test.verdict, test.message)
        has_own_details = test.is_own_failure or test.got or test.stderr or test.assertion
        explanation = None if has_own_details else self._shared.get(key)
        if explanation is None:
            explanation = self.explanation(explainer.run(test, data))
        if not has_own_details:
            self._shared[key] = explanation
        crash = [printable(test.crashed_at.file), test.crashed_at.line] if test.crashed_at else []
        return [test.verdict, explanation, test.cpu_ms, test.memory_kb, *crash]

    def explanation(self, blocks: Iterable[Block]) -> int:
        return _index_of(tuple(_index_of(each, self.blocks) for each in blocks), self.explanations)


def _index_of(item: _Item, indexes: dict[_Item, int]) -> int:
    return indexes.setdefault(item, len(indexes))
