import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from pipeline.cli import options
from pipeline.cli.output import mention_skipped, show, tell
from pipeline.errors import UsageError, name_in_errors
from pipeline.messages.display import printable
from pipeline.messages.text import Text


@click.command()
@options.problem
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=options.EXISTING_OR_STDIN)
@click.option("-o", "--out", type=options.FOLDER, metavar="DIR", help="Write DIR/NAME.out.")
@options.force
@options.workers
def solve(
    problem: str | None, paths: tuple[Path, ...], out: Path | None, force: bool, workers: int | None
) -> int:
    """Answer one file, or stdin, on stdout; with -o, any files, folders and archives."""
    from pipeline.archives.names import is_archive
    from pipeline.jobs.files import (
        FileOutcome,
        FileSolver,
        answer_paths,
        for_each,
        save,
    )
    from pipeline.jobs.finding import Input, find_inputs
    from pipeline.reading.source import Source
    from pipeline.wiring import Wiring

    settings = options.settings_for(workers=workers)
    are_several = len(paths) > 1 or any(path.is_dir() or is_archive(path.name) for path in paths)
    wiring, cores = Wiring(settings), 1 if are_several else settings.workers
    solver = FileSolver.open(wiring.solvers(cores), wiring.catalog(), problem)
    if out is None and are_several:
        raise UsageError(Text("several inputs need -o DIR for their answers"))
    with find_inputs(paths or [Path("-")], problem is not None, wiring.archive_limits) as found:
        mention_skipped(found.skipped)
        targets = answer_paths(found.inputs, out) if out else {}
        print_answer = partial(_write, sys.stdout.buffer)

        def solve_one(file: Input, source: Source) -> FileOutcome:
            write = partial(save, targets[file], force=force) if out else print_answer
            return solver.solve(file.path, source, write)

        with redirect_stdout(sys.stderr):  # a solver's own print() is not part of the answer
            statuses = tell(for_each(solve_one, found.inputs, settings.workers))
    if out:
        counts = {"count": statuses.count(0), "total": len(statuses)}
        show(
            Text("{count} of {total} solved, into {folder}", **counts, folder=printable(str(out))),
            sys.stderr,
        )
    return max(statuses)


def _write(stdout: BinaryIO, blocks: Iterable[bytes]) -> None:
    for block in blocks:
        with name_in_errors("stdout"):
            stdout.write(block)
