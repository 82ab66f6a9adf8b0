"""Results go to stdout; messages and progress to stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pipeline.messages.display import counted, printable, printable_lines

if TYPE_CHECKING:
    from pipeline.jobs.files import FileOutcome

_REDRAW_SECONDS = 0.1


def complain(message: str, level: str = "error") -> None:
    print(f"pipeline: {level}: {printable_lines(message)}", file=sys.stderr)


def mention_skipped(paths: list[str]) -> None:
    if paths:
        names = ", ".join(map(printable, paths[:3])) + (", …" if paths[3:] else "")
        complain(f"{counted(len(paths), 'file')} skipped as no input: {names}", "note")


def tell(outcomes: Iterator["FileOutcome"]) -> list[int]:
    """Show each input's messages, and return the statuses."""
    statuses = []
    for status, text in outcomes:
        sys.stderr.write(text)
        statuses.append(status)
    return statuses


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Only on a terminal. While it shows, what is written to stderr appears above it."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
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
