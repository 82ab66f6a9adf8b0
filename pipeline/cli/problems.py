import click

from pipeline.cli import options
from pipeline.cli.output import complain, show, warn
from pipeline.messages.text import Text, joined, plural


@click.command()
@click.argument("name", required=False)
@click.option("--verify", is_flag=True, help="Check against the samples and the generator.")
def problems(name: str | None, verify: bool) -> int:
    """List the problems; with NAME, show its format, bounds and sample."""
    from pipeline.wiring import Wiring

    wiring = Wiring(options.settings_for())
    catalog, solvers = wiring.catalog(), wiring.solvers()
    entries = catalog.top if verify else catalog.entries  # a list verifies its members
    if name:
        chosen = [solvers.named(catalog, name)]
    else:
        chosen = [*map(solvers.of_problem, catalog.problems)]
        chosen += (solvers.of_entry(catalog, each) for each in entries)
    width = max(len(problem.name) for problem in chosen)
    broken = [] if name else catalog.registry.faults
    status = 1 if broken and verify else 0
    for problem in chosen:
        lead = f"{problem.name:{width}}"
        if verify:
            count, faults = problem.verify()
            passed = plural("ok, {count} test", "ok, {count} tests", count)
            show(joined("  ", lead, joined("\n  ", Text("FAILED"), *faults) if faults else passed))
            status = 1 if faults else status
        elif name:
            show(problem.describe())
        else:
            show(joined("  ", lead, problem.summary()), hang=width + 2)
    for fault in broken:
        (complain if verify else warn)(fault)
    return status
