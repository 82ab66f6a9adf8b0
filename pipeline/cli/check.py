from pathlib import Path

import click

from pipeline.cli import options
from pipeline.cli.output import mention_skipped, show, tell
from pipeline.messages.text import Text


@click.command()
@options.problem
@click.option("--strict", is_flag=True, help="Also fail on all that is usually tolerated.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=options.EXISTING_OR_STDIN)
@options.workers
def check(problem: str | None, strict: bool, paths: tuple[Path, ...], workers: int | None) -> int:
    """Validate input files, folders and archives, without solving them."""
    from pipeline.jobs.files import FileOutcome, FileSolver, for_each
    from pipeline.jobs.finding import Input, find_inputs
    from pipeline.reading.source import Source
    from pipeline.wiring import Wiring

    settings = options.settings_for(workers=workers)
    wiring = Wiring(settings)
    solver = FileSolver.open(wiring.solvers(), wiring.catalog(), problem)
    with find_inputs(paths, problem is not None, wiring.archive_limits) as found:
        mention_skipped(found.skipped)

        def check_one(file: Input, source: Source) -> FileOutcome:
            return solver.check(file.path, source, strict)

        statuses = tell(for_each(check_one, found.inputs, settings.workers))
    show(Text("{count} of {total} valid", count=statuses.count(0), total=len(statuses)))
    return max(statuses)
