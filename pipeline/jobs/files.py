"""Solving and checking files where they are, for the commands that move nothing."""

import filecmp
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.names import is_archive
from pipeline.errors import ProblemError, UsageError
from pipeline.jobs.solvers import Solver, Solvers
from pipeline.messages.foreign import cause_of, system_reason
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Diagnostic, Rejected, error, render
from pipeline.reading.roles import Role, mark, may_be_input
from pipeline.reading.source import Source, open_source, spool_source
from pipeline.reading.strays import is_clutter
from pipeline.spool.durability import write_file

_STDIN = "<stdin>"


class Input(NamedTuple):
    """An input file that a command was given, or found in a folder or an archive."""

    path: str  # as it is shown; for a member, that goes through its archive
    name: str  # inside the folder or the archive that was given
    unpacked: str | None = None  # where a member's content is
    fault: str | None = None  # why a member has none


class FileOutcome(NamedTuple):
    """What became of one input: an exit status, and the text for the user."""

    status: int = 0
    text: str = ""


@dataclass
class Found:
    """The inputs among some paths, and the files that were skipped."""

    inputs: list[Input] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # neither inputs nor answers, by their names

    def add(self, file: Input, is_readable: bool = True) -> None:
        """Add a file of a folder or an archive, by what its name says that it is."""
        if is_readable and may_be_input(file.name):
            self.inputs.append(file)
        elif mark(file.name).role is not Role.ANSWER:
            self.skipped.append(file.path)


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


@contextmanager
def find_inputs(
    paths: Sequence[Path], knows_problem: bool, limits: ArchiveLimits
) -> Iterator[Found]:
    """Find the inputs among files, folders and archives, which stay unpacked until the block ends.

    `-` is stdin. In a folder or an archive, answers and stray files are skipped.
    """
    found = Found()
    with ExitStack() as scratch:
        for top in map(str, paths):
            if top == "-" and (not knows_problem or len(paths) > 1):
                raise UsageError(Text("stdin must be the only input, and -p must name its problem"))
            if top == "-":
                found.inputs.append(Input(_STDIN, "stdin"))
            elif os.path.isdir(top):
                _search_folder(top, found)
            elif is_archive(top):
                _search_archive(top, found, scratch.enter_context(TemporaryDirectory()), limits)
            else:
                found.inputs.append(Input(top, os.path.basename(top)))
        if not found.inputs:
            raise UsageError(Text("no input file was found"))
        yield found


def _search_folder(top: str, found: Found) -> None:
    for parent, folders, files in os.walk(top, onerror=_raise):
        folders[:] = sorted(each for each in folders if not is_clutter(each))
        prefix = "" if parent == top else Path(parent).relative_to(top).as_posix() + "/"
        for name in (prefix + each for each in sorted(files) if not is_clutter(each)):
            path = os.path.join(top, name)
            found.add(Input(path, name), is_readable=os.path.isfile(path))


def _search_archive(top: str, found: Found, scratch: str, limits: ArchiveLimits) -> None:
    from pipeline.archives.isolation import unpack_loose_files
    from pipeline.archives.members import BadArchive
    from pipeline.spool.naming import as_a_path

    try:
        opened = unpack_loose_files(top, "", Path(scratch), limits, is_wanted=lambda name: True)
    except BadArchive as fault:  # it costs only itself
        found.inputs.append(Input(top, os.path.basename(top), fault=str(fault)))
        return
    for name, path in sorted(opened.tree.files.items()):
        found.add(Input(f"{top}/{name}", as_a_path(name), unpacked=path))
    for name, reason in opened.unreadable().items():
        found.inputs.append(Input(f"{top}/{name}", as_a_path(name), fault=reason))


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
                        if path == _STDIN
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
        count += 1
    return count


def _raise(fault: OSError) -> None:
    raise fault
