"""Translates and prints all output: results to stdout, and messages and progress to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

import click

from pipeline.cli.language import translator
from pipeline.messages.display import printable, printable_lines, wrapped
from pipeline.messages.text import Text, joined, plural

if TYPE_CHECKING:
    from pipeline.jobs.files import FileOutcome

DEFAULT_WIDTH = 80
_REDRAW_SECONDS = 0.1


def show(text: str, stream: TextIO | None = None, hang: int = 2, colour: str | None = None) -> None:
    """Translate a text and print it, on stdout by default.

    A terminal would break a long line inside a word, so there the lines are wrapped, with a hanging
    indent of `hang`.
    """
    stream = stream or sys.stdout
    lines = printable_lines(translator()(text)).removesuffix("\n").split("\n")
    if width := width_of(stream):
        lines = [part for line in lines for part in wrapped(line, width, hang)]
    shown = "\n".join(lines)
    click.echo(click.style(shown, fg=colour) if colour else shown, stream)


def width_of(stream: TextIO) -> int | None:
    """Return the terminal's width in columns, or None if the stream is not a terminal."""
    with suppress(OSError):  # a terminal may be closed at any time
        if stream.isatty():
            return os.get_terminal_size(stream.fileno()).columns or DEFAULT_WIDTH
    return None


def show_error(message: str) -> None:
    """Print an error message on stderr."""
    show(joined(": ", "pipeline", Text("error"), message), sys.stderr)


def warn(message: str) -> None:
    """Print a warning on stderr."""
    show(joined(": ", "pipeline", Text("warning"), message), sys.stderr)


def show_skipped(paths: list[str]) -> None:
    """Print a note on the files that were not taken for inputs, if there are any."""
    if paths:
        names = ", ".join(map(printable, paths[:3])) + (", …" if paths[3:] else "")
        said = plural(
            "note: {count} file skipped as no input: {names}",
            "note: {count} files skipped as no input: {names}",
            len(paths),
            names=names,
        )
        show(joined(": ", "pipeline", said), sys.stderr)


def show_outcomes(outcomes: Iterator["FileOutcome"]) -> list[int]:
    """Show each input's messages, and return the statuses."""
    statuses = []
    for status, text in outcomes:
        if text:
            show(text, sys.stderr)
        statuses.append(status)
    return statuses


def totals_of(counts: Mapping[str, int], not_accepted: int = 0) -> Text:
    """Return the counts of some jobs by status, in words."""
    graded = None
    if "graded" in counts:
        refused = plural("({count} not accepted)", "({count} not accepted)", not_accepted)
        graded = plural("{count} graded", "{count} graded", counts["graded"])
        graded = joined(" ", graded, refused if not_accepted else None)
    return joined(
        ", ",
        plural("{count} solved", "{count} solved", counts["solved"]),
        graded,
        plural("{count} rejected", "{count} rejected", counts["rejected"]),
        plural("{count} failed", "{count} failed", counts["failed"]),
    )


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar if stderr is a terminal, and yield a function that updates it.

    While the bar shows, whatever is written to stderr appears above it.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (translator()(title), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True)
    # No refreshing thread: workers are forked while the bar shows.
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task, drawn_at = bar.add_task(title, total=None), 0.0

        def update(done: int, total: int) -> None:
            nonlocal drawn_at
            if time.monotonic() - drawn_at >= _REDRAW_SECONDS:
                drawn_at = time.monotonic()
                bar.update(task, completed=done, total=total, refresh=True)

        yield update
