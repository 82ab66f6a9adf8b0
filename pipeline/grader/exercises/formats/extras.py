"""Finds what one test has beside its input and its answer: arguments, and files to give or get."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.tree import Tree, folders_above
from pipeline.grader.exercises.test_cases import Extras

_ARGUMENTS, _GIVEN, _WRITTEN = ".args", ".files", ".written"


class FoundExtras(NamedTuple):
    """The extras in a tree, and the tree without them."""

    by_stem: dict[str, Extras]  # `ex1/1` for `ex1/1.args`
    rest: Tree


def is_of_one_test(folder: str) -> bool:
    """Return whether a folder is named as `1.files` or `1.written` is."""
    return posixpath.splitext(folder)[1] in (_GIVEN, _WRITTEN)


def extras_in(tree: Tree) -> FoundExtras:
    """Take the extras out of a tree."""
    holders = (next(filter(is_of_one_test, folders_above(name)), "") for name in tree.nodes)
    folders = set(filter(None, holders))
    outside = tree.without(folders)
    arguments = {name for name in outside.files if name.endswith(_ARGUMENTS)}
    stems = sorted({posixpath.splitext(name)[0] for name in folders | arguments})
    by_stem = {
        stem: Extras(
            outside.files.get(stem + _ARGUMENTS),
            tree.inside(stem + _GIVEN),
            tree.inside(stem + _WRITTEN),
        )
        for stem in stems
    }
    return FoundExtras(by_stem, outside.without(arguments))


def files_of(extras: Extras) -> dict[str, bytes]:
    """Return the content of each file of a test's extras, by a name such as `.files/a.txt`."""
    paths = (extras.files.placed_in(_GIVEN) | extras.written.placed_in(_WRITTEN)).files
    paths |= {_ARGUMENTS: extras.arguments} if extras.arguments else {}
    return {ending: Path(path).read_bytes() for ending, path in paths.items()}
