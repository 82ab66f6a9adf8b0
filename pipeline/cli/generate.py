from pathlib import Path

import click

from pipeline.cli import options
from pipeline.messages.display import counted, printable


@click.command()
@click.argument("problem")
@click.option("-o", "--out", type=options.FOLDER, metavar="DIR", required=True)
@click.option("--seed", type=int, default=1, metavar="N", help="[default: 1, as `grade` uses]")
@options.force
def generate(problem: str, out: Path, seed: int, force: bool) -> int:
    """Write a test set with keys: NAME.in and NAME.out."""
    from pipeline.jobs.files import write_test_set
    from pipeline.reading.diagnostics import Rejected, render
    from pipeline.settings import load_settings

    settings = load_settings()
    try:
        count = write_test_set(settings.catalog().named(problem), seed, out, force)
    except Rejected as rejected:
        click.echo(render(rejected.diagnostics, "pipeline"), err=True, nl=False)
        return 1
    click.echo(f"{counted(count, 'test')} in {printable(str(out))}")
    return 0
