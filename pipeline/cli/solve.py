import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import click

from pipeline.cli import options
from pipeline.cli.output import mention_skipped, show, tell
from pipeline.errors import UsageError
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
    """Answer one file, or stdin, on stdout; with -o, any files and folders."""
    from pipeline.jobs.files import (
        FileOutcome,
        FileSolver,
        answer_paths,
        find_inputs,
        for_each,
        save,
    )
    from pipeline.reading.source import Source
    from pipeline.settings import load_settings
    from pipeline.wiring import Wiring

    settings = load_settings(workers=workers)
    are_several = len(paths) > 1 or any(path.is_dir() for path in paths)
    wiring, cores = Wiring(settings), 1 if are_several else settings.workers
    solver = FileSolver.open(wiring.solvers(cores), wiring.catalog(), problem)
    if out is None and are_several:
        raise UsageError(Text("several inputs need -o DIR for their answers"))
    found = find_inputs(paths or [Path("-")], knows_problem=problem is not None)
    mention_skipped(found.skipped)
    targets = answer_paths(found.inputs, out) if out else []
    stdout = sys.stdout.buffer

    def solve_one(index: int, source: Source) -> FileOutcome:
        write = partial(save, targets[index], force=force) if out else stdout.writelines
        return solver.solve(found.inputs[index].path, source, write)

    with redirect_stdout(sys.stderr):  # a solver's own print() is not part of the answer
        statuses = tell(for_each(solve_one, found.inputs, settings.workers))
    if out:
        counts = {"count": statuses.count(0), "total": len(statuses)}
        show(
            Text("{count} of {total} solved, into {folder}", **counts, folder=printable(str(out))),
            sys.stderr,
        )
    return max(statuses)
