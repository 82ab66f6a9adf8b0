"""The daemon on a terminal: a line for each event, above one that shows what it is doing."""

import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import click
from rich.text import Text as Line

from pipeline.cli.language import translator
from pipeline.cli.output import DEFAULT_WIDTH, totals_of, width_of
from pipeline.daemon.summary import Activity
from pipeline.messages.display import printable, wrapped
from pipeline.messages.text import Text, joined
from pipeline.spool.batch import ARCHIVE
from pipeline.spool.journal import JOB_EVENT
from pipeline.spool.record import counted_status

_ERASE_LINE = "\r\x1b[K"
_COLOURS = {"warning": "yellow", "error": "red"}
_LEVELS = {"info": Text("note"), "warning": Text("warning"), "error": Text("error")}
_WORD_WIDTH = 9
_WORDS = {  # by event, or by how a job ended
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
    "overtaken": Text("older"),
}


class Screen:
    """Draws on stderr. `title` opens the last line, and `outbox` is the path to show."""

    def __init__(self, title: str, outbox: str) -> None:
        self._title, self._outbox = title, outbox
        self._can_redraw = os.environ.get("TERM") != "dumb"
        self._drawn = ""

    def show_event(self, event: Mapping[str, Any]) -> None:
        """Print a line for an event of the log."""
        say, kind = translator(), _kind_of(event)
        word, details = _WORDS.get(kind), self._details_of(event)
        if word is None:
            word, details = _LEVELS[event["level"]], joined(": ", kind, details)
        lead = f"{time.strftime('%H:%M:%S')} {say(word):{_WORD_WIDTH}} "
        details = printable(say(details))
        lines = "\n".join(wrapped(lead + details, _width(), hang=4)).rstrip()
        colour = None if os.environ.get("NO_COLOR") else _COLOURS.get(event["level"])
        self.erase()
        sys.stderr.write((click.style(lines, fg=colour) if colour else lines) + "\n")

    def show_activity(self, activity: Activity) -> None:
        """Redraw the last line, if it has changed."""
        counts = Text("{done} done, {waiting} to go", done=activity.done, waiting=activity.waiting)
        jobs = (
            printable(name) + ("" if share is None else f" {share:.0%}")
            for name, share in activity.long_jobs.items()
        )
        say, room = translator(), _width() - len("^C ")
        line = say(joined("; ", counts, *jobs))
        titled = f"{say(self._title)}: {line}"
        shown = Line(titled if len(titled) <= room else line)
        shown.truncate(room, overflow="ellipsis")
        if self._can_redraw and shown.plain != self._drawn:
            self._drawn = shown.plain
            self._write(_ERASE_LINE + shown.plain)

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
                inbox=_relative(event["inbox"]),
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


def _kind_of(event: Mapping[str, Any]) -> str:
    """Return the event's name; or, for a job, how it ended."""
    if event["event"] != JOB_EVENT:
        return str(event["event"])
    if event.get("record", "").startswith(f"{ARCHIVE}/"):
        return "overtaken"
    return counted_status(event)


def _relative(path: str) -> str:
    """Return a path within the current folder as a relative one."""
    return path.removeprefix(os.getcwd() + "/")


def _width() -> int:
    return width_of(sys.stderr) or DEFAULT_WIDTH
