"""Opens a path that a user gave, be it a folder or an archive."""

import os
from collections.abc import Iterable
from pathlib import Path

from pipeline.archives.folders import read_folder
from pipeline.archives.isolation import unpack
from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import Tree
from pipeline.errors import UsageError
from pipeline.messages.text import Text


def tree_at(
    path: Path, pruning: Pruning, scratch: Path, limits: ArchiveLimits, follows_links: bool = False
) -> Tree:
    """Return a folder's files, or an archive's, whatever its extension."""
    if path.is_dir():
        return read_folder(path, pruning, follows_links)
    if not path.is_file():
        raise UsageError(Text("{path}: no such file or folder", path=path))
    return unpack(str(path), path.name, scratch, limits, pruning).tree


def names_in(folder: Path, paths: Iterable[Path]) -> set[str]:
    """Return the names that these paths would have in the folder's tree."""
    return {os.path.relpath(each, folder) for each in paths}
