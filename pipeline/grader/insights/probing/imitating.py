"""Makes inputs from an exercise's own tests, and drops those that may be invalid.

Nothing validates such an input. So it is dropped if the reference misbehaves on it, or if the
accepted programs disagree widely: both are signs that the statement forbids it.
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
from pipeline.grader.insights.probing.contents import answer_path, input_as_given, input_size
from pipeline.grader.insights.probing.majority import has_run
from pipeline.grader.insights.probing.shapes import inputs_like
from pipeline.grader.insights.probing.shapes.inferring import Clues
from pipeline.grader.insights.probing.shapes.values import is_number
from pipeline.grader.judging.run_results import TestResult

_MOST_READ = 64 << 10  # bytes of the tests' inputs
_MOST_REORDERED = 8  # tests, and numbers in each
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_NOT_A_NUMBER = re.compile(rb"(?i)\b(?:nan|inf|infinity)\b")


class Imitator:
    """Makes inputs like an exercise's smaller tests."""

    def __init__(self, exercise: Exercise, context: GradingContext) -> None:
        self._exercise, self._context = exercise, context
        models = dict(_smallest_inputs(exercise, context))
        self._inputs = list(models.values())
        self._usual_signs = {sign for test in models for sign in self._signs_of_trouble(test)}

    def inputs(self) -> Iterator[bytes]:
        clues = Clues(self._keywords(), self._is_symmetric())
        return (each.encode() for each in inputs_like(self._inputs, clues))

    def is_answer_usual(self, test: PreparedTest) -> bool:
        """Return whether the reference's answer is blank, `nan` or `inf` only as some test's is."""
        if not (self._exercise.programs.solution or self._exercise.has_solver):
            return True  # there is no answer yet
        return self._signs_of_trouble(test) <= self._usual_signs

    def _signs_of_trouble(self, test: PreparedTest) -> set[bytes]:
        """Return each `nan` or `inf` in a test's answer; or an empty word, if it is blank."""
        answer = answer_path(test, self._context).read_bytes()
        return set(map(bytes.lower, _NOT_A_NUMBER.findall(answer))) if answer.strip() else {b""}

    def _keywords(self) -> set[str]:
        """Return the solution's string literals, which an input may have to spell exactly."""
        solution = self._exercise.programs.solution
        sources = solution.as_written.files.values() if solution else []
        return {"".join(each).casefold() for text in sources for each in _STRING.findall(text)}

    def _is_symmetric(self) -> bool:
        """Return whether the inputs are a few numbers whose order changes no answer."""
        inputs = self._inputs[:_MOST_REORDERED]
        counts = {len(each.split()) for each in inputs}
        are_few = len(counts) == 1 and 1 < min(counts) <= _MOST_REORDERED
        if not (are_few and all(is_number(word) for each in inputs for word in each.split())):
            return False
        variants = [_reorderings(each) for each in inputs]
        answers = {
            input_as_given(test, self._context): answer_path(test, self._context).read_bytes()
            for test in more_tests(self._exercise, chain(*variants), self._context)
        }
        return all(
            answers.get(own[0]) and answers.get(each) == answers[own[0]]
            for own in variants
            for each in own
        )


def casts_doubt(runs: Sequence[TestResult]) -> bool:
    """Return whether the accepted programs' runs on one input cast doubt on that input.

    They do if most disagree with the reference. The exception is a common mistake: all of those
    fail in the same way, and at least one program passes.
    """
    tried = list(filter(has_run, runs))
    failures = Counter((e.verdict, e.output_digest) for e in tried if e.verdict != "AC")
    agreeing = len(tried) - failures.total()
    is_outvoted = failures.total() > agreeing + 1  # the reference has a vote too
    return is_outvoted and (len(failures) > 1 or not agreeing)


def _smallest_inputs(
    exercise: Exercise, context: GradingContext
) -> Iterator[tuple[PreparedTest, str]]:
    """Yield the teacher's own tests whose inputs are text, from the smallest, up to a limit."""
    own = [e for e in exercise.tests if e.digest and not is_suggested(e.name)]
    room = _MOST_READ
    for test in sorted(own, key=lambda each: input_size(each, context)):
        room -= input_size(test, context)
        if room < 0:
            return
        with suppress(UnicodeDecodeError):
            yield test, input_as_given(test, context).decode()


def _reorderings(text: str) -> list[bytes]:
    """Return an input as it is, with its first two numbers swapped, and with all moved along."""
    first, second, *rest = text.split()
    layout = re.sub(r"\S+", "{}", text)
    orders = [[first, second, *rest], [second, first, *rest], [second, *rest, first]]
    return [layout.format(*each).encode() for each in orders]
