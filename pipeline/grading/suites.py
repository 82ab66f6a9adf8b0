"""A suite: one problem's tests, validated, with their keys, in a folder that can travel."""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from natsort import natsorted

from pipeline.checking.assessing import assess, comparison_for
from pipeline.checking.options import Comparison
from pipeline.checking.solver import contradicted_sample
from pipeline.errors import ProblemError
from pipeline.grading.exercises import Exercise
from pipeline.grading.options import Options
from pipeline.grading.results import InvalidTest, SuiteSummary, TestResult, outcome
from pipeline.grading.roles import mark
from pipeline.grading.testsets import Pair
from pipeline.kit.problem import Problem, defines
from pipeline.kit.solving import clean_form, generate, solve
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.encoding import text_blocks, wide_encoding
from pipeline.reading.source import Source, open_source

SEED = 1


class Test(NamedTuple):
    name: str
    key: str
    stem: str  # of its .in and .out files
    digest: str = ""
    fault: str | None = None  # why the problem's own code failed on it


@dataclass(frozen=True)
class Suite:
    tests: list[Test]
    comparison: Comparison
    summary: SuiteSummary
    supplied: dict[str, str]  # the answers that came with the tests, by test name


class _Prepared(NamedTuple):
    test: Test | InvalidTest
    wrong_key: TestResult | None = None


def _generated_pairs(problem: Problem[Any], scratch: Path) -> list[Pair]:
    pairs = []
    for name, text in generate(problem, SEED):
        path = scratch / f"{problem.name}-{name}.in"
        path.write_bytes(text)
        pairs.append(Pair(name, mark(f"{name}.in").key, f"{name}.in", str(path), None))
    return pairs


def prepare(
    exercise: Exercise, prefix: str, folder: Path, options: Options, for_programs: bool
) -> Suite:
    """A known problem's solver gives the keys. Otherwise the supplied ones are used as they are."""
    problem, pairs = exercise.problem, exercise.pairs or []
    if problem and exercise.pairs is None:
        pairs = _generated_pairs(problem, folder.parent)
    how = comparison_for(problem, options.comparison)
    pairs = natsorted(pairs, key=lambda pair: pair.name)
    work = [(f"{prefix}-{number}", pair) for number, pair in enumerate(pairs)]
    keeps_input = for_programs or bool(problem and defines(problem, "check"))
    prepare_one = partial(_prepare, problem, folder, how, options.max_answer_size, keeps_input)
    done = {
        stem: result for (stem, _), result in map_in_batches(prepare_one, work, options.workers)
    }
    prepared = [
        _Prepared(Test(printable(pair.name), pair.key, stem, fault=result.reason))
        if isinstance(result := done[stem], Lost)
        else result
        for stem, pair in work
    ]
    tests = [each.test for each in prepared if isinstance(each.test, Test)]
    if problem and (fault := contradicted_sample(problem, options.max_answer_size)):
        tests = [test._replace(fault=f"{problem.name}, {fault}") for test in tests]
    summary = SuiteSummary(
        problem=exercise.name,
        is_generated=exercise.pairs is None,
        compare="checker" if problem and defines(problem, "check") else how.mode,
        tests=[test.name for test in tests],
        invalid=[each.test for each in prepared if isinstance(each.test, InvalidTest)],
        wrong_keys=[each.wrong_key for each in prepared if each.wrong_key],
    )
    supplied = {printable(pair.name): pair.answer for pair in pairs if pair.answer}
    return Suite(tests, how, summary, supplied)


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


def judge_file(
    problem: Problem[Any] | None, folder: Path, test: Test, answer: str, how: Comparison
) -> TestResult:
    try:
        with opened(folder, test) as (given, key), open_source(answer) as got:
            mismatch = assess(problem, given, key, got, how)
    except (ProblemError, OSError) as fault:
        return outcome(test.name, "JE", note("judge-error", reason=str(fault)))
    return outcome(test.name, **mismatch._asdict()) if mismatch else outcome(test.name, "AC")


def _prepare(
    problem: Problem[Any] | None,
    folder: Path,
    how: Comparison,
    limit: int,
    keeps_input: bool,
    work: tuple[str, Pair],
) -> _Prepared:
    stem, pair = work
    test = Test(printable(pair.name), pair.key, stem)
    digest = hashlib.sha256()

    def keep(suffix: str, blocks: Iterable[bytes]) -> None:
        with open(f"{folder}/{stem}{suffix}", "wb") as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
        digest.update(suffix.encode())

    try:
        with open_source(pair.input) as given:
            if problem:
                keep(".out", solve(problem, given, limit)[0])
            else:
                with open_source(pair.answer or "") as key:
                    keep(".out", key.blocks())
            if keeps_input:
                keep(".in", [clean_form(problem, given)] if problem else _without_bom(given))
                test = test._replace(digest=digest.hexdigest())
    except Rejected as rejected:
        return _Prepared(InvalidTest(name=test.name, diagnostics=list(rejected.diagnostics)))
    except (ProblemError, OSError) as fault:
        return _Prepared(test._replace(fault=str(fault)))
    if problem and pair.answer:
        supplied = judge_file(problem, folder, test, pair.answer, how)
        return _Prepared(test, None if supplied.verdict == "AC" else supplied)
    return _Prepared(test)


def _without_bom(given: Source) -> Iterator[bytes]:
    """An unknown exercise's input stays as it is, unless it has a mark that no program expects."""
    head = given.read(0, 32)
    is_marked = head.startswith(codecs.BOM_UTF8) or wide_encoding(head)
    return text_blocks(given) if is_marked else given.blocks()
