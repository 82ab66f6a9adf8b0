"""A suite: one exercise's tests, validated, with their keys, in a folder that can travel."""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from pipeline.checking.assessing import assess
from pipeline.checking.options import Comparison
from pipeline.checking.solver import contradicted_sample
from pipeline.checking.verdicts import Mismatch
from pipeline.errors import ProblemError
from pipeline.exercises.model import Exercise, Pair
from pipeline.kit.problem import defines
from pipeline.kit.solving import clean_form, solve
from pipeline.messages.display import printable
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.diagnostics import Diagnostic, Rejected
from pipeline.reading.encoding import text_blocks, wide_encoding
from pipeline.reading.source import Source, open_source


class Test(NamedTuple):
    name: str
    stem: str  # of its .in and .out files
    digest: str = ""  # of both; empty where the input is not kept
    fault: str | None = None  # why the problem's own code failed on it


@dataclass(frozen=True)
class Suite:
    exercise: Exercise
    comparison: Comparison
    tests: list[Test]
    invalid: dict[str, list[Diagnostic]]  # the tests that are left out, by name
    wrong_keys: dict[str, Mismatch]  # the teacher's keys that the solver disagrees with


@dataclass(frozen=True)
class Preparation:
    """How suites are prepared."""

    folder: Path
    comparison: Comparison
    max_answer_size: int
    is_for_programs: bool  # or else only answer files are checked


class _Prepared(NamedTuple):
    test: Test
    rejection: list[Diagnostic] | None = None
    wrong_key: Mismatch | None = None


def prepare(exercise: Exercise, prefix: str, how: Preparation, workers: int) -> Suite:
    """A known problem's solver gives the keys. Otherwise the teacher's are used as they are."""
    pairs = natsorted(exercise.pairs, key=lambda pair: pair.name)
    tests = [Test(printable(pair.name), f"{prefix}-{at}") for at, pair in enumerate(pairs)]
    indices = list(range(len(pairs)))
    done = {}
    for at, result in map_in_batches(
        lambda at: _prepare(exercise, pairs[at], tests[at], how), indices, workers
    ):
        if isinstance(result, Lost):
            result = _Prepared(tests[at]._replace(fault=result.reason))
        done[at] = result
    prepared = [done[at] for at in indices]
    valid = [each.test for each in prepared if each.rejection is None]
    problem = exercise.problem
    if problem and (fault := contradicted_sample(problem, how.max_answer_size)):
        valid = [test._replace(fault=f"{problem.name}, {fault}") for test in valid]
    return Suite(
        exercise,
        how.comparison,
        valid,
        invalid={each.test.name: each.rejection for each in prepared if each.rejection is not None},
        wrong_keys={each.test.name: each.wrong_key for each in prepared if each.wrong_key},
    )


@contextmanager
def opened(folder: Path, test: Test) -> Iterator[tuple[Source, Source]]:
    """The test's input (empty, where nothing needs it) and its key."""
    stem = f"{folder}/{test.stem}"
    with open_source(f"{stem}.out") as key:
        if not test.digest:
            yield Source(b""), key
            return
        with open_source(f"{stem}.in") as given:
            yield given, key


def _prepare(exercise: Exercise, pair: Pair, test: Test, how: Preparation) -> _Prepared:
    problem = exercise.problem
    try:
        test = _written(exercise, pair, test, how)
        if not problem or not pair.key:
            return _Prepared(test)
        with opened(how.folder, test) as (given, answer), open_source(pair.key) as key:
            return _Prepared(test, wrong_key=assess(problem, given, answer, key, how.comparison))
    except Rejected as rejected:
        return _Prepared(test, rejection=list(rejected.diagnostics))
    except (ProblemError, OSError) as fault:
        return _Prepared(test._replace(fault=str(fault)))


def _written(exercise: Exercise, pair: Pair, test: Test, how: Preparation) -> Test:
    problem, digest = exercise.problem, hashlib.sha256()

    def keep(suffix: str, blocks: Iterable[bytes]) -> None:
        with open(f"{how.folder}/{test.stem}{suffix}", "wb") as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
        digest.update(suffix.encode())

    with open_source(pair.input) as given:
        if problem:
            keep(".out", solve(problem, given, how.max_answer_size)[0])
        else:
            with open_source(pair.key or "") as key:
                keep(".out", key.blocks())
        if not how.is_for_programs and not (problem and defines(problem, "check")):
            return test
        keep(".in", [clean_form(problem, given)] if problem else _for_programs(given, how))
    return test._replace(digest=digest.hexdigest())


def _for_programs(given: Source, how: Preparation) -> Iterator[bytes]:
    """An input as a program would get it on the machine where it was saved."""
    head = given.read(0, 32)
    if head.startswith(codecs.BOM_UTF8) or wide_encoding(head):
        yield from text_blocks(given)
    elif how.comparison.mode == "exact":
        yield from given.blocks()
    else:
        held = b""
        for block in given.blocks():
            block = held + block
            held = b"\r" if block.endswith(b"\r") else b""
            yield block.removesuffix(held).replace(b"\r\n", b"\n")
        yield held
