import sys
from pathlib import Path

import click

from pipeline.cli import options
from pipeline.cli.output import show
from pipeline.messages.display import printable
from pipeline.messages.text import plural


@click.command()
@click.argument("problem")
@click.option("-o", "--out", type=options.FOLDER, metavar="DIR", required=True)
@click.option("--seed", type=int, default=1, metavar="N", help="[default: 1, as `grade` uses]")
@options.force
def generate(problem: str, out: Path, seed: int, force: bool) -> int:
    """Write a test set with keys: NAME.in and NAME.out."""
    from pipeline.jobs.files import write_test_set
    from pipeline.reading.diagnostics import Rejected
    from pipeline.wiring import Wiring

    wiring = Wiring(options.settings_for())
    try:
        count = write_test_set(wiring.solvers().named(wiring.catalog(), problem), seed, out, force)
    except Rejected as rejected:
        show(rejected.report("pipeline"), sys.stderr)
        return 1
    show(
        plural(
            "{count} test in {folder}",
            "{count} tests in {folder}",
            count,
            folder=printable(str(out)),
        )
    )
    return 0
