"""Inputs that are made from an exercise's own tests, and what keeps them from accusing wrongly.

Nothing validates such an input. So it is dropped if the reference misbehaves on it, or if the
accepted programs scatter: both are signs that the statement forbids it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.preparation.answers import more_tests
from pipeline.grader.exercises.suggested import is_suggested
from pipeline.grader.insights.probing.contents import Contents, contents_of, input_as_given, size_of
from pipeline.grader.insights.probing.shapes import inputs_like
from pipeline.grader.insights.probing.shapes.inferring import Clues
from pipeline.grader.insights.probing.shapes.values import is_number
from pipeline.grader.judging.results import TestResult

_MOST_READ = 64 << 10  # bytes of the tests' inputs
_MOST_REORDERED = 8  # tests, and numbers in each
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_NOT_A_NUMBER = re.compile(rb"(?i)\b(?:nan|inf|infinity)\b")


class Imitator:
    """Makes inputs like an exercise's smaller tests."""

    def __init__(self, exercise: Exercise, context: GradingContext) -> None:
        self._exercise, self._context = exercise, context
        self._models = list(_models_of(exercise, context))
        self._usual_signs = {sign for e in self._models for sign in _signs_of_trouble(e.answer)}

    def inputs(self) -> Iterator[bytes]:
        tests = [each.input.decode() for each in self._models]
        clues = Clues(self._keywords(), self._is_symmetric())
        return (each.encode() for each in inputs_like(tests, clues))

    def is_answer_usual(self, test: PreparedTest) -> bool:
        """Return whether the reference's answer shows no sign of trouble that the tests' lack."""
        if not (self._exercise.programs.solution or self._exercise.has_solver):
            return True  # there is no answer yet
        return _signs_of_trouble(contents_of(test, self._context).answer) <= self._usual_signs

    def _keywords(self) -> set[str]:
        solution = self._exercise.programs.solution
        sources = solution.as_written.files.values() if solution else []
        return {"".join(each).casefold() for text in sources for each in _STRING.findall(text)}

    def _is_symmetric(self) -> bool:
        """Return whether the inputs are a few numbers whose order changes no answer."""
        inputs = [each.input.decode() for each in self._models[:_MOST_REORDERED]]
        counts = {len(each.split()) for each in inputs}
        are_few = len(counts) == 1 and 1 < min(counts) <= _MOST_REORDERED
        if not (are_few and all(is_number(word) for each in inputs for word in each.split())):
            return False
        variants = [_reorderings(each) for each in inputs]
        tests = more_tests(self._exercise, chain(*variants), self._context)
        answers = dict(_as_given(each, self._context) for each in tests)
        return all(
            answers.get(own[0]) and answers.get(each) == answers[own[0]]
            for own in variants
            for each in own
        )


def do_scatter(runs: Sequence[TestResult]) -> bool:
    """Return whether the accepted programs' runs on one input cast doubt on that input.

    They do if most disagree with the reference, unless those all make one mistake that some avoid.
    """
    tried = [each for each in runs if each.verdict not in ("NO", "JE", "CE")]
    failures = Counter((e.verdict, e.output_digest) for e in tried if e.verdict != "AC")
    agreeing = len(tried) - failures.total()
    is_outvoted = failures.total() > agreeing + 1  # the reference has a vote too
    return is_outvoted and (len(failures) > 1 or not agreeing)


def _models_of(exercise: Exercise, context: GradingContext) -> Iterator[Contents]:
    """Yield the teacher's own tests that are text, from the smallest, until enough is read."""
    own = [e for e in exercise.tests if e.digest and not is_suggested(e.name)]
    room = _MOST_READ
    for test in sorted(own, key=lambda each: size_of(each, context)):
        room -= size_of(test, context)
        if room < 0:
            return
        with suppress(UnicodeDecodeError):
            contents = _as_given(test, context)
            contents.input.decode()
            yield contents


def _as_given(test: PreparedTest, context: GradingContext) -> Contents:
    return contents_of(test, context)._replace(input=input_as_given(test, context))


def _reorderings(text: str) -> list[bytes]:
    """Return an input as it is, with its first two numbers swapped, and with all moved along."""
    first, second, *rest = text.split()
    layout = re.sub(r"\S+", "{}", text)
    orders = [[first, second, *rest], [second, first, *rest], [second, *rest, first]]
    return [layout.format(*each).encode() for each in orders]


def _signs_of_trouble(answer: bytes) -> set[bytes]:
    """Return each word for a number that is none; or an empty one, if the answer is blank."""
    return set(_NOT_A_NUMBER.findall(answer.lower())) if answer.strip() else {b""}
