import click

from pipeline.cli.output import complain
from pipeline.messages.display import counted, printable_lines


@click.command()
@click.argument("name", required=False)
@click.option("--verify", is_flag=True, help="Check against the samples and the generator.")
def problems(name: str | None, verify: bool) -> int:
    """List the problems; with NAME, show its format, bounds and sample."""
    from pipeline.settings import load_settings

    catalog = load_settings().catalog()
    chosen = [catalog.named(name)] if name else catalog.solvers
    width = max(len(problem.name) for problem in chosen)
    broken = [] if name else catalog.registry.faults
    status = 1 if broken and verify else 0
    for problem in chosen:
        if verify:
            count, faults = problem.verify()
            lines = ["FAILED", *faults] if faults else [f"ok, {counted(count, 'test')}"]
            click.echo(printable_lines(f"{problem.name:{width}}  " + "\n  ".join(lines)))
            status |= bool(faults)
        elif name:
            click.echo(printable_lines(problem.describe()))
        else:
            click.echo(printable_lines(f"{problem.name:{width}}  {problem.summary()}"))
    for fault in broken:
        complain(fault, "error" if verify else "warning")
    return status
