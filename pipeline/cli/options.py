"""Options that several commands share. One that is not given is None, and the settings decide."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli.output import warn

if TYPE_CHECKING:
    from pipeline.settings import Settings

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_OR_STDIN = click.Path(exists=True, allow_dash=True, readable=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

problem = click.option("-p", "--problem", metavar="PROBLEM", help="Overrides what the names say.")
workers = click.option("--workers", type=int, metavar="N", help="[default: one for each core]")
force = click.option("--force", is_flag=True, help="Replace files that have different content.")
inbox = click.option("--inbox", type=FOLDER, metavar="DIR", help="[default: ./inbox]")
outbox = click.option("--outbox", type=FOLDER, metavar="DIR", help="[default: ./outbox]")
cluster = click.option("--cluster", metavar="ADDRESS", help="Run programs on this Dask cluster.")


def settings_for(**flags: Any) -> "Settings":
    """Return the settings in force, after a warning for each variable that looks mistyped."""
    from pipeline.settings import load_settings, unknown_variables

    for remark in unknown_variables(only_mistyped=True):
        warn(remark)
    return load_settings(**flags)


def switch(name: str, help: str) -> Callable[[Any], Any]:
    """Return an on/off option that is None, and not False, when it is not given."""
    return click.option(name, is_flag=True, default=None, help=help)


def daemon(command: Callable[..., int]) -> Callable[..., int]:
    """Add the daemon's options to a command."""
    settle = "How long a doubtful file must stay unchanged. [default: 3]"
    for option in (
        cluster,
        switch("--run-programs", "Grade dropped programs, in the sandbox."),
        switch("--poll", "Scan instead of waiting for events, as on a network share."),
        click.option("--settle", type=float, metavar="SECONDS", help=settle),
        workers,
        outbox,
        inbox,
    ):
        command = option(command)
    return command
