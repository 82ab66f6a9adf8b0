"""The daemon on a terminal: a line for each event, above one that shows what it is doing."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import click
from rich.cells import set_cell_size

from pipeline.cli.language import translator
from pipeline.cli.output import totals_of
from pipeline.daemon.summary import Activity
from pipeline.messages.display import printable, wrapped
from pipeline.messages.text import Text, joined
from pipeline.spool.journal import JOB_EVENT

_ERASE_LINE = "\r\x1b[K"
_COLOURS = {"warning": "yellow", "error": "red"}
_WORD_WIDTH = 9
_WORDS = {  # by event, or by a job's status; any other is shown as it is
    "solved": Text("solved"),
    "graded": Text("graded"),
    "rejected": Text("rejected"),
    "failed": Text("failed"),
    "started": Text("started"),
    "stopped": Text("stopped"),
    "paused": Text("paused"),
    "resumed": Text("resumed"),
    "reloaded": Text("reloaded"),
    "long job": Text("working"),
}


class Screen:
    """Draws on stderr. `title` opens the last line, and `outbox` is the path to show."""

    def __init__(self, title: str, outbox: str) -> None:
        self._title, self._outbox = title, outbox
        self._can_redraw = os.environ.get("TERM") != "dumb"
        self._drawn = ""

    def show_event(self, event: Mapping[str, Any]) -> None:
        say, kind = translator(), event.get("status", event["event"])
        word = f"{say(_WORDS.get(kind, kind)):{_WORD_WIDTH}}"
        lead = f"{time.strftime('%H:%M:%S')} {word} "
        details = printable(say(self._details_of(event)))
        lines = "\n".join(wrapped(lead + details, _width(), hang=len(lead))).rstrip()
        colour = None if os.environ.get("NO_COLOR") else _COLOURS.get(event["level"])
        self.erase()
        sys.stderr.write((click.style(lines, fg=colour) if colour else lines) + "\n")

    def show_activity(self, activity: Activity) -> None:
        counts = Text("{done} done, {waiting} to go", done=activity.done, waiting=activity.waiting)
        jobs = (
            printable(name) + ("" if share is None else f" {share:.0%}")
            for name, share in activity.long_jobs.items()
        )
        line = translator()(joined("; ", joined(": ", self._title, counts), *jobs))
        if self._can_redraw and line != self._drawn:
            self._drawn = line
            self._write(_ERASE_LINE + set_cell_size(line, _width() - 1).rstrip())

    def erase(self) -> None:
        """Remove the last line, which shows the activity."""
        if self._drawn:
            self._drawn = ""
            self._write(_ERASE_LINE)

    def _details_of(self, event: Mapping[str, Any]) -> str:
        if event["event"] == "started":
            return Text(
                "version {version}, from {inbox} to {outbox}",
                version=event["version"],
                inbox=_near(event["inbox"]),
                outbox=self._outbox,
            )
        if event["event"] != JOB_EVENT:
            others = (event.get(key) for key in ("input", "day", "results", "reason"))
            return joined("; ", joined(": ", *others), event.get("hint"))
        stem = (
            f"{self._outbox}/{event['record'].removesuffix('.json')}" if "record" in event else ""
        )
        if counts := event.get("counts"):
            return joined(": ", f"{event['input']} -> {stem}/", totals_of(counts))
        if event["status"] == "solved":
            return f"{event['input']} -> {stem}.out" if stem else str(event["input"])
        return joined(": ", event["input"], event.get("verdict"), event.get("reason"))

    def _write(self, text: str) -> None:
        with suppress(OSError):  # the terminal was closed
            sys.stderr.write(text)
            sys.stderr.flush()


def _near(path: str) -> str:
    """Return a path within the current folder as a relative one."""
    return path.removeprefix(os.getcwd() + "/")


def _width() -> int:
    with suppress(OSError):
        return os.get_terminal_size(2).columns or 80
    return 80
