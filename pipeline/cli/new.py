import click

from pipeline.messages.display import printable


@click.command()
@click.argument("name")
@click.option("--language", metavar="NAME", help="Write an exercise folder, with a solution in it.")
def new(name: str, language: str | None) -> int:
    """Write problems/NAME.py, or a folder, a working problem to edit."""
    from pipeline.exercises.scaffold import new_exercise
    from pipeline.problems.scaffold import new_problem
    from pipeline.settings import load_settings

    settings = load_settings()
    if language:
        path = new_exercise(name, language, settings.problems, settings.registry())
    else:
        path = new_problem(name, settings.problems, settings.registry())
    click.echo(printable(str(path)))
    click.echo(
        f"Edit it, then run: pipeline problems --verify {path.name if language else path.stem}",
        err=True,
    )
    return 0
