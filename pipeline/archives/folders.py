"""Reads a folder on disk as a `Tree`."""

import os
from collections.abc import Iterator
from pathlib import Path

from pipeline.archives.names import decoded_name
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import File, Folder, Node, Omitted, Tree

GRADING_FOLDER = ".grading"  # marks a folder of reports, which is neither a submission nor a test


def read_folder(folder: Path, pruning: Pruning, follows_links: bool) -> Tree:
    """Return the folder's tree, without clutter and without folders of reports.

    Set `follows_links` only for a teacher's folder: a student's links could point at the answers.
    """

    def walk(path: str, parts: list[str], above: set[str]) -> Iterator[tuple[str, Node]]:
        with os.scandir(path) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        for entry in entries:
            own = [*parts, decoded_name(os.fsencode(entry.name))]
            name, is_folder = "/".join(own), entry.is_dir(follow_symlinks=follows_links)
            if cut := pruning.cut_at(own, may_hold_work=is_folder):
                yield cut, Omitted.CLUTTER
            elif entry.is_file(follow_symlinks=follows_links):
                yield name, File(entry.path)
            elif not is_folder:
                yield name, Omitted.SPECIAL
            elif (real := os.path.realpath(entry.path)) not in above and not _is_report(real):
                yield name, Folder()
                yield from walk(entry.path, own, above | {real})

    return Tree(dict(walk(str(folder), [], {os.path.realpath(folder)})))


def _is_report(folder: str) -> bool:
    return os.path.isdir(f"{folder}/{GRADING_FOLDER}")
