"""A loader for each format of package, with `detects(tree)` and `load(root)`.

Tests that are in no package are paired by their names, in `paired`.
"""

import posixpath
from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.formats import boca, cms, icpc, obi, paired, polygon, vpl
from pipeline.grader.exercises.formats.root import Root
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.workshop import Workshop

_OF_CONTESTS = (icpc, polygon, cms, boca)
_FORMATS = (*_OF_CONTESTS, vpl, obi)
_DEEPEST = 8


class _Found(NamedTuple):
    folder: str
    tree: Tree
    loader: ModuleType


def holds_tests(tree: Tree) -> bool:
    return paired.detects(tree) or any(_found(tree, ""))


def is_contest_package(tree: Tree) -> bool:
    """Then the programs in it are the setter's own."""
    return any(each.detects(tree) for each in _OF_CONTESTS)


def load_packages(tree: Tree, label: str, shop: Workshop) -> dict[str, Package]:
    """By the folder of each. One list may mix formats."""
    return {
        each.folder: each.loader.load(Root(each.tree, each.folder, label, shop))
        for each in _found(tree, "")
    }


def _found(tree: Tree, folder: str) -> Iterator[_Found]:
    if loader := next((each for each in _FORMATS if each.detects(tree)), None):
        yield _Found(folder, tree, loader)
    elif folder.count("/") < _DEEPEST:
        for name, inside in tree.folders.items():
            yield from _found(inside, posixpath.join(folder, name))
