"""Reads the download of a class's submissions that a learning platform gives the teacher.

To add a format, write a module with a name and two functions (`vpl.py` is the shortest example),
and list it in `_READERS`:

`NAME` is the platform's, for the summary.

`detect(top: Tree) -> set[str]` returns those files and folders at the top of a tree that belong to
the format. It sees them all, since one name alone may fit a pattern by chance.

`read(tree: Tree) -> list[Student]` is given only the entries that `detect` returned. It returns
one `Student` for each author, whose `tree` has their files without the platform's prefixes.

An entry goes to the first reader that detects it, so put strict formats before loose ones. Test the
format in tests/grader/submissions/test_downloads.py, and list it in docs/teaching/submissions.md.
"""

from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    runcodes,
    teams,
    vpl,
)
from pipeline.grader.submissions.student import Student

_READERS = (moodle, blackboard, brightspace, gradescope, teams, vpl, canvas, runcodes)


class Downloads(NamedTuple):
    """The students in the downloads at the top of a tree."""

    students: list[Student]
    platforms: list[str]
    rest: Tree  # the other files, which a teacher may have added by hand


def is_download(tree: Tree) -> bool:
    """Return whether any name at the top of the tree is in a learning platform's format."""
    return any(reader.detect(tree) for reader in _READERS)


def outside_downloads(tree: Tree) -> Tree:
    """Return a tree without the entries, at any depth, that are in a platform's format."""
    for reader in _READERS:
        tree = tree.without(reader.detect(tree))
    nodes = dict(tree.loose.nodes)
    for name, inside in tree.folders.items():
        nodes |= outside_downloads(inside).placed_in(name).nodes
    return Tree(nodes)


def read_downloads(tree: Tree) -> Downloads:
    students: list[Student] = []
    platforms = []
    for reader in _READERS:
        if names := reader.detect(tree):
            students += reader.read(tree.only(names))
            platforms.append(reader.NAME)
            tree = tree.without(names)
    return Downloads(students, platforms, tree)
