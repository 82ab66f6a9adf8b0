"""Tests that are made by a problem's `generate`, or by an exercise's generator."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pipeline.errors import PipelineError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.programs import ProgramFailed, SavedProgram, output_of, started
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.kit.generating import generate
from pipeline.kit.problem import Problem
from pipeline.messages.text import Text, joined
from pipeline.reading.roles import pair_id_of
from pipeline.reading.source import Source

_SEEDS_IN_A_SET = 1000  # each seed of a set of tests gets its own range of the generator's seeds
_LIMITS = RunLimits(cpu_seconds=30, wall_seconds=120, memory_kb=2 << 20, output_bytes=256 << 20)


def from_problem(
    problem: Problem[Any], seed: int, folder: str, context: GradingContext
) -> list[TestCase]:
    """Return the tests that a problem's `generate` makes for a seed."""
    return _saved(generate(problem, seed), folder, context)


def from_generator(
    generator: SavedProgram, seed: int, count: int, folder: str, context: GradingContext
) -> list[TestCase]:
    """Return a generator's tests, each named after its seed. Repeated inputs are left out."""
    first = (seed - 1) * _SEEDS_IN_A_SET + 1
    by_input: dict[bytes, str] = {}
    for own_seed, text in inputs_from(generator, range(first, first + count), context.prepared):
        by_input.setdefault(text, joined("/", Text("generated"), own_seed))
    return _saved(((name, text) for text, name in by_input.items()), folder, context)


def inputs_from(
    generator: SavedProgram, seeds: Iterable[int], prepared: Path
) -> Iterator[tuple[int, bytes]]:
    """Run a generator on each seed, and yield the seed with the input that it printed."""
    with started(generator, prepared) as built:
        assert built
        for seed in seeds:
            try:
                with output_of(built, Source(b""), _LIMITS, Call((str(seed),))) as text:
                    yield seed, text.read(0, text.size)
            except ProgramFailed as fault:
                message = Text(
                    "{file} fails on the seed {seed}: {fault}",
                    file=generator.file,
                    seed=seed,
                    fault=fault,
                )
                raise PipelineError(message) from None


def _saved(
    tests: Iterable[tuple[str, bytes]], folder: str, context: GradingContext
) -> list[TestCase]:
    """Write each named input to a scratch file, and return them as tests with no answers."""
    test_cases = []
    for own_name, text in tests:
        name = joined("/", folder, own_name)
        file, path = f"{name}.in", context.scratch_file(text)
        test_cases.append(TestCase(name, pair_id_of(file), file, path, None, is_generated=True))
    return test_cases
