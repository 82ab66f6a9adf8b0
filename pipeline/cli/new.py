import click

from pipeline.messages.display import printable


@click.command()
@click.argument("name")
def new(name: str) -> int:
    """Write problems/NAME.py, a working problem to edit."""
    from pipeline.problems.scaffold import new_problem
    from pipeline.settings import load_settings

    settings = load_settings()
    path = new_problem(name, settings.problems, settings.registry())
    click.echo(printable(str(path)))
    click.echo(f"Edit it, then run: pipeline problems --verify {path.stem}", err=True)
    return 0
