from typing import Any

import click

from pipeline.cli import options
from pipeline.messages.display import printable_lines


@click.command()
@options.inbox
@options.outbox
def doctor(**flags: Any) -> int:
    """Try the folders, the sandbox and the compilers, and say how to mend what fails."""
    from pipeline.daemon.doctor import examine
    from pipeline.settings import load_settings

    status = 0
    for level, subject, text in examine(load_settings(**flags).job_context()):
        mark = click.style(f"{level:4}", fg={"ok": "green", "note": "yellow", "fail": "red"}[level])
        click.echo(f"{mark}  {printable_lines(f'{subject:9} {text}')}")
        status = 3 if level == "fail" else status
    return status
