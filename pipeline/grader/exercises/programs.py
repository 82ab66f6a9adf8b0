"""The programs and data that come with an exercise, built and ready to be sent to a worker."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.compare.verdicts import Mismatch
from pipeline.errors import PipelineError
from pipeline.grader.checking.conventions import Convention, Icpc
from pipeline.grader.checking.external import USUAL_SECONDS, Checker
from pipeline.grader.checking.runs import failure_of, fair_run
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.programs.build_config import BuildConfig
from pipeline.grader.programs.drivers.harness import Harness
from pipeline.grader.sandbox.building import Executable, restore
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.messages.text import joined
from pipeline.reading.source import Source

USERS_PROBLEMS = "problems"  # the folder for copies of Python problems, among the prepared files


class ProgramFailed(PipelineError):
    """A program of the teacher's crashed or passed a limit."""

    def __init__(self, failure: Mismatch) -> None:
        super().__init__(joined(": ", failure.verdict, failure.note))
        self.verdict = failure.verdict


@dataclass(frozen=True)
class SavedProgram:
    """A solution, a checker, an interactor or a generator, with its build kept on disk."""

    file: str
    as_written: Program
    program: Program  # as it was built
    saved: str  # the folder of its build, among the prepared files
    is_sandboxed: bool
    convention: Convention = field(default_factory=Icpc)  # this and the rest are for a checker
    is_interactor: bool = False
    seconds: float = USUAL_SECONDS


@dataclass(frozen=True)
class Programs:
    """An exercise's own programs, and what students' programs are built with."""

    solution: SavedProgram | None = None
    checker: SavedProgram | None = None  # or an interactor
    generator: SavedProgram | None = None
    generator_fault: str | None = None  # why one that only a probe needs could not be built
    build_config: BuildConfig = field(default_factory=BuildConfig)
    files: Mapping[str, str] = field(default_factory=dict)  # those of files/ on disk, by name
    harnesses: Sequence[Harness] = ()  # one for each build of the tests that call students' code
    problem_file: str | None = None  # the copy of problem.py, within the prepared files
    digest: str = ""  # of the exercise's settings, and of all its files but the tests

    @property
    def is_interactive(self) -> bool:
        return self.checker is not None and self.checker.is_interactor


@contextmanager
def started(saved: SavedProgram | None, prepared: Path) -> Iterator[Executable | None]:
    """Yield a saved program ready to run, or None if there is none."""
    if saved is None:
        yield None
        return
    with restore(saved.program, prepared / saved.saved, saved.is_sandboxed) as built:
        yield built


@contextmanager
def started_checker(checker: SavedProgram | None, prepared: Path) -> Iterator[Checker | None]:
    """Yield a saved checker or interactor ready to run, or None if there is none."""
    with started(checker, prepared) as built:
        if checker and built:
            yield Checker(built, checker.convention, checker.seconds, checker.is_interactor)
        else:
            yield None


@contextmanager
def output_of(
    built: Executable, given: Source, limits: RunLimits, call: Call = PLAIN.call
) -> Iterator[Source]:
    """Run a program and yield its output. Raise `ProgramFailed` if it does not end well."""
    with fair_run(built, given, limits, call) as run:
        if failure := failure_of(run, limits, built.program.language):
            raise ProgramFailed(failure)
        yield run.output
