"""Solving and checking files where they are, for the commands that move nothing."""

import filecmp
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import ProblemError, UsageError
from pipeline.jobs.finding import STDIN, Input
from pipeline.jobs.solvers import Solver, Solvers
from pipeline.messages.foreign import cause_of, system_reason
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Diagnostic, Rejected, error, render
from pipeline.reading.source import Source, open_source, spool_source
from pipeline.spool.durability import write_file


class FileOutcome(NamedTuple):
    """What became of one input: an exit status, and the text for the user."""

    status: int = 0
    text: str = ""


@dataclass(frozen=True)
class FileSolver:
    """Solves or checks files, each by the problem that its name says."""

    solvers: Solvers
    catalog: Catalog[Any]
    chosen: Solver | None  # for every file, whatever its name

    @classmethod
    def open(cls, solvers: Solvers, catalog: Catalog[Any], problem: str | None) -> "FileSolver":
        return cls(solvers, catalog, solvers.named(catalog, problem) if problem else None)

    def solve(
        self, path: str, source: Source, write: Callable[[Iterator[bytes]], None]
    ) -> FileOutcome:
        def attempt(solver: Solver) -> list[Diagnostic]:
            blocks, warnings = solver.solve(source)
            write(blocks)
            return warnings

        return self._outcome(path, source, attempt)

    def check(self, path: str, source: Source, strict: bool) -> FileOutcome:
        return self._outcome(path, source, lambda solver: solver.diagnose(source, strict))

    def _outcome(
        self, path: str, source: Source, attempt: Callable[[Solver], list[Diagnostic]]
    ) -> FileOutcome:
        try:
            whole = Path(os.path.abspath(path)).as_posix()
            found = attempt(self.chosen or self.solvers.of_file(self.catalog, whole, source))
        except Rejected as rejected:
            found = list(rejected.diagnostics)
        except (ProblemError, UsageError) as fault:
            status = 2 if isinstance(fault, UsageError) else 3
            return FileOutcome(status, error("problem-failed", str(fault)).render(path))
        is_rejected = any(each.severity == "error" for each in found)
        return FileOutcome(1 if is_rejected else 0, render(found, path))


def answer_paths(inputs: list[Input], folder: Path) -> dict[Input, str]:
    """Return the path of each readable input's answer in `folder`, named as in the outbox."""
    from pipeline.spool.naming import stems_of  # it loads the record's model

    owners: dict[str, Input] = {}
    for file in (each for each in inputs if not each.fault):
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


def for_each(
    act: Callable[[Input, Source], FileOutcome], inputs: list[Input], workers: int
) -> Iterator[FileOutcome]:
    """Call `act` with each input and its content, and yield the outcomes in order."""

    def on_file(index: int) -> FileOutcome:
        path, _, unpacked, reason = inputs[index]
        if reason:
            return FileOutcome(1, error("unreadable", reason).render(path))
        try:
            with ExitStack() as opened:
                try:
                    source = opened.enter_context(
                        spool_source(sys.stdin.buffer)
                        if path == STDIN
                        else open_source(unpacked or path)
                    )
                except OSError as fault:
                    return FileOutcome(1, error("unreadable", system_reason(fault)).render(path))
                return act(inputs[index], source)
        except BrokenPipeError:
            raise
        except OSError as fault:
            return FileOutcome(3, error("failed", cause_of(fault)).render(path))

    if len(inputs) == 1:
        yield on_file(0)
        return
    from pipeline.pool.local import Lost, map_in_batches

    results = dict(map_in_batches(on_file, list(range(len(inputs))), workers))
    for index, (path, *_) in enumerate(inputs):
        outcome = results[index]
        if isinstance(outcome, Lost):
            outcome = FileOutcome(3, error("failed", outcome.reason).render(path))
        yield outcome


def save(path: str, blocks: Iterable[bytes], force: bool) -> None:
    """Write a file whole or not at all. Refuse to replace different content, unless forced."""
    folder = os.path.dirname(path)
    partial = f"{folder}/.pipeline-{os.getpid()}.tmp"
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    try:
        write_file(partial, blocks)
        if force or not os.path.lexists(path):
            os.replace(partial, path)
            return
        filecmp.clear_cache()
        if not filecmp.cmp(partial, path, shallow=False):
            message = Text("{path} exists, with different content", path=path)
            raise Rejected([error("would-overwrite", message, hint=Text("--force replaces it"))])
    except BaseException as fault:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(fault, OSError) and fault.filename == partial:
            fault.filename = path
        raise
    os.unlink(partial)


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
