"""Who is in a class, and which files are whose: Moodle's downloads, Canvas's, or plain folders."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.grading.files import Files
from pipeline.grading.roles import is_archive, without_archive_suffix
from pipeline.messages.display import printable

_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+)(?:_(?P<file>.*))?", re.S
)
_CANVAS = re.compile(
    r"(?P<name>[^_\d]+)(?P<late>_LATE|_late)?_(?P<id>\d{2,})_\d{2,}_(?P<file>.+)", re.S
)


@dataclass
class Student:
    name: str
    id: str | None = None
    files: Files = field(default_factory=dict)
    label: str = ""  # the name of what was handed in, which may say the problem
    late: bool = False
    upload_path: str | None = None
    fault: str | None = None  # why their archive could not be opened


def is_download(files: Files) -> bool:
    """Whether the names are those that Moodle or Canvas gives."""
    return any(_MOODLE.fullmatch(n.partition("/")[0]) or _CANVAS.fullmatch(n) for n in files)


def students_of(files: Files, folders: list[str], owner_of: Callable[[str], str]) -> list[Student]:
    """`owner_of` gives the student's name for a loose file's stem."""
    students: dict[tuple[str, str | None], Student] = {}

    def student(name: str, id: str | None = None) -> Student:
        return students.setdefault((name, id), Student(printable(name), id))

    for name, path in (dict.fromkeys(folders, "") | files).items():
        top, _, rest = name.partition("/")
        if found := _MOODLE.fullmatch(top):
            owner = student(found["name"], found["id"])
            if owner.upload_path is None or "assignsubmission_file" in top:
                is_flat = bool(found["file"])
                owner.upload_path = f"{found['prefix']}_" if is_flat else f"{top}/"
            rest = "/".join(filter(None, [found["file"], rest]))
        elif path and not rest and (found := _CANVAS.fullmatch(top)):
            owner, rest = student(found["name"], found["id"]), found["file"]
            owner.late |= bool(found["late"])
        elif rest or not path:
            owner = student(top)
        else:
            owner, rest = student(owner_of(stem_of(top))), top
        if path:
            owner.files[rest or top] = path
    return list(students.values())


def stem_of(name: str) -> str:
    return without_archive_suffix(name) if is_archive(name) else os.path.splitext(name)[0]


def distinguish(students: list[Student], paths: list[Path]) -> None:
    """Submissions with one name, such as a/main.c and b/main.c, are told apart by their paths."""
    names = [student.name for student in students]
    for student, path in zip(students, paths, strict=True):
        if names.count(student.name) > 1:
            student.id = printable(str(path))
