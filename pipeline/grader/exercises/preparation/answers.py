"""The last step of preparing: validates the tests, and writes and checks their answers."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from natsort import natsorted

from pipeline.compare import relaxed
from pipeline.compare.answers import vocabulary_of
from pipeline.compare.solver import contradicted_sample
from pipeline.errors import PipelineError, ProblemError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.preparation.answer_writer import AnswerWriter, WrittenTest
from pipeline.grader.exercises.preparation.commas import notes_on_commas
from pipeline.grader.exercises.preparation.generating import inputs_from
from pipeline.grader.exercises.programs import started, started_checker
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.text import joined
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.encoding import decoded

_UNGRADED_SEEDS = range(1_000_001, 1_000_061)  # no graded test has these
_LARGEST_UNGRADED = 2000  # bytes; a larger counterexample explains nothing
_ANSWERS_READ, _ANSWERS_READ_FOR_HINT = 4 << 20, 8 << 10  # bytes in all, for the vocabulary


class Purpose(Enum):
    """What an exercise is prepared for. Inputs are copied only where something will read them."""

    PROGRAMS = auto()
    ANSWER_FILES = auto()
    AUDIT = auto()  # of the teacher's own answers and solutions


def unwritten_tests(exercise: Exercise) -> dict[int, PreparedTest]:
    """Return the tests in their natural order, each by its index in `test_cases`."""
    prefix, tests = secrets.token_hex(6), {}  # the prefix keeps the exercises' files apart
    for at, given in natsorted(
        enumerate(exercise.test_cases), key=lambda each: _sort_key(each[1], exercise)
    ):
        name = given.shown_name
        is_hidden = name in exercise.hidden
        tests[at] = PreparedTest(name, f"{prefix}-{at}", is_hidden=is_hidden, setup=given.setup)
    return tests


def _sort_key(test: TestCase, exercise: Exercise) -> tuple[bool, str]:
    """Sort by name; but the unit tests of a file keep their order, on which they may depend."""
    return (test.name in exercise.hidden, test.file) if test.is_unit else (False, test.name)


def with_answers(exercise: Exercise, context: GradingContext, purpose: Purpose) -> Exercise:
    """Return the exercise with its `tests`. Raises `PipelineError` if its own code fails."""
    problem, programs = exercise.problem, exercise.programs
    if problem and exercise.has_solver:
        sample = contradicted_sample(problem, context.max_answer_size)
        if sample:
            raise ProblemError(joined(", ", problem.name, sample))
    is_audit, is_relaxed = purpose is Purpose.AUDIT, exercise.comparison.mode == "relaxed"
    is_for_programs = purpose is Purpose.PROGRAMS or (is_audit and bool(exercise.solutions))
    has_programs = bool(programs.solution or programs.checker)
    keeps_inputs = is_for_programs or has_programs or is_relaxed or exercise.has_checker
    if is_relaxed:  # the teacher's answers are compared with the reference's
        exercise = _with_vocabulary(exercise, [e.answer for e in exercise.test_cases if e.answer])
    tests = unwritten_tests(exercise)
    with _writer(exercise, context, keeps_inputs, is_audit) as writer:
        if has_programs:  # their sandboxes are open in this process, so it runs them
            written = [writer.write(exercise.test_cases[at], test) for at, test in tests.items()]
        else:
            written = _written_in_workers(writer, tests, context.workers)
        ungraded = list(_generated_ungraded_tests(writer, tests[0].stem)) if is_for_programs else []
    valid = [each.test for each in written if each.rejection is None]
    if is_relaxed or is_for_programs:
        paths = [f"{context.prepared}/{test.answer_file}" for test in valid if not test.fault]
        exercise = _with_vocabulary(exercise, paths)
    commas = notes_on_commas(exercise) if is_for_programs else []
    return replace(
        exercise,
        tests=valid,
        ungraded_tests=ungraded,
        inferences=[*exercise.inferences, *commas],
        invalid={each.test.name: each.rejection for each in written if each.rejection is not None},
        wrong_answers={each.test.name: each.wrong_answer for each in written if each.wrong_answer},
    )


def more_tests(
    exercise: Exercise, inputs: Iterable[bytes], context: GradingContext
) -> Iterator[PreparedTest]:
    """Yield tests that grade no one. An input that is invalid, or has no answer, is left out."""
    with _writer(exercise, context, keeps_inputs=True, is_audit=False) as writer:
        yield from filter(
            None, (_ungraded_test(writer, exercise.tests[0].stem, each) for each in inputs)
        )


@contextmanager
def _writer(
    exercise: Exercise, context: GradingContext, keeps_inputs: bool, is_audit: bool
) -> Iterator[AnswerWriter]:
    with (
        started(exercise.programs.solution, context.prepared) as solution,
        started_checker(exercise.programs.checker, context.prepared) as checker,
    ):
        validator = OutputValidator(exercise.problem, exercise.comparison, checker)
        yield AnswerWriter(exercise, context, validator, solution, keeps_inputs, is_audit)


def _ungraded_test(writer: AnswerWriter, prefix: str, text: bytes) -> PreparedTest | None:
    """Write a test for one more input. Return None if that is invalid, or has no sure answer."""
    stem = f"{prefix}-{hashlib.sha256(text).hexdigest()[:16]}"
    path = writer.context.scratch / stem
    path.write_bytes(text)
    with suppress(PipelineError):
        written = writer.write(TestCase("", "", "", str(path), None), PreparedTest(stem, stem))
        if written.rejection is None and not (written.test.fault or written.test.has_second_answer):
            return written.test
    return None


def _written_in_workers(
    writer: AnswerWriter, tests: dict[int, PreparedTest], workers: int
) -> list[WrittenTest]:
    def write(at: int) -> WrittenTest:
        return writer.write(writer.exercise.test_cases[at], tests[at])

    written = {}
    for at, result in map_in_batches(write, list(tests), workers):
        if isinstance(result, Lost):
            result = WrittenTest(tests[at]._replace(fault=result.reason))
        written[at] = result
    return [written[at] for at in tests]


def _generated_ungraded_tests(writer: AnswerWriter, prefix: str) -> Iterator[PreparedTest]:
    """Yield more of the generator's inputs. They grade no one, so a failure only ends them."""
    exercise, context = writer.exercise, writer.context
    generator = exercise.programs.generator
    can_answer = exercise.can_make_answers and exercise.config.input != "code"
    if generator is None or not can_answer or not context.shrink_time:
        return
    deadline = time.monotonic() + context.shrink_time
    with suppress(PipelineError):
        for _, text in inputs_from(generator, _UNGRADED_SEEDS, context.prepared):
            if len(text) <= _LARGEST_UNGRADED and (test := _ungraded_test(writer, prefix, text)):
                yield test
            if time.monotonic() > deadline:
                break


def _with_vocabulary(exercise: Exercise, answers: list[str]) -> Exercise:
    """Return the exercise with the words that tell its answers apart, such as `SIM` and `NAO`.

    Unless the comparison is `relaxed`, they serve only for a hint, so a few small answers are read.
    """
    comparison = exercise.comparison
    room = _ANSWERS_READ if comparison.mode == "relaxed" else _ANSWERS_READ_FOR_HINT
    texts = []
    for size, path in sorted((Path(each).stat().st_size, each) for each in answers):
        if size <= min(room, relaxed.LARGEST):
            texts.append(decoded(Path(path).read_bytes()))
            room -= size
    return replace(exercise, comparison=replace(comparison, vocabulary=vocabulary_of(texts)))
