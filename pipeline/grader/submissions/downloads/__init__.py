"""Reads the download of a class's submissions that a learning platform gives the teacher.

To add a format, write a module with two functions (`vpl.py` is the shortest example), and list it
in `_READERS`:

`detects(name: str, top: Tree) -> bool` is asked about each file and folder at the top of the
download, `top`. It returns whether that entry belongs to the format.

`read(tree: Tree) -> list[Student]` is given only the entries that `detects` accepted. It returns
one `Student` for each author, whose `tree` has their files without the platform's prefixes.

An entry goes to the first reader that detects it, so put strict formats before loose ones. Test the
format in tests/grader/submissions/test_downloads.py, and list it in docs/teaching/submissions.md.
"""

from collections.abc import Iterator
from types import ModuleType

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads import blackboard, canvas, moodle, runcodes, vpl
from pipeline.grader.submissions.student import Student

_READERS = (moodle, blackboard, vpl, canvas, runcodes)


def is_download(tree: Tree) -> bool:
    """Return whether any name at the top of the tree is in a learning platform's format."""
    return any(any(_detected(reader, tree)) for reader in _READERS)


def read_downloads(tree: Tree) -> tuple[list[Student], Tree]:
    """Return the students found, and the other files, which a teacher may have added by hand."""
    students: list[Student] = []
    for reader in _READERS:
        if names := set(_detected(reader, tree)):
            students += reader.read(tree.only(names))
            tree = tree.without(names)
    return students, tree


def _detected(reader: ModuleType, tree: Tree) -> Iterator[str]:
    return (name for name in (*tree.loose.nodes, *tree.folders) if reader.detects(name, tree))
