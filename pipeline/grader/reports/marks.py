"""The files of marks in a report folder: the teacher's `marks.csv`, and each assistant's."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.folders import STATE
from pipeline.errors import UsageError
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.adjustment_files import is_marks_file, read_adjustments
from pipeline.messages.text import Text
from pipeline.spool.durability import flush, write_file

_TEACHERS = "marks.csv"


class Marks(NamedTuple):
    """A folder's marks. The teacher's grades beat the assistants'."""

    assistants: list[Adjustment]
    teachers: list[Adjustment]


def marks_file(folder: Path, assistant: str | None) -> Path:
    return folder / (f"marks-{assistant}.csv" if assistant else _TEACHERS)


def marks_files(folder: Path) -> list[Path]:
    """Return the files of marks that a folder has."""
    return list(filter(is_marks_file, [*sorted(folder.glob("marks-*.csv")), folder / _TEACHERS]))


def marks_in(folder: Path, scale: Scale) -> Marks:
    marks = Marks([], [])
    for file in marks_files(folder):
        own = marks.teachers if file.name == _TEACHERS else marks.assistants
        own += read_adjustments(file, scale)
    if row := next((each for own in marks for each in own if each.deadline), None):
        raise UsageError(Text("{where}: give a deadline with --adjust", where=row.where))
    return marks


@contextmanager
def marks_locked(folder: Path) -> Iterator[None]:
    """Keep every other process and thread from saving marks. A grading does not hold this up."""
    with open(folder / STATE / "marks.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a process that was forked meanwhile has it open too


def replace_durably(folder: Path, name: str, content: bytes) -> None:
    """Replace a file of a report folder, within `marks_locked`, and flush it to the disk."""
    partial = str(folder / STATE / "marks.partial")
    write_file(partial, [content])
    flush([partial])
    os.replace(partial, folder / name)
    flush([str((folder / name).parent)])
