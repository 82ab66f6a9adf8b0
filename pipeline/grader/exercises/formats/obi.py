"""Loads OBI's tests: `SUBTASK/N.in` and `N.sol`. No file says what a subtask is worth."""

import re

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.formats import paired
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.groups import Combination, TestGroup
from pipeline.grader.exercises.package import Package, contest_config
from pipeline.messages.notes import note

_ANSWER = re.compile(r"([0-9]+)/[0-9]+\.sol")
_IN_A_SUBTASK = re.compile(r"[0-9]+/[^/]+")


def detects(tree: Tree) -> bool:
    subtasks = {found[1] for found in map(_ANSWER.fullmatch, tree.files) if found}
    if len(subtasks) < 2:
        return False
    return all(_IN_A_SUBTASK.fullmatch(each.file) for each in paired.load(tree).test_cases)


def load(root: PackageRoot) -> Package:
    tree = root.tree.placed_in(root.folder) if root.folder else root.tree
    test_cases = paired.load(tree).test_cases
    by_subtask: dict[str, list[str]] = {}
    for test_case in natsorted(test_cases, key=lambda each: each.name):
        by_subtask.setdefault(test_case.file.split("/")[-2], []).append(test_case.shown_name)
    points = 100 / len(by_subtask)
    subtasks = tuple(
        TestGroup.of_tests(f"{name}/", tests, points, Combination.LOWEST)
        for name, tests in by_subtask.items()
    )
    guess = note(
        "obi-subtasks",
        "the folders of {folder} were taken for OBI's subtasks: all or nothing, of equal worth, and"
        " under contest rules; to say otherwise, write [[groups]] or `strict = false` in its"
        " exercise.toml",
        folder=root.shown(),
    )
    config = contest_config(None)
    return Package(test_cases, TestGroup("", subtasks), config, inferences=[guess])
