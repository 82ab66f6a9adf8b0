"""Opens the tests that a teacher pointed at, or dropped."""

import os
from collections.abc import Sequence
from pathlib import Path

from pipeline.archives.links import with_links_followed
from pipeline.archives.opening import names_in, tree_at
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import File, Omitted, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.contents import VPL_CASES
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.test_set import TestSet, found_and_expected, test_set_in
from pipeline.grader.exercises.formats import vpl
from pipeline.messages.text import Text, joined
from pipeline.reading.strays import is_clutter

_MOST_LISTED = 10


def open_tests(path: Path, ignored: Sequence[Path], context: GradingContext) -> TestSet:
    """Open a folder, an archive or a VPL cases file, without the `ignored` files inside it."""
    if path.is_file() and path.name.removesuffix(".txt").endswith(".cases"):
        tree = _cases_file_at(path, context).without(names_in(path.parent, ignored))
    else:
        whole = tree_at(
            path, Pruning(), context.scratch, context.archive_limits, follows_links=True
        )
        tree = whole.without(names_in(path, ignored))
    return tests_in(tree, os.path.abspath(path), context, is_trusted=path.is_dir())


def tests_in(tree: Tree, path: str, context: GradingContext, is_trusted: bool = False) -> TestSet:
    """Read a tree as tests, and refuse one that has none and no way to make any."""
    followed = with_links_followed(tree, context.archive_limits.entries)
    tests = test_set_in(followed, path, is_trusted)
    problems = (tests.problem_set_by(each, context.catalog) for each in ("", *tests.tree.folders))
    if not tests.holds_tests and not any(problems):
        message = Text("{name} holds no test input, and no generator", name=tests.name)
        raise UsageError(joined(". ", message, found_and_expected(tests.tree.files)))
    return tests


def _cases_file_at(path: Path, context: GradingContext) -> Tree:
    """Return a tree of VPL's cases file and its scripts.

    The other files beside it are left out, since they may be anyone's.
    """
    beside = Tree({each.name: File(str(each)) for each in path.parent.glob("*") if each.is_file()})
    others = beside.where(lambda name: name != path.name and not is_clutter(name))
    data = list(vpl.data_among(others, context.languages).files)[:_MOST_LISTED]
    scripts = beside.only(set(vpl.SCRIPTS))
    return Tree({VPL_CASES: File(str(path)), **dict.fromkeys(data, Omitted.BESIDE)}) | scripts
