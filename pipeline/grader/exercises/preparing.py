"""Prepares an exercise's suite: its tests are validated, and its keys written and checked."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from pipeline.compare import relaxed
from pipeline.compare.answers import vocabulary_of
from pipeline.compare.assessing import comparison_for
from pipeline.compare.options import Comparison
from pipeline.compare.solver import contradicted_sample
from pipeline.errors import PipelineError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.generating import inputs_from
from pipeline.grader.exercises.keys import KeyWriter, Written
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.programs import started, started_checker
from pipeline.grader.exercises.suites import ANSWER, PreparedTest, Suite
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.exercises.workshop import Workshop
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.kit.problem import defines
from pipeline.messages.display import printable
from pipeline.messages.text import joined
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.encoding import decoded

_SPARE_SEEDS = range(1_000_001, 1_000_061)  # apart from those of any test
_LARGEST_SPARE = 2000  # bytes; a larger input explains nothing
_KEYS_READ, _KEYS_READ_FOR_HINT = 4 << 20, 8 << 10  # bytes in all, for the vocabulary


class Purpose(NamedTuple):
    """What a suite is prepared for."""

    is_for_programs: bool = False  # or else only answer files are checked
    is_audit: bool = False
    spare_seconds: float = 0  # to make inputs in which counterexamples are looked for


def prepare(
    exercise: Exercise, prefix: str, shop: Workshop, purpose: Purpose, workers: int
) -> Suite:
    problem, equipment = exercise.problem, exercise.equipment
    comparison = comparison_for(problem, exercise.terms.comparison)
    test_cases = natsorted(exercise.test_cases, key=lambda test_case: test_case.name)
    names = [printable(test_case.name) for test_case in test_cases]
    tests = [
        PreparedTest(
            name, f"{prefix}-{at}", is_hidden=name in exercise.hidden, setup=test_cases[at].setup
        )
        for at, name in enumerate(names)
    ]
    fault = equipment.fault
    if problem and defines(problem, "solve") and not fault:
        sample = contradicted_sample(problem, shop.max_answer_size)
        fault = sample and joined(", ", problem.name, sample)
    if not fault:
        try:
            return _prepared(exercise, test_cases, tests, shop, purpose, workers)
        except NoSandbox:
            raise
        except PipelineError as failure:
            fault = str(failure)
    failed = [test._replace(fault=fault) for test in tests]
    return Suite(exercise, exercise.terms, comparison, failed, {}, {}, fault)


def _prepared(
    exercise: Exercise,
    test_cases: list[TestCase],
    tests: list[PreparedTest],
    shop: Workshop,
    purpose: Purpose,
    workers: int,
) -> Suite:
    problem, equipment = exercise.problem, exercise.equipment
    comparison = comparison_for(problem, exercise.terms.comparison)
    has_tools = bool(equipment.solution or equipment.checker)
    is_relaxed = comparison.mode == "relaxed"
    has_check = bool(problem and defines(problem, "check"))
    keeps_inputs = purpose.is_for_programs or has_tools or is_relaxed or has_check
    if is_relaxed:  # the teacher's keys are compared with the reference's answers
        comparison = _with_vocabulary(
            comparison, [test_case.answer for test_case in test_cases if test_case.answer]
        )
    with _key_writer(exercise, comparison, shop, keeps_inputs, purpose.is_audit) as writer:
        if has_tools:  # they have their sandboxes in this process
            written = list(map(writer.write, test_cases, tests))
        else:
            written = _written_in_workers(writer, test_cases, tests, workers)
        spares = list(_spares(writer, tests[0].stem, purpose.spare_seconds))
    valid = [each.test for each in written if each.rejection is None]
    if is_relaxed or purpose.is_for_programs:
        keys = [f"{shop.suites}/{test.stem}{ANSWER}" for test in valid if not test.fault]
        comparison = _with_vocabulary(comparison, keys)
    invalid = {each.test.name: each.rejection for each in written if each.rejection is not None}
    wrong_keys = {each.test.name: each.wrong_key for each in written if each.wrong_key}
    return Suite(exercise, exercise.terms, comparison, valid, invalid, wrong_keys, spares=spares)


def more_tests(suite: Suite, inputs: Iterable[bytes], shop: Workshop) -> Iterator[PreparedTest]:
    """They grade no one. An input that is invalid, or has no answer, is left out."""
    with _key_writer(suite.exercise, suite.comparison, shop, True, False) as writer:
        yield from filter(None, (_extra(writer, suite.tests[0].stem, each) for each in inputs))


@contextmanager
def _key_writer(
    exercise: Exercise, comparison: Comparison, shop: Workshop, keeps_inputs: bool, is_audit: bool
) -> Iterator[KeyWriter]:
    with (
        started(exercise.equipment.solution, shop.suites) as solution,
        started_checker(exercise.equipment.checker, shop.suites) as checker,
    ):
        validator = OutputValidator(exercise.problem, comparison, checker)
        yield KeyWriter(exercise, shop, validator, solution, keeps_inputs, is_audit)


def _extra(writer: KeyWriter, prefix: str, text: bytes) -> PreparedTest | None:
    stem = f"{prefix}-{hashlib.sha256(text).hexdigest()[:16]}"
    path = writer.shop.scratch / stem
    path.write_bytes(text)
    with suppress(PipelineError):
        written = writer.write(TestCase("", "", "", str(path), None), PreparedTest(stem, stem))
        if written.rejection is None and not written.test.fault:
            return written.test
    return None


def _written_in_workers(
    writer: KeyWriter, test_cases: list[TestCase], tests: list[PreparedTest], workers: int
) -> list[Written]:
    def write(at: int) -> Written:
        return writer.write(test_cases[at], tests[at])

    written = [Written(test) for test in tests]
    for at, result in map_in_batches(write, list(range(len(test_cases))), workers):
        if isinstance(result, Lost):
            result = Written(tests[at]._replace(fault=result.reason))
        written[at] = result
    return written


def _spares(writer: KeyWriter, prefix: str, seconds: float) -> Iterator[PreparedTest]:
    """More inputs of the generator's. They grade no one, so a failure only ends them."""
    generator, shop = writer.exercise.equipment.generator, writer.shop
    if generator is None or not seconds:
        return
    deadline = time.monotonic() + seconds
    with suppress(PipelineError):
        for _, text in inputs_from(generator, _SPARE_SEEDS, shop.suites):
            if len(text) <= _LARGEST_SPARE and (test := _extra(writer, prefix, text)):
                yield test
            if time.monotonic() > deadline:
                break


def _with_vocabulary(comparison: Comparison, keys: list[str]) -> Comparison:
    """For the hint on `relaxed`, the smaller keys are enough."""
    room = _KEYS_READ if comparison.mode == "relaxed" else _KEYS_READ_FOR_HINT
    texts = []
    for size, path in sorted((Path(each).stat().st_size, each) for each in keys):
        if size <= min(room, relaxed.LARGEST):
            texts.append(decoded(Path(path).read_bytes()))
            room -= size
    return replace(comparison, vocabulary=vocabulary_of(texts))
