import click

from pipeline.cli.output import complain
from pipeline.messages.display import counted, printable_lines


@click.command()
@click.argument("name", required=False)
@click.option("--verify", is_flag=True, help="Check against the samples and the generator.")
def problems(name: str | None, verify: bool) -> int:
    """List the problems; with NAME, show its format, bounds and sample."""
    from pipeline.checking.solver import verify as faults_of
    from pipeline.kit.describing import describe, statement
    from pipeline.settings import load_settings

    settings = load_settings()
    registry = settings.registry()
    chosen = [registry.named(name)] if name else registry.problems
    width = max(len(problem.name) for problem in chosen)
    broken = [] if name else registry.faults
    status = 1 if broken and verify else 0
    for problem in chosen:
        if verify:
            count, faults = faults_of(problem, settings.max_answer_size)
            lines = ["FAILED", *faults] if faults else [f"ok, {counted(count, 'test')}"]
            click.echo(printable_lines(f"{problem.name:{width}}  " + "\n  ".join(lines)))
            status |= bool(faults)
        elif name:
            click.echo(describe(problem))
        else:
            aliases = f" Also: {', '.join(problem.aliases)}." if problem.aliases else ""
            click.echo(f"{problem.name:{width}}  {statement(problem).splitlines()[0]}{aliases}")
    for fault in broken:
        complain(fault, "error" if verify else "warning")
    return status
