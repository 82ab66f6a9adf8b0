"""A reader for each kind of class download, with `detects(name, top)` and `read(tree)`.

`detects` is asked about each file and folder that `top` holds.
"""

from collections.abc import Iterator
from types import ModuleType

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads import blackboard, canvas, moodle, runcodes, vpl
from pipeline.grader.submissions.student import Student

_READERS = (moodle, blackboard, vpl, canvas, runcodes)


def is_download(tree: Tree) -> bool:
    """Whether any name at the top is one that a learning platform gives."""
    return any(any(_detected(reader, tree)) for reader in _READERS)


def read_downloads(tree: Tree) -> tuple[list[Student], Tree]:
    """The students, and what is left: a teacher may have added some work by hand."""
    students: list[Student] = []
    for reader in _READERS:
        if names := set(_detected(reader, tree)):
            students += reader.read(tree.only(names))
            tree = tree.without(names)
    return students, tree


def _detected(reader: ModuleType, tree: Tree) -> Iterator[str]:
    return (name for name in (*tree.loose.nodes, *tree.folders) if reader.detects(name, tree))
