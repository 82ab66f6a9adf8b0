import sys

import click

from pipeline.cli import options
from pipeline.cli.output import show
from pipeline.messages.display import printable
from pipeline.messages.text import Text


@click.command()
@click.argument("name")
@click.option("--language", metavar="NAME", help="Write an exercise folder, with a solution in it.")
@click.option(
    "--kind",
    type=click.Choice(["input", "unit", "code", "files"]),
    help="The exercise's tests: inputs, unit tests, inputs that are code, or arguments and files.",
)
def new(name: str, language: str | None, kind: str | None) -> int:
    """Write problems/NAME.py, or a folder, a working problem to edit."""
    from pipeline.problems.scaffold import new_problem
    from pipeline.wiring import Wiring

    settings = options.settings_for()
    catalog = Wiring(settings).catalog()
    is_exercise = bool(language or kind)
    if is_exercise:
        from pipeline.grader.exercises.scaffold import new_exercise

        path = new_exercise(name, kind or "input", language or "python", settings.problems, catalog)
    else:
        path = new_problem(name, settings.problems, catalog)
    click.echo(printable(str(path)))
    own_name = path.name if is_exercise else path.stem
    show(Text("Edit it, then run: pipeline problems --verify {name}", name=own_name), sys.stderr)
    return 0
