"""The files of marks in a report folder: the teacher's `marks.csv`, and each assistant's."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.errors import UsageError
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.adjustment_files import is_marks_file, read_adjustments
from pipeline.messages.text import Text
from pipeline.spool.durability import flush, write_file

_TEACHERS = "marks.csv"


def marks_file(folder: Path, assistant: str | None) -> Path:
    return folder / (f"marks-{assistant}.csv" if assistant else _TEACHERS)


def marks_files(folder: Path) -> list[Path]:
    """Return the files of marks that a folder has."""
    return list(filter(is_marks_file, [*sorted(folder.glob("marks-*.csv")), folder / _TEACHERS]))


def marks_in(folder: Path, scale: Scale) -> list[list[Adjustment]]:
    """Return a folder's marks in two layers: the assistants', and then the teacher's, which win."""
    rows = {file.name: read_adjustments(file, scale) for file in marks_files(folder)}
    if row := next((each for each in chain(*rows.values()) if each.deadline), None):
        raise UsageError(Text("{where}: give a deadline with --adjust", where=row.where))
    teachers = rows.pop(_TEACHERS, [])
    return [list(chain(*rows.values())), teachers]


@contextmanager
def marks_locked(folder: Path) -> Iterator[None]:
    """Keep every other process and thread from saving marks. A grading does not hold this up."""
    with open(folder / GRADING_FOLDER / "marks.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a process that was forked meanwhile has it open too


def replace_durably(folder: Path, name: str, content: bytes) -> None:
    """Replace a file of a report folder, within `marks_locked`, and flush it to the disk."""
    partial = str(folder / GRADING_FOLDER / "marks.partial")
    write_file(partial, [content])
    flush([partial])
    os.replace(partial, folder / name)
    flush([str((folder / name).parent)])
