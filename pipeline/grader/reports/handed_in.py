"""Keeps a copy of the students' files in the report folder, for the teacher to read and mend."""

import hashlib
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.grader.judging.stored import Stored
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable

_ARCHIVE = f"{GRADING_FOLDER}/handed-in.zip"
_MOST_BYTES, _MOST_FILES = 32 << 20, 500  # that are kept of one student


class HandedIn(Stored):
    """One of a student's files."""

    name: str
    size: int
    digest: str | None  # its name in the archive; null if it was too large, or could not be read


def keep_files(folder: Path, students: Sequence[Student]) -> list[list[HandedIn]]:
    """Copy the students' files into the folder, and return a list of them for each student."""
    partial = folder / GRADING_FOLDER / "handed-in.partial"
    with zipfile.ZipFile(partial, "w") as archive:
        listed = [sorted(_add_files(each, archive), key=lambda e: e.name) for each in students]
    partial.replace(folder / _ARCHIVE)
    return listed


def read_kept_file(folder: Path, file: HandedIn) -> bytes:
    assert file.digest
    with zipfile.ZipFile(folder / _ARCHIVE) as archive:
        return archive.read(file.digest)


def _add_files(student: Student, archive: zipfile.ZipFile) -> Iterator[HandedIn]:
    """Add a student's files to the archive, the smallest first, while there is room."""
    files, room = student.tree.files, _MOST_BYTES
    sizes = {name: os.path.getsize(path) for name, path in files.items()}
    for name in sorted(files, key=sizes.__getitem__)[:_MOST_FILES]:
        room, digest = room - sizes[name], None
        if room >= 0 and os.access(files[name], os.R_OK):
            content = Path(files[name]).read_bytes()
            digest = hashlib.sha256(content).hexdigest()
            if digest not in archive.NameToInfo:
                archive.writestr(digest, content)
        yield HandedIn(name=printable(name), size=sizes[name], digest=digest)
