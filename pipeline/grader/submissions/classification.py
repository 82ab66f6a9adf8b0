"""Decides whose files a tree holds: one student's, a class's or a teacher's, and says why."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from string import digits
from typing import NamedTuple

from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.tree import Tree
from pipeline.grader.exercises.contents import PROBLEM, program_role
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.exercises.formats import holds_tests, is_contest_package, packages_in
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.sources import TooLarge, may_be_source, sources_in
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.submissions.downloads import is_download, read_downloads
from pipeline.grader.submissions.plain import owner_of
from pipeline.messages.text import Text
from pipeline.problems.folders import CONFIG
from pipeline.reading.roles import Role, role_of, role_of_folder


class TreeKind(Enum):
    """Whose files a tree holds."""

    STUDENT = Text("one student's work")  # any tests or settings in it are ignored
    PROGRAM = Text("one program")  # to be run on any tests that came with it
    CLASS = Text("a class")  # with or without tests
    TESTS = Text("tests to be audited")


class Classification(NamedTuple):
    """A tree's kind and the reason for it, with the tree divided into work and tests."""

    kind: TreeKind
    reason: Text
    work: Tree
    tests: Tree = Tree()
    folder: str = ""  # the folders that only wrapped the work
    is_guess: bool = False  # that `folder` could also be one student's

    @property
    def explanation(self) -> Text:
        """What it was taken for, and why."""
        return Text(
            "it was read as {kind}, since {reason}", kind=self.kind.value, reason=self.reason
        )


class _FoundClass(NamedTuple):
    """A class's own tree, with the `folder` and `is_guess` of its `Classification`."""

    folder: str
    tree: Tree
    is_guess: bool = False


def classify(
    tree: Tree,
    archive: str | None,
    exercise_names: Sequence[str],
    languages: list[Language],
    *,
    declared: TreeKind | None = None,
    is_named: bool = False,
) -> Classification:
    """Classify a folder's tree, or that of the `archive` of this name.

    A `declared` kind, `STUDENT` or `CLASS`, is believed. `is_named` says that a file, or the path
    above the tree, is named for a known exercise.
    """
    reader = _NameReader(exercise_names, languages)
    own = without_exercise_files(tree, languages)
    if declared is TreeKind.STUDENT:
        return Classification(TreeKind.STUDENT, Text("a student dropped it"), own)
    if not declared and reader.is_one_students(own) and (is_named or not holds_tests(tree)):
        return Classification(TreeKind.STUDENT, Text("its names tell of one person at most"), own)
    folder, inside, is_guess = reader.find_class(tree, archive)
    if declared:
        reason = Text("it was given as one")
        return Classification(declared, reason, inside, Tree(), folder, is_guess)
    tests, work = _divided(inside, languages)
    if not work:
        return Classification(TreeKind.TESTS, Text("it holds tests, and no one's work"), work, tree)
    if is_download(work):
        reason = Text("its names are those of a learning platform's download")
    elif _is_one_program(work, languages):
        return Classification(TreeKind.PROGRAM, Text("its sources make one program"), work, tests)
    else:
        reason = Text("its names tell of several people, or it holds no program")
    return Classification(TreeKind.CLASS, reason, work, tests, folder, is_guess)


def shows_work_or_tests(tree: Tree, languages: list[Language]) -> bool:
    """Return whether files that are named like inputs are a download, a package or code."""
    if is_download(_unwrapped(tree)) or any(not each.is_guess for each in packages_in(tree)):
        return True
    try:
        return bool(sources_in(tree, languages))
    except TooLarge:
        return True


def without_exercise_files(tree: Tree, languages: list[Language]) -> Tree:
    """Return a student's tree without an exercise's settings and programs, bar `solution.*`."""

    def is_configuration(name: str) -> bool:
        base = os.path.basename(name)
        return base in (CONFIG, PROBLEM) or program_role(base) not in (None, "solution")

    rest = tree.where(lambda name: not is_configuration(name))
    return rest if any(language_of(name, languages) for name in rest.files) else tree


def _unwrapped(tree: Tree) -> Tree:
    """Look inside the folders that only wrap a tree. A download with one student stays whole."""
    while (wrapper := tree.wrapper) and not is_download(tree):
        tree = tree.folders[wrapper]
    return tree


@dataclass(frozen=True)
class _NameReader:
    """Reads a tree's names to find how many people's work it holds."""

    exercise_names: Sequence[str]
    languages: list[Language]

    def is_one_students(self, tree: Tree) -> bool:
        """Return whether a tree holds a program, and its names point to one person at most."""
        languages, tree = self.languages, _unwrapped(tree)
        has_loose_program = any(language_of(name, languages) for name in tree.loose.files)
        if is_contest_package(tree) and not has_loose_program:
            return False
        if not any(may_be_source(name, languages) for name in tree.files):
            return False
        work = tree.without({name for name in tree.folders if _is_of_tests(name, tree, languages)})
        downloaded, _, rest = read_downloads(work)
        if downloaded:
            return len(downloaded) == 1 and not _has_work(rest, languages)
        if _is_one_program(work, languages):
            return True
        loose = [n for n in work.loose.files if language_of(n, languages) or is_archive(n)]
        owners = self._owners([*loose, *work.folders])
        return (
            len([e for e in owners if not is_named_like(e.rstrip(digits), FolderKind.NO_PERSON)])
            <= 1
        )

    def find_class(self, tree: Tree, archive: str | None) -> _FoundClass:
        """Look for the class inside a folder that wraps it, and that is not one student's."""
        not_work = {e for e in tree.loose.files if not _is_named_like_work(e, self.languages)}
        top = tree.without(not_work).wrapper  # the statement or the worksheet may lie beside it
        if top is None or is_download(tree):
            return _FoundClass("", tree)
        inner = tree.folders[top]
        if is_download(inner):
            return _FoundClass(top, inner)
        if len(tree.folders) > 1:  # the others are students who sent nothing
            return _FoundClass("", tree)
        deeper = self.find_class(inner, None)
        if deeper.folder:
            return deeper._replace(folder=f"{top}/{deeper.folder}")
        if archive is not None and without_archive_suffix(archive) == top:
            return _FoundClass(top, inner)
        is_class = self._holds_students(inner, is_zipped=archive is not None)
        return _FoundClass(top, inner, is_guess=True) if is_class else _FoundClass("", tree)

    def _holds_students(self, tree: Tree, is_zipped: bool) -> bool:
        """Return whether a folder holds several students' work.

        `ex1/` and `ex2.c` are one student's; `ana/` and `bia_ex2.c` are not.
        """
        languages, holders = self.languages, _folders_and_archives(tree)
        programs = [name for name in tree.loose.files if language_of(name, languages)]
        if not self._owners([*holders, *programs]) or _is_one_program(tree, languages):
            return False
        if len([each for each in holders.values() if _has_work(each, languages)]) > 1:
            return True
        has_only_holders = all(map(is_archive, tree.loose.files))
        return is_zipped and (has_only_holders or _count_programs(tree, languages) > 1)

    def _owners(self, names: list[str]) -> set[str]:
        return {owner_of(stem_of(name), self.exercise_names) for name in names} - {""}


class _TestsAndWork(NamedTuple):
    tests: Tree
    work: Tree


def _divided(tree: Tree, languages: list[Language]) -> _TestsAndWork:
    """Divide a teacher's tree into tests and work, either of which may be empty."""
    if is_contest_package(tree):
        return _TestsAndWork(tree, Tree())
    names = {
        n
        for n, inside in tree.folders.items()
        if is_named_like(n, FolderKind.HOLDS_TESTS) and inside.files
    }
    if not names and not _has_students_code(tree, languages):
        is_flat = all("/" not in name and not is_archive(name) for name in tree.files)
        return (
            _TestsAndWork(tree, Tree())
            if is_flat or holds_tests(tree)
            else _TestsAndWork(Tree(), tree)
        )
    names = names or _tests_among_work(tree, languages)
    work = tree.without(names)
    is_class = _has_work(work, languages) or is_download(work)
    return _TestsAndWork(tree.only(names), work if is_class else Tree())


def _tests_among_work(tree: Tree, languages: list[Language]) -> set[str]:
    """Return the folders and the loose files that are tests, and not a student's."""
    names = set()
    for name, inside in tree.folders.items():
        folder = inside.placed_in(name)
        is_like_tests = holds_tests(folder) or role_of_folder(name) is Role.ANSWER
        if inside.files and is_like_tests and not _has_students_code(folder, languages):
            names.add(name)
    marked = tree.loose.where(lambda name: role_of(name) is not Role.UNMARKED)
    if holds_tests(marked) and not _has_students_code(marked, languages):
        names |= set(marked.nodes)
    return names


def _is_of_tests(folder: str, tree: Tree, languages: list[Language]) -> bool:
    """Return whether a top folder of what may be one student's tree holds only tests."""
    inside = tree.folders[folder]
    if is_named_like(folder, FolderKind.HOLDS_TESTS):
        return True
    has_role = role_of_folder(folder) is not Role.UNMARKED
    is_like_tests = has_role or holds_tests(inside.placed_in(folder))
    return is_like_tests and not _has_students_code(inside, languages)


def _has_students_code(tree: Tree, languages: list[Language]) -> bool:
    """Return whether there is students' code. That beside an `exercise.toml` is the teacher's."""
    own = tree.without({os.path.dirname(n) for n in tree.files if n.endswith(f"/{CONFIG}")})
    return is_download(tree) or any(language_of(name, languages) for name in own.files)


def _has_work(tree: Tree, languages: list[Language]) -> bool:
    return any(_is_named_like_work(name, languages) for name in tree.files)


def _is_named_like_work(name: str, languages: list[Language]) -> bool:
    return may_be_source(name, languages) or is_archive(name) or role_of(name) is Role.ANSWER


def _folders_and_archives(tree: Tree) -> dict[str, Tree]:
    """Return the folders and the archives at the top, any of which could be a student's."""
    folders = {
        name: inside.placed_in(name) for name, inside in tree.folders.items() if inside.files
    }
    return folders | {name: tree.only({name}) for name in tree.loose.files if is_archive(name)}


def _is_one_program(tree: Tree, languages: list[Language]) -> bool:
    """Return whether the sources make one program, and lie loose or in folders such as `src/`."""
    is_project = all(
        is_named_like(name, FolderKind.PROJECT) for name in _folders_and_archives(tree)
    )
    return is_project and _count_programs(tree, languages) == 1


def _count_programs(tree: Tree, languages: list[Language]) -> int:
    """Count the programs among the loose files and a project's usual folders."""
    usual = {name for name in tree.folders if is_named_like(name, FolderKind.PROJECT)}
    try:
        sources = sources_in(tree.loose | tree.only(usual), languages)
    except TooLarge:
        return len(tree.files)
    candidates = candidates_among([each for each in sources if not each.is_guessed], languages)
    whole = [each for each in candidates if each.is_whole]
    return len(whole) or min(1, len(candidates))
