import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import BinaryIO

import click

from pipeline.cli import options
from pipeline.cli.output import show, show_outcomes, show_skipped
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
    from pipeline.jobs.files import FileRunner, answer_paths, save
    from pipeline.jobs.finding import InputFile, find_inputs
    from pipeline.jobs.solvers import Solver
    from pipeline.reading.diagnostics import Diagnostic
    from pipeline.reading.source import Source
    from pipeline.wiring import Wiring

    settings = options.settings_for(workers=workers)
    are_several = len(paths) > 1 or any(path.is_dir() or is_archive(path.name) for path in paths)
    wiring, cores = Wiring(settings), 1 if are_several else settings.workers
    runner = FileRunner(wiring.solvers(cores), wiring.catalog(), problem)
    if out is None and are_several:
        raise UsageError(Text("several inputs need -o DIR for their answers"))
    with find_inputs(paths or [Path("-")], problem is not None, wiring.archive_limits) as found:
        show_skipped(found.skipped)
        targets = answer_paths(found.inputs, out) if out else {}
        stdout = sys.stdout.buffer

        def solve_one(solver: Solver, file: InputFile, source: Source) -> list[Diagnostic]:
            blocks, warnings = solver.solve(source)
            if out:
                save(targets[file], blocks, force)
            else:
                _write(stdout, blocks)
            return warnings

        with redirect_stdout(sys.stderr):  # a solver's own print() is not part of the answer
            statuses = show_outcomes(runner.run(solve_one, found.inputs, settings.workers))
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
