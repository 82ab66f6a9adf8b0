import json
import os
from collections.abc import Iterator
from typing import Any

import click

from pipeline.cli import options
from pipeline.cli.output import show
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined

_MOST_SENDERS = 10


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
    for line in _lines(state):
        show(printable(line))
    return 0


def _lines(state: dict[str, Any]) -> Iterator[str]:
    if state["running"]:
        yield Text("running (pid {pid}, since {since})", pid=state["pid"], since=state["since"])
    else:
        yield Text("not running")
    yield f"inbox:  {state['inbox']}"
    trouble = state["outbox_trouble"]
    remark = joined("", "(", trouble, ")") if trouble else None
    yield joined(" ", f"outbox: {state['outbox']}", remark)
    yield Text(
        "{waiting} waiting, {in_progress} in progress",
        waiting=state["waiting"],
        in_progress=state["in_progress"],
    )
    for each in state["queue"][:_MOST_SENDERS]:
        own = Text(
            "{waiting} waiting, {in_progress} in progress",
            waiting=each["waiting"],
            in_progress=each["in_progress"],
        )
        yield joined("", f"  {each['sender'] or '.'}/: ", own)
    if rest := state["queue"][_MOST_SENDERS:]:
        yield joined("", "  ", Text("and {count} more", count=len(rest)))
    counts = {key: state[key] for key in ("done", "solved", "graded", "rejected", "failed")}
    yield Text(
        "{done} done ({solved} solved, {graded} graded), {rejected} rejected, {failed} failed",
        **counts,
    )
    if state["latest_faults"]:
        yield Text("latest faults:")
    for fault in state["latest_faults"]:
        parts = (fault.get("status", fault["event"]), fault.get("input"), fault.get("reason"))
        yield f"  {fault['timestamp'][:19]}Z {': '.join(filter(None, parts))}"
