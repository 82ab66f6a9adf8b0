import json
import os
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli import options
from pipeline.cli.output import show, warn
from pipeline.errors import UsageError
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined

if TYPE_CHECKING:
    from pipeline.daemon.status import Health

_MOST_LISTED = 10
_STATES = {
    "working": Text("healthy"),
    "down": Text("not running"),
    "paused": Text("paused"),
    "stuck": Text("stuck"),
}


@click.command()
@click.option("--check", is_flag=True, help="Exit with 1 if the daemon is down, paused or stuck.")
@click.option("--json", "as_json", is_flag=True, help="For monitoring.")
@click.option("--prometheus", is_flag=True, help="For node_exporter's textfile collector.")
@options.inbox
@options.outbox
def status(check: bool, as_json: bool, prometheus: bool, **flags: Any) -> int:
    """Say whether the daemon works, what is waiting and done, and the latest faults."""
    from pipeline.daemon.status import DaemonStatus
    from pipeline.settings import Settings

    if as_json and prometheus:
        raise UsageError(Text("give either --json or --prometheus"))
    try:
        settings = options.settings_for(**flags)
    except UsageError as fault:  # a running daemon keeps its old settings, and can still be asked
        if flags["outbox"] is None:
            raise
        warn(str(fault))
        settings = Settings.model_construct(**{k: v for k, v in flags.items() if v is not None})
    inbox = os.path.abspath(settings.inbox)
    is_chosen = "inbox" in settings.model_fields_set
    found = DaemonStatus(os.path.abspath(settings.outbox), inbox if is_chosen else None, inbox)
    if prometheus:
        from pipeline.daemon.metrics import metrics_of

        click.echo(metrics_of(found), nl=False)
    elif as_json:
        click.echo(json.dumps(found.as_json(), indent=1))
    elif check:
        show(printable(_health_line(found.health)))
    else:
        for line in _lines(found.as_json(), found.health):
            show(printable(line))
    return 1 if check and found.health.cause else 0


def _health_line(health: "Health") -> Text:
    return joined(": ", _STATES[health.state], health.cause)


def _lines(state: dict[str, Any], health: "Health") -> Iterator[str]:
    """Yield, for a person, what `--json` would print."""
    if state["running"]:
        yield Text("running (pid {pid}, since {since})", pid=state["pid"], since=state["since"])
    if health.cause:
        yield _health_line(health)
    yield f"inbox:  {state['inbox']}"
    trouble = state["outbox_trouble"]
    remark = joined("", "(", trouble, ")") if trouble else None
    yield joined(" ", f"outbox: {state['outbox']}", remark)
    yield _counts_line(state)
    yield from _listed(
        [joined(": ", f"{each['sender'] or '.'}/", _counts_line(each)) for each in state["queue"]]
    )
    if state["jobs"]:
        yield Text("in progress:")
    yield from _listed([_job_line(each) for each in state["jobs"]])
    counts = {key: state[key] for key in ("done", "solved", "graded", "rejected", "failed")}
    yield Text(
        "{done} done ({solved} solved, {graded} graded), {rejected} rejected, {failed} failed",
        **counts,
    )
    if state["latest_faults"]:
        yield Text("latest faults:")
    for fault in state["latest_faults"]:
        kind = fault.get("verdict") or fault.get("status", fault["event"])
        parts = (kind, fault.get("input"), fault.get("reason"))
        yield f"  {fault['timestamp'][:19]}Z {': '.join(filter(None, parts))}"


def _counts_line(counts: dict[str, Any]) -> Text:
    return Text(
        "{waiting} waiting, {in_progress} in progress",
        waiting=counts["waiting"],
        in_progress=counts["in_progress"],
    )


def _job_line(job: dict[str, Any]) -> Text:
    age = Text("dropped {time} ago", time=timedelta(seconds=round(job["age"])))
    progress = job["progress"]
    share = None if progress is None else Text("{percent}% done", percent=int(100 * progress))
    return joined(": ", job["input"], joined(", ", age, share))


def _listed(lines: list[Text]) -> Iterator[Text]:
    """Yield the first few lines, indented, and then how many more there are."""
    yield from (joined("", "  ", line) for line in lines[:_MOST_LISTED])
    if rest := lines[_MOST_LISTED:]:
        yield joined("", "  ", Text("and {count} more", count=len(rest)))
