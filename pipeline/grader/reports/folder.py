"""Replaces the files of a report folder, but only those that an earlier grading wrote there."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Any

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.errors import UsageError
from pipeline.grader.reports.marks import marks_files
from pipeline.grader.reports.suggested import SUGGESTED
from pipeline.messages.text import Text, joined

_ALWAYS = ("results.json", "report.html", "grades.csv", "junit.xml", "feedback.zip")
WORKSHEET, GRADEBOOK = "worksheet.csv", "gradebook.csv"
GRADES, _MANIFEST = f"{GRADING_FOLDER}/grades.json", f"{GRADING_FOLDER}/files.json"


def check_folder(folder: Path, has_worksheet: bool, has_gradebook: bool) -> None:
    """Raise `UsageError` if a report would replace someone's file, before any grading."""
    sheets = compress([WORKSHEET, GRADEBOOK], [has_worksheet, has_gradebook])
    _refuse_foreign_files(folder, [*_ALWAYS, *sheets])


def report_paths(folder: Path) -> list[Path]:
    """Return the files and folders that grading and marking may write in `folder`."""
    names = (*_ALWAYS, WORKSHEET, GRADEBOOK, "feedback", SUGGESTED)
    return [*(folder / name for name in names), *marks_files(folder)]


def replace_reports(folder: Path, reports: Mapping[str, bytes], grades: Mapping[str, Any]) -> None:
    """Write the reports, and remove the earlier ones that are not among them.

    `grades` are those of the worksheet, to remember. Raise `UsageError` rather than overwrite a
    file that someone else wrote or edited.
    """
    files = dict(reports)
    earlier = _manifest(folder)
    for name in _edited_tests(folder, earlier):
        files.pop(name, None)
        earlier.pop(name, None)
    _refuse_foreign_files(folder, files)
    digests = {name: [_digest(content)] for name, content in files.items()}
    # Until the last file is written, both the old contents and the new are ours.
    both = {name: earlier.get(name, []) + digests.get(name, []) for name in earlier | digests}
    _write_manifest(folder, both)
    if grades:
        replace_file(folder, GRADES, json.dumps({"format": 1, "grades": grades}).encode())
    for name, content in files.items():
        replace_file(folder, name, content)
    for name in earlier.keys() - files.keys():
        if (folder / name).exists() and _is_ours(folder, name, earlier):
            (folder / name).unlink()
    _write_manifest(folder, digests)


def _refuse_foreign_files(folder: Path, names: Iterable[str]) -> None:
    """Raise `UsageError` if any of these files exists and is not as we wrote it."""
    manifest = _manifest(folder)
    for name in names:
        if os.path.lexists(folder / name) and not _is_ours(folder, name, manifest):
            said = Text("{path} was not written by grade", path=folder / name)
            if name in manifest:
                said = Text("{path} was edited after grade wrote it", path=folder / name)
            raise UsageError(joined(": ", said, Text("move it away, or choose another folder")))


def _edited_tests(folder: Path, manifest: dict[str, list[str]]) -> list[str]:
    """Return both files of each suggested test that the teacher edited, to leave them alone."""
    names = [path.relative_to(folder) for path in (folder / SUGGESTED).rglob("*.*")]
    edited = {name.with_suffix("") for name in names if not _is_ours(folder, str(name), manifest)}
    return [str(name) for name in names if name.with_suffix("") in edited]


def _is_ours(folder: Path, name: str, manifest: dict[str, list[str]]) -> bool:
    path = folder / name
    return path.is_file() and _digest(path.read_bytes()) in manifest.get(name, [])


def _manifest(folder: Path) -> dict[str, list[str]]:
    """Return the digests of the files that we wrote in this folder, by name."""
    files = read_state(folder, _MANIFEST, "files").items()
    return {name: each for name, each in files if not {"", ".."} & set(name.split("/"))}


def _write_manifest(folder: Path, files: dict[str, list[str]]) -> None:
    replace_file(folder, _MANIFEST, json.dumps({"format": 1, "files": files}).encode())


def read_state(folder: Path, name: str, key: str) -> dict[str, Any]:
    """Return an object from one of the folder's JSON files; empty if that is missing or damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads((folder / name).read_bytes())[key])
    return {}


def replace_file(folder: Path, name: str, content: bytes) -> None:
    """Replace a file of the folder atomically."""
    partial = folder / GRADING_FOLDER / "partial"
    for parent in (partial.parent, (folder / name).parent):
        parent.mkdir(parents=True, exist_ok=True)
    partial.write_bytes(content)
    partial.replace(folder / name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
