"""A loader for each format of test set, with `detects(tree)` and `load(tree, scratch)`."""

from pathlib import Path

from pipeline.archives.tree import Tree
from pipeline.exercises.formats import paired, vpl
from pipeline.exercises.pairs import Loaded

_FORMATS = (vpl, paired)


def holds_tests(tree: Tree) -> bool:
    return any(each.detects(tree) for each in _FORMATS)


def load_tests(tree: Tree, scratch: Path) -> Loaded:
    """One list may mix formats. Where none is seen, plain files are inputs with no keys."""
    detected = [each for each in _FORMATS if each.detects(tree)] or [paired]
    loaded = [each.load(tree, scratch) for each in detected]
    return Loaded(
        pairs=[pair for each in loaded for pair in each.pairs],
        unpaired=[file for each in loaded for file in each.unpaired],
    )
