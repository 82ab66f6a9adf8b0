from pathlib import Path

import click

from pipeline.cli import options
from pipeline.cli.output import show, show_outcomes, show_skipped
from pipeline.messages.text import Text


@click.command()
@options.problem
@click.option("--strict", is_flag=True, help="Also fail on all that is usually tolerated.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=options.EXISTING_OR_STDIN)
@options.workers
def check(problem: str | None, strict: bool, paths: tuple[Path, ...], workers: int | None) -> int:
    """Validate input files, folders and archives, without solving them."""
    from pipeline.jobs.files import FileRunner
    from pipeline.jobs.finding import find_inputs
    from pipeline.wiring import Wiring

    settings = options.settings_for(workers=workers)
    wiring = Wiring(settings)
    runner = FileRunner(wiring.solvers(), wiring.catalog(), problem)
    with find_inputs(paths, problem is not None, wiring.archive_limits) as found:
        show_skipped(found.skipped)
        outcomes = runner.run(
            lambda solver, _, source: solver.diagnose(source, strict),
            found.inputs,
            settings.workers,
        )
        statuses = show_outcomes(outcomes)
    show(Text("{count} of {total} valid", count=statuses.count(0), total=len(statuses)))
    return max(statuses)
