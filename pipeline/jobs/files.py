"""Reads inputs where they are and saves answers, for `solve`, `check` and `generate`."""

import filecmp
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import ProblemError, UsageError, exit_status_of
from pipeline.jobs.finding import STDIN, InputFile
from pipeline.jobs.solvers import Solver, Solvers
from pipeline.messages.foreign import cause_of, system_reason
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Diagnostic, Rejected, error, render
from pipeline.reading.source import Source, open_source, spool_source
from pipeline.spool.durability import write_file


class FileOutcome(NamedTuple):
    """What became of one input: an exit status, and the text for the user."""

    status: int
    text: str


Action = Callable[[Solver, InputFile, Source], list[Diagnostic]]


class FileRunner:
    """Pairs each input with the solver of `problem`, or else of the problem that its name says."""

    def __init__(self, solvers: Solvers, catalog: Catalog[Any], problem: str | None) -> None:
        self._solvers, self._catalog = solvers, catalog
        self._chosen = solvers.named(catalog, problem) if problem else None

    def run(self, action: Action, inputs: list[InputFile], workers: int) -> Iterator[FileOutcome]:
        """Call `action` on each input, and yield the outcomes in order."""
        if len(inputs) == 1:
            yield self._outcome(action, inputs[0])
            return
        from pipeline.pool.local import Lost, map_in_batches

        outcomes = dict(map_in_batches(partial(self._outcome, action), inputs, workers))
        for file in inputs:
            outcome = outcomes[file]
            yield (
                _error(3, "failed", outcome.reason, file) if isinstance(outcome, Lost) else outcome
            )

    def _outcome(self, action: Action, file: InputFile) -> FileOutcome:
        if file.fault:
            return _error(1, "unreadable", file.fault, file)
        with ExitStack() as opened:
            try:
                source = opened.enter_context(_open(file))
            except OSError as fault:
                return _error(1, "unreadable", system_reason(fault), file)
            try:
                diagnostics = action(self._solver_for(file, source), file, source)
            except Rejected as rejected:
                diagnostics = list(rejected.diagnostics)
            except (ProblemError, UsageError) as fault:
                return _error(exit_status_of(fault), "problem-failed", str(fault), file)
            except BrokenPipeError:
                raise
            except OSError as fault:
                return _error(3, "failed", cause_of(fault), file)
        is_rejected = any(each.severity == "error" for each in diagnostics)
        return FileOutcome(1 if is_rejected else 0, render(diagnostics, file.path))

    def _solver_for(self, file: InputFile, source: Source) -> Solver:
        path = Path(os.path.abspath(file.path)).as_posix()
        return self._chosen or self._solvers.of_file(self._catalog, path, source)


def _open(file: InputFile) -> AbstractContextManager[Source]:
    if file.path == STDIN:
        return spool_source(sys.stdin.buffer)
    return open_source(file.unpacked or file.path)


def _error(status: int, code: str, message: str, file: InputFile) -> FileOutcome:
    return FileOutcome(status, error(code, message).render(file.path))


def answer_paths(inputs: list[InputFile], folder: Path) -> dict[InputFile, str]:
    """Return the path of each readable input's answer in `folder`, named as in the outbox."""
    from pipeline.spool.naming import stems_of  # it loads the record's model

    owners: dict[str, InputFile] = {}
    for file in (each for each in dict.fromkeys(inputs) if not each.fault):
        parent, base = os.path.split(f"{folder}/{file.name}")
        choices = [f"{parent}/{stem}.out" for stem in stems_of(base)]
        target = next((each for each in choices if each not in owners), None)
        if target is None:
            raise UsageError(
                Text(
                    "the answers of {path} and {other} would have one name",
                    path=file.path,
                    other=owners[choices[1]].path,
                )
            )
        owners[target] = file
    return {file: target for target, file in owners.items()}


def save(path: str, blocks: Iterable[bytes], force: bool) -> None:
    """Write a file whole or not at all. Refuse to replace different content, unless forced."""
    folder = os.path.dirname(path)
    temporary = f"{folder}/.pipeline-{os.getpid()}.tmp"
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    try:
        write_file(temporary, blocks)
        if force or not os.path.lexists(path):
            os.replace(temporary, path)
            return
        filecmp.clear_cache()
        if not filecmp.cmp(temporary, path, shallow=False):
            message = Text("{path} exists, with different content", path=path)
            raise Rejected([error("would-overwrite", message, hint=Text("--force replaces it"))])
    except BaseException as fault:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(fault, OSError) and fault.filename == temporary:
            fault.filename = path
        raise
    os.unlink(temporary)


def write_test_set(solver: Solver, seed: int, folder: Path, force: bool) -> int:
    """Write a solver's tests as NAME.in and NAME.out, and return how many there are."""
    count = 0
    for test in solver.tests(seed):
        save(f"{folder}/{test.name}.in", [test.input], force)
        save(f"{folder}/{test.name}.out", test.answer, force)
        for ending, content in test.extras.items():
            save(f"{folder}/{test.name}{ending}", [content], force)
        count += 1
    return count
