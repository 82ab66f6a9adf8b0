import json
import os
from typing import Any

import click

from pipeline.cli import options
from pipeline.messages.display import printable


@click.command()
@click.option("--json", "as_json", is_flag=True, help="For monitoring.")
@options.inbox
@options.outbox
def status(as_json: bool, **flags: Any) -> int:
    """Say whether the daemon runs, what is waiting and done, and the latest faults."""
    from pipeline.daemon.status import status_of
    from pipeline.settings import load_settings

    settings = load_settings(**flags)
    inbox = os.path.abspath(settings.inbox)
    is_chosen = "inbox" in settings.model_fields_set
    state = status_of(inbox if is_chosen else None, os.path.abspath(settings.outbox), inbox)
    if as_json:
        click.echo(json.dumps(state, indent=1))
        return 0
    running = "running (pid {pid}, since {since})" if state["running"] else "not running"
    lines = [
        running,
        "inbox:  {inbox}",
        "outbox: {outbox}" + (" ({outbox_trouble})" if state["outbox_trouble"] else ""),
        "{waiting} waiting, {in_progress} in progress",
        "{done} done ({solved} solved, {graded} graded), {rejected} rejected, {failed} failed",
    ]
    lines = [line.format_map(state) for line in lines]
    if state["latest_faults"]:
        lines.append("latest faults:")
    for fault in state["latest_faults"]:
        parts = (fault.get("status", fault["event"]), fault.get("input"), fault.get("reason"))
        lines.append(f"  {fault['timestamp'][:19]}Z {': '.join(filter(None, parts))}")
    click.echo("\n".join(map(printable, lines)))
    return 0
