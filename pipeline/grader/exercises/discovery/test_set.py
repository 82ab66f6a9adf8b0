"""A tree of tests: which files pair up, where its packages are, and whether it is a list."""

import os
import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from natsort import natsorted

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.config import ConfigFile, read_config
from pipeline.grader.exercises.contents import (
    DATA,
    PROBLEM,
    is_code_of_exercise,
    makes_tests,
    program_role,
)
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.exercises.formats import DetectedPackage, packages_in, paired
from pipeline.grader.exercises.formats.extras import is_of_one_test
from pipeline.grader.exercises.formats.unit import with_unit_tests
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined, plural
from pipeline.problems.catalog import Catalog
from pipeline.problems.folders import CONFIG
from pipeline.problems.names import name_of
from pipeline.reading.roles import Role, role_of, role_of_folder

_NAMES_SHOWN = 4

Item = TestCase | DetectedPackage
"""The unit in which a test set is divided among its exercises."""


@dataclass(frozen=True)
class TestSet:
    """The tests and packages in one folder or archive.

    A method's `folder` is one at the top of the set. The empty name stands for the set itself.
    """

    tree: Tree
    parent: str  # the folder that the set lies in
    label: str  # the name of its folder or archive, with those of the folders that only wrap it
    test_cases: list[TestCase]  # those in no declared package
    unpaired: list[str]
    packages: list[DetectedPackage]
    parents: Sequence[ConfigFile]  # the exercise.toml files above it, the outermost first
    lists: tuple[str, ...]  # the lists that hold it
    is_trusted: bool  # the user named its folder, so a problem.py in it may be loaded

    @property
    def name(self) -> str:
        return self.label.partition("/")[0]

    @cached_property
    def items(self) -> list[Item]:
        return [*self.test_cases, *(each for each in self.packages if not each.is_guess)]

    @cached_property
    def has_answers(self) -> bool:
        """Whether any test outside its packages says what is right."""
        return any(each.is_answered for each in self.test_cases)

    @cached_property
    def folders_with_tests(self) -> list[str]:
        return list(dict.fromkeys(map(folder_of, self.items)))

    @cached_property
    def folders_with_only_answers(self) -> list[str]:
        """The folders that may be exercises whose inputs are missing."""
        answers = (name for name in self.unpaired if "/" in name and role_of(name) is Role.ANSWER)
        folders = dict.fromkeys(name.partition("/")[0] for name in answers)
        taken = {*self.folders_with_tests, *self.inner_lists}
        return [each for each in folders if each not in taken and may_be_exercise(each)]

    @cached_property
    def folders(self) -> list[str]:
        """The folders with tests, and those that are exercises or lists without any."""
        others = (
            each
            for each in self.tree.folders
            if self._is_testless_exercise(each)
            or each in self.inner_lists
            or (name_of(each).is_like_an_exercise and each in self.folders_with_only_answers)
        )
        return list(filter(None, dict.fromkeys([*self.folders_with_tests, *others])))

    def inside(self, folder: str) -> Tree:
        return self.tree.inside(folder) if folder else self.tree

    def has_code(self, folder: str = "") -> bool:
        """Return whether a folder is a package, or has a solution, a checker or the like."""
        files = self.inside(folder).loose.files
        return self.is_package(folder) or any(map(is_code_of_exercise, files))

    def is_package(self, folder: str = "") -> bool:
        """Return whether a folder is a package, or is a top folder with one further down."""
        return any(folder_of(each) == folder for each in self.packages if not each.is_guess)

    def declares(self, folder: str = "") -> bool:
        """Return whether a folder holds something that only an exercise has."""
        files = self.inside(folder).loose.files
        return self.has_code(folder) or CONFIG in files or "problem.yaml" in files

    def problem_set_by(self, folder: str, catalog: Catalog[Any]) -> Problem[Any] | None:
        """Return the known problem that a folder is named for, if it has only settings."""
        named = catalog.problems_in(folder or self.label)
        has_only_settings = set(self.inside(folder).files) == {CONFIG}
        return named[0] if has_only_settings and len(named) == 1 else None

    def config_in(self, folder: str) -> ConfigFile | None:
        """Read a folder's `exercise.toml`, if it has one."""
        name = posixpath.join(folder, CONFIG)
        path = self.tree.files.get(name)
        return read_config(path, f"{self.label}/{name}") if path else None

    @cached_property
    def own_config(self) -> ConfigFile | None:
        return self.config_in("")

    def parents_of(self, folder: str) -> list[ConfigFile]:
        """Return the `exercise.toml` files above a folder, the outermost first."""
        own = self.own_config
        return [*self.parents, own] if folder and own else list(self.parents)

    @cached_property
    def is_list(self) -> bool | None:
        """Whether each top folder is an exercise or a list. None if the teacher does not say."""
        if self.is_package():
            return False
        if self._list_setting is not None:
            return self._list_setting
        if any(self.declares(each) or name_of(each).is_like_an_exercise for each in self.folders):
            return True
        if any(is_named_like(each, FolderKind.HIDDEN) for each in self.folders) or self.has_code():
            return False
        if self.inner_lists and not self._says_it_is_one_exercise:
            return True
        is_flat = len(self.folders) < 2 or "" in self.folders_with_tests
        if is_flat or "problem.yaml" in self.tree.files or self._says_it_is_one_exercise:
            return False
        return None

    @cached_property
    def only_member(self) -> tuple[str, ...]:
        """The path of its exercise, if the set is a list of one, as `lista1/ex1/` alone is."""
        path = self.path
        if self.is_list or name_of(self.name).is_like_an_exercise:
            return ()
        for depth in range(len(self.lists) + 1, len(path)):
            is_declared = depth == len(path) - 1 and self.declares()
            if _is_member(path[depth], path[depth - 1], is_declared):
                return path[: depth + 1]
        return ()

    @cached_property
    def inner_lists(self) -> dict[str, "TestSet"]:
        """The top folders that are lists themselves."""
        found = {}
        for folder, inside in self.tree.folders.items():
            if inside.folders and may_be_exercise(folder) and not self.is_package():
                parents = self.parents_of(folder)
                inner = _test_set(inside, self.parent, folder, parents, self.path, self.is_trusted)
                if inner._is_plainly_a_list:
                    found[folder] = inner
        return found

    @property
    def _is_plainly_a_list(self) -> bool:
        """Whether this set, which lies inside another, is a list.

        It takes more evidence than `is_list` does: `soma/A/` may be a group of tests, and
        `solucoes/ex1/` is no exercise.
        """
        if self._list_setting is not None:
            return self._list_setting
        if name_of(self.name).is_like_an_exercise or not self.holds_tests:
            return False
        if not self.is_list or self.has_code() or self._says_it_is_one_exercise:
            return bool(self.only_member)
        members = (e for e in self.folders if self.declares(e) or _is_member(e, self.path[-1]))
        return any(members) or bool(self.inner_lists)

    @cached_property
    def holds_tests(self) -> bool:
        """Whether it has any test or package, or a program that could make tests."""
        near_top = (name for name in self.tree.files if name.count("/") < 2)
        can_generate = any(makes_tests(os.path.basename(name)) for name in near_top)
        return bool(self.items) or can_generate or bool(self.inner_lists)

    @property
    def _says_it_is_one_exercise(self) -> bool:
        return self.own_config is not None and self.own_config.config.is_about_one_exercise

    @property
    def _list_setting(self) -> bool | None:
        """The value of `list` in its `exercise.toml`."""
        return self.own_config.config.is_list if self.own_config else None

    def _is_testless_exercise(self, folder: str) -> bool:
        """Return whether a folder is an exercise even without tests.

        `solutions/solution.c` and `gen/generator.py` make none: they only lie beside some tests.
        """
        files = self.inside(folder).loose.files
        if CONFIG in files or PROBLEM in files:
            return folder != DATA
        roles = set(filter(None, map(program_role, files)))
        return bool(roles) and (name_of(folder).is_like_an_exercise or {"generator"} < roles)

    @property
    def path(self) -> tuple[str, ...]:
        """The names of the lists that hold it, and its own."""
        own, *wrappers = map(printable, self.label.split("/"))
        return (
            *self.lists,
            own,
            *(e for e in wrappers if not is_named_like(e, FolderKind.NO_EXERCISE)),
        )


def test_set_in(tree: Tree, path: str, is_trusted: bool) -> TestSet:
    """Read the tree of the folder or archive at `path`."""
    parent, name = os.path.split(path)
    beside = os.path.join(parent, CONFIG)
    parents = [read_config(beside, beside)] if is_trusted and os.path.isfile(beside) else []
    return _test_set(tree, parent, name, parents, (), is_trusted)


def folder_of(item: Item) -> str:
    """Return the top folder of a test or a package, or "" if it has none.

    A folder that only marks a role, such as `input/`, does not count; `ex1/in` is in `ex1`.
    """
    if isinstance(item, DetectedPackage):
        return item.folder.partition("/")[0]
    top, slash, _ = item.name.partition("/")
    return top if slash or f"/{top}/" in f"/{item.file}" else ""


def found_and_expected(files: Collection[str]) -> Text:
    """Return a message that lists the files of a set with no tests, and what was expected."""
    names = natsorted(files)[:_NAMES_SHOWN] + (["…"] if len(files) > _NAMES_SHOWN else [])
    found = plural(
        "It has {count} file: {names}",
        "It has {count} files: {names}",
        len(files),
        names=printable(", ".join(names)),
    )
    expected = Text(
        "Expected: pairs such as 1.in and 1.out, or input/a and output/a; unit tests such as"
        " test_calc.py or CalcTest.java; or a package of VPL, ICPC, BOCA, Polygon or CMS"
    )
    return joined(". ", found if files else Text("It has no file"), expected)


def _test_set(
    tree: Tree,
    parent: str,
    label: str,
    parents: Sequence[ConfigFile],
    lists: tuple[str, ...],
    is_trusted: bool,
) -> TestSet:
    """Look inside the folders that only wrap a tree, and find its packages and its tests."""
    while (wrapper := tree.wrapper) and role_of_folder(wrapper) is Role.UNMARKED:
        tree, label = tree.folders[wrapper], f"{label}/{wrapper}"
    packages = packages_in(tree)
    declared = {each.folder for each in packages if not each.is_guess}
    plain = Tree() if "" in declared else tree.without(declared | _data_folders(tree))
    test_cases, unpaired = with_unit_tests(paired.load(plain), plain)
    if declared and not any(each.is_answered for each in test_cases):  # such as notes, in a list
        test_cases = [each for each in test_cases if role_of(each.file) is Role.INPUT]
    return TestSet(tree, parent, label, test_cases, unpaired, packages, parents, lists, is_trusted)


def _is_member(folder: str, holder: str, is_declared: bool = False) -> bool:
    """Return whether a folder is an exercise of the one that holds it, on the evidence of names."""
    name = name_of(folder)
    if name_of(holder).is_like_a_list:
        return is_declared or name.is_like_an_exercise
    return name.is_plainly_an_exercise


def may_be_exercise(folder: str) -> bool:
    """Return whether a folder's name could be an exercise's, unlike `tests`, `input` or `files`."""
    has_role = role_of_folder(folder) is not Role.UNMARKED
    has_data = folder == DATA or is_of_one_test(folder)
    return not (
        has_role or has_data or is_named_like(folder, FolderKind.NO_EXERCISE | FolderKind.HIDDEN)
    )


def _data_folders(tree: Tree) -> set[str]:
    """Return the `files/` folders that hold data for programs, and not tests with answers."""
    holders = {"": tree} | {f"{top}/": inside for top, inside in tree.folders.items()}
    folders = (f"{above}{DATA}" for above, inside in holders.items() if DATA in inside.folders)
    return {
        folder
        for folder in folders
        if not any(each.answer for each in paired.load(tree.only({folder})).test_cases)
    }
