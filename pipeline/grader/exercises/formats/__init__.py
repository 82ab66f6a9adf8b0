"""A loader for each format of package, with `detects(tree)` and `load(root)`.

Tests that are in no package are paired by their names, in `paired`.
"""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.formats import boca, cms, icpc, obi, paired, polygon, vpl
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.package import Package

_OF_CONTESTS = (icpc, polygon, cms, boca)
_FORMATS = (*_OF_CONTESTS, vpl, obi)
_DEEPEST = 8


class DetectedPackage(NamedTuple):
    """A package that is known by the names of its files, and is not yet read."""

    folder: str  # within the test set
    tree: Tree
    loader: ModuleType

    @property
    def is_guess(self) -> bool:
        """Whether only the layout of its tests suggests the format."""
        return self.loader is obi

    def load(self, label: str, context: GradingContext) -> Package:
        """Read the package. `label` is that of its test set."""
        package: Package = self.loader.load(PackageRoot(self.tree, self.folder, label, context))
        return replace(package, is_guess=self.is_guess)


def holds_tests(tree: Tree) -> bool:
    """Return whether the tree has files that are named as tests are, or any package."""
    return paired.detects(tree) or any(_found(tree, ""))


def is_contest_package(tree: Tree) -> bool:
    """Return whether the tree is a contest's package, in which no program is a student's."""
    return any(each.detects(tree) for each in _OF_CONTESTS)


def packages_in(tree: Tree) -> list[DetectedPackage]:
    """Return the packages at any depth. One list may mix formats."""
    return list(_found(tree, ""))


def _found(tree: Tree, folder: str) -> Iterator[DetectedPackage]:
    if loader := next((each for each in _FORMATS if each.detects(tree)), None):
        yield DetectedPackage(folder, tree, loader)
    elif folder.count("/") < _DEEPEST:
        for name, inside in tree.folders.items():
            yield from _found(inside, posixpath.join(folder, name))
