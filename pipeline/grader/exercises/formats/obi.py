"""OBI's tests: `SUBTASK/N.in` and `N.sol`. Only the statement says what a subtask is worth."""

import re

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.formats import paired
from pipeline.grader.exercises.formats.root import Root
from pipeline.grader.exercises.groups import Combination, Group
from pipeline.grader.exercises.package import Package, contest_rules
from pipeline.messages.notes import note

_KEY = re.compile(r"([0-9]+)/[0-9]+\.sol")
_IN_A_SUBTASK = re.compile(r"[0-9]+/[^/]+")


def detects(tree: Tree) -> bool:
    subtasks = {found[1] for found in map(_KEY.fullmatch, tree.files) if found}
    if len(subtasks) < 2:
        return False
    return all(_IN_A_SUBTASK.fullmatch(pair.file) for pair in paired.load(tree).pairs)


def load(root: Root) -> Package:
    pairs = paired.load(root.tree.placed_in(root.folder) if root.folder else root.tree).pairs
    by_subtask: dict[str, list[str]] = {}
    for pair in natsorted(pairs, key=lambda each: each.name):
        by_subtask.setdefault(pair.file.split("/")[-2], []).append(pair.name)
    points = 100 / len(by_subtask)
    subtasks = tuple(
        Group.of_tests(f"{name}/", tests, points, Combination.LOWEST)
        for name, tests in by_subtask.items()
    )
    guess = note(
        "obi-subtasks",
        "the folders of {folder} were taken for OBI's subtasks: all or nothing, of equal worth, and"
        " under contest rules; to say otherwise, write [[groups]] or `strict = false` in its"
        " exercise.toml",
        folder=root.shown(),
    )
    rules = contest_rules(None)
    return Package(pairs, Group("", subtasks), rules, inferences=[guess], is_guess=True)
