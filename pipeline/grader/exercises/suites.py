"""A suite: one exercise's tests, validated, with their keys, in a folder that can travel."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.grader.checking.setups import PLAIN, Setup
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.model import Exercise
from pipeline.messages.notes import Note
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source, open_source

INPUT, ANSWER, SECOND_ANSWER = ".in", ".out", ".alt"


class PreparedTest(NamedTuple):
    name: str
    stem: str  # of its files
    digest: str = ""  # of them all; empty where the input is not kept
    fault: str | None = None  # why the exercise's own code failed on it
    is_hidden: bool = False
    has_second_answer: bool = False  # the solution's answer, where the teacher's key differs
    setup: Setup = PLAIN


@dataclass(frozen=True)
class Suite:
    exercise: Exercise
    terms: Limits  # the exercise's, with any limit that was left to be measured
    comparison: Comparison
    tests: list[PreparedTest]
    invalid: dict[str, list[Diagnostic]]  # the tests that are left out, by name
    wrong_keys: dict[str, Mismatch]  # the teacher's keys that the reference disagrees with
    fault: str | None = None  # why no one can be judged
    spares: list[PreparedTest] = field(
        default_factory=list
    )  # more inputs, to find counterexamples in
    inferences: list[Note] = field(default_factory=list)


class OpenTest(NamedTuple):
    given: Source  # empty, where nothing needs it
    keys: list[Source]


@contextmanager
def opened(folder: Path, test: PreparedTest) -> Iterator[OpenTest]:
    with ExitStack() as files:

        def source(suffix: str) -> Source:
            return files.enter_context(open_source(f"{folder}/{test.stem}{suffix}"))

        keys = (
            [source(ANSWER), source(SECOND_ANSWER)] if test.has_second_answer else [source(ANSWER)]
        )
        yield OpenTest(source(INPUT) if test.digest else Source(b""), keys)
