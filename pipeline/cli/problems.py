from typing import TYPE_CHECKING

import click

from pipeline.cli import options
from pipeline.cli.output import show, show_error, warn
from pipeline.messages.text import Text, joined, plural

if TYPE_CHECKING:
    from pipeline.jobs.solvers import Solver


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
    width = max(len(solver.name) for solver in chosen)
    broken = [] if name else catalog.registry.faults
    if verify:
        results = [_verify(solver, width) for solver in chosen]
        for fault in broken:
            show_error(fault)
        return 0 if all(results) and not broken else 1
    for solver in chosen:
        if name:
            show(solver.describe())
        else:
            show(joined("  ", solver.name.ljust(width), solver.summary()), hang=width + 2)
    for fault in broken:
        warn(fault)
    return 0


def _verify(solver: "Solver", width: int) -> bool:
    """Check a solver against its own tests, print the result, and return whether it passed."""
    count, faults = solver.verify()
    passed = plural("ok, {count} test", "ok, {count} tests", count)
    result = joined("\n  ", Text("FAILED"), *faults) if faults else passed
    show(joined("  ", solver.name.ljust(width), result))
    return not faults
