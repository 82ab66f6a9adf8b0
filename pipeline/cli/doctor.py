from typing import Any

import click

from pipeline.cli import options
from pipeline.cli.language import translator
from pipeline.cli.output import show
from pipeline.messages.text import Text

_SUBJECT_WIDTH = 10
_COLOURS = {"ok": None, "note": "yellow", "fail": "red"}


@click.command()
@options.inbox
@options.outbox
def doctor(**flags: Any) -> int:
    """Try the folders, the sandbox and the compilers, and say how to mend what fails."""
    from pipeline.settings import load_settings
    from pipeline.wiring import Wiring

    say, status = translator(), 0
    marks = {"ok": say(Text("ok")), "note": say(Text("note")), "fail": say(Text("fail"))}
    mark_width = max(map(len, marks.values()))
    for level, subject, text in Wiring(load_settings(**flags)).checks():
        lead = f"{marks[level]:{mark_width}}  {say(subject):{_SUBJECT_WIDTH}} "
        show(lead + say(text), hang=len(lead), colour=_COLOURS[level])
        if level == "fail":
            status = 3
    return status
