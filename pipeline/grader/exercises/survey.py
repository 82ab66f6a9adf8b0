"""The teacher's test set, opened and paired, before it is divided into exercises."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.config import ConfigFile, Rulebook, read_config
from pipeline.grader.exercises.contents import (
    CONFIG,
    DATA,
    PROBLEM,
    is_code_of_exercise,
    makes_tests,
    tool_file,
)
from pipeline.grader.exercises.formats import load_packages, paired
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.scoring import HIDING_FOLDERS
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.exercises.workshop import Workshop
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined, plural
from pipeline.problems.names import name_of
from pipeline.reading.names import folded
from pipeline.reading.roles import Role, mark, role_of_folder

_NAMES_SHOWN = 4


@dataclass(frozen=True)
class Survey:
    """A `folder` is one at the top of the set; the empty name stands for the set itself."""

    tree: Tree
    parent: str  # the folder that the set lies in
    name: str  # of the folder or the archive
    label: str  # that name, with those of the folders that only wrap the set
    test_cases: list[TestCase]
    unpaired: list[str]
    packages: dict[str, Package]  # by the path of each
    is_trusted: bool  # it is a folder that the person running the command named

    @cached_property
    def by_folder(self) -> dict[str, list[TestCase]]:
        folders: dict[str, list[TestCase]] = defaultdict(list)
        for test_case in self.test_cases:
            folders[folder_of(test_case)].append(test_case)
        return dict(folders)

    @cached_property
    def folders(self) -> list[str]:
        """Those with tests, and those that are declared to be exercises."""
        declared = [each for each in self.tree.folders if self._is_testless_exercise(each)]
        return list(filter(None, dict.fromkeys([*self.by_folder, *declared])))

    def inside(self, folder: str) -> Tree:
        return self.tree.folders.get(folder, Tree()) if folder else self.tree

    def has_code(self, folder: str = "") -> bool:
        files = self.inside(folder).loose.files
        return self.is_package(folder) or any(map(is_code_of_exercise, files))

    def is_package(self, folder: str = "") -> bool:
        """Whether it is one, or a top folder with one further down."""
        declared = (path for path, each in self.packages.items() if not each.is_guess)
        return any(path.partition("/")[0] == folder for path in declared)

    def declares(self, folder: str = "") -> bool:
        files = self.inside(folder).loose.files
        return self.has_code(folder) or CONFIG in files or "problem.yaml" in files

    def rulebook(self, folder: str = "") -> Rulebook:
        beside = os.path.join(self.parent, CONFIG)
        above = [read_config(beside, beside)] if self.is_trusted and os.path.isfile(beside) else []
        if folder:
            above += filter(None, [self._rules_in("")])
        return Rulebook(above, self._rules_in(folder))

    @cached_property
    def is_list(self) -> bool | None:
        """Whether each top folder is an exercise. None where the teacher's side does not say."""
        own = self._rules_in("")
        if self.is_package():
            return False
        if own and own.rules.is_list is not None:
            return own.rules.is_list
        if any(self.declares(each) or name_of(each).is_like_an_exercise for each in self.folders):
            return True
        groups_tests = any(folded(each) in HIDING_FOLDERS for each in self.folders)
        if groups_tests or len(self.folders) < 2 or "" in self.by_folder:
            return False
        if self.has_code() or "problem.yaml" in self.tree.files:
            return False
        return own.rules.says_list if own else None

    def _is_testless_exercise(self, folder: str) -> bool:
        """`solutions/solution.c` and `gen/generator.py` only lie beside some tests."""
        files = self.inside(folder).loose.files
        if CONFIG in files or PROBLEM in files:
            return folder != DATA
        tools = set(filter(None, map(tool_file, files)))
        return bool(tools) and (name_of(folder).is_like_an_exercise or {"generator"} < tools)

    def _rules_in(self, folder: str) -> ConfigFile | None:
        path = self.inside(folder).files.get(CONFIG)
        return (
            read_config(path, "/".join(filter(None, [self.label, folder, CONFIG])))
            if path
            else None
        )


def survey(
    tree: Tree, path: str, shop: Workshop, is_trusted: bool, may_be_empty: bool = False
) -> Survey:
    parent, name = os.path.split(path)
    label = name
    while (wrapper := tree.wrapper) and role_of_folder(wrapper) is Role.UNMARKED:
        tree, label = tree.folders[wrapper], f"{label}/{wrapper}"
    makers = [
        each for each in tree.files if each.count("/") < 2 and makes_tests(os.path.basename(each))
    ]
    folders = [DATA, *(f"{top}/{DATA}" for top in tree.folders)]
    has_data = any(DATA in each.folders for each in (tree, *tree.folders.values()))
    data = {each for each in folders if has_data and not _holds_keyed_tests(tree, each)}
    packages = load_packages(tree, label, shop)
    declared = {folder: each for folder, each in packages.items() if not each.is_guess}
    test_cases, unpaired = paired.load(
        Tree() if "" in declared else tree.without({*data, *declared})
    )
    if declared and not any(
        test_case.answer for test_case in test_cases
    ):  # a list's notes are no tests
        test_cases = [
            test_case for test_case in test_cases if mark(test_case.file).role is Role.INPUT
        ]
    for package in declared.values():
        test_cases, unpaired = test_cases + package.test_cases, unpaired + package.unpaired
    if not test_cases and not makers and not may_be_empty:
        said = Text("{name} holds no test input, and no generator", name=name)
        raise UsageError(joined(". ", said, found_and_expected(tree.files)))
    return Survey(tree, parent, name, label, test_cases, unpaired, packages, is_trusted)


def found_and_expected(files: Collection[str]) -> Text:
    """For where no tests could be paired."""
    names = ", ".join(natsorted(files)[:_NAMES_SHOWN]) + (
        ", …" if len(files) > _NAMES_SHOWN else ""
    )
    found = plural(
        "It has {count} file: {names}",
        "It has {count} files: {names}",
        len(files),
        names=printable(names),
    )
    expected = Text(
        "Expected: pairs such as 1.in and 1.out, or input/a and output/a; or a package of VPL,"
        " ICPC, BOCA, Polygon or CMS"
    )
    return joined(". ", found if files else Text("It has no file"), expected)


def _holds_keyed_tests(tree: Tree, folder: str) -> bool:
    """Then a folder named `files` is not data: programs must not get the keys."""
    return any(test_case.answer for test_case in paired.load(tree.only({folder})).test_cases)


def folder_of(test_case: TestCase) -> str:
    """Folders such as `input/` are not counted. `ex1/in` is a test in `ex1`, and named after it."""
    top, slash, _ = test_case.name.partition("/")
    return top if slash or f"/{top}/" in f"/{test_case.file}" else ""
