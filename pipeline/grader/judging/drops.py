"""What a file from the inbox is: a program, a test set, a class, or a class with its tests."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.tree import Tree
from pipeline.grader.exercises.contents import CONFIG, PROBLEM, tool_file
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.formats import holds_tests, is_contest_package
from pipeline.grader.exercises.known import Known
from pipeline.grader.judging import intake
from pipeline.grader.judging.intake import Class, Intake
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.submissions.downloads import is_download, read_downloads
from pipeline.grader.submissions.plain import owner_of
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.wrappers import has_work, inside_class, is_one_program
from pipeline.messages.text import Text
from pipeline.reading.names import folded
from pipeline.reading.roles import Role, mark, role_of_folder

_TEST_FOLDERS = ("tests", "testes", "data")
_NO_ONES = re.compile(r"(main|solution|solucao|teste?s?|files|src|include|docs?)\d*", re.IGNORECASE)


class _Parts(NamedTuple):
    """Either may be empty."""

    tests: Tree
    work: Tree


def read_drop(
    path: Path, label: str, known: Known, is_guests: bool, space: Workspace
) -> Student | Intake:
    """One student's work, which sets none of its own rules; or else a teacher's archive.

    `label` is its path in the inbox. All that a guest drops is their own work.
    """
    name, languages = os.path.basename(label), space.options.languages
    if not is_archive(name):
        return intake.read_submissions([path], space, label)[0]
    tree = intake.class_tree_at(path, [], space)
    if not tree.files:
        raise BadArchive(Text("{name}: it holds no file", name=name))
    own = without_rules(tree, languages)
    is_named = bool(known.named_by(own.files, label))
    brings_tests = holds_tests(tree)
    if is_guests or (_is_one_students(own, known, languages) and (is_named or not brings_tests)):
        return intake.unpacked([Student(name, tree=own, label=label)], space)[0]
    inside = inside_class(tree, name, space.registry.words, languages)
    test_files, work = _split(inside.tree, languages)
    tests = intake.tests_in(test_files if work else tree, label, space) if test_files else None
    if not work:
        return Intake(tests, Class())
    if not is_download(work) and is_one_program(work, languages):
        return Intake(tests, Class(intake.unpacked([Student(name, tree=work, label=label)], space)))
    class_ = intake.class_in(inside._replace(tree=work), label, tests, space)
    return Intake(tests, class_)


def without_rules(tree: Tree, languages: list[Language]) -> Tree:
    """Less what would make an exercise of it. A student may well name a program `solution.c`."""

    def is_rule(name: str) -> bool:
        base = os.path.basename(name)
        return base in (CONFIG, PROBLEM) or tool_file(base) not in (None, "solution")

    rest = tree.where(lambda name: not is_rule(name))
    return rest if any(language_of(name, languages) for name in rest.files) else tree


def _is_one_students(tree: Tree, known: Known, languages: list[Language]) -> bool:
    """Whether it holds a program, and its names tell of one person at most."""
    while (wrapper := tree.wrapper) and not is_download(tree):
        tree = tree.folders[wrapper]
    has_loose_program = any(language_of(name, languages) for name in tree.loose.files)
    if is_contest_package(tree) and not has_loose_program:
        return False
    if not any(may_be_source(name, languages) for name in tree.files):
        return False
    work = tree.without({name for name in tree.folders if _is_of_tests(name, tree, languages)})
    downloaded, rest = read_downloads(work)
    if downloaded:
        return len(downloaded) == 1 and not has_work(rest, languages)
    if is_one_program(work, languages):
        return True
    names = [name for exercise in known.homes for name in exercise.names]
    programs = [
        name for name in work.loose.files if language_of(name, languages) or is_archive(name)
    ]
    owners = {owner_of(stem_of(name), names) for name in (*programs, *work.folders)}
    return len({each for each in owners if each and not _NO_ONES.fullmatch(each)}) <= 1


def _is_of_tests(folder: str, tree: Tree, languages: list[Language]) -> bool:
    inside = tree.folders[folder]
    is_like_tests = (
        holds_tests(inside.placed_in(folder)) or role_of_folder(folder) is not Role.UNMARKED
    )
    return folded(folder) in _TEST_FOLDERS or (
        is_like_tests and not _is_students(inside, languages)
    )


def _split(tree: Tree, languages: list[Language]) -> _Parts:
    if is_contest_package(tree):
        return _Parts(tree, Tree())
    names = {
        name
        for name, inside in tree.folders.items()
        if folded(name) in _TEST_FOLDERS and inside.files
    }
    if not names and not _is_students(tree, languages):
        is_flat = all("/" not in name and not is_archive(name) for name in tree.files)
        return _Parts(tree, Tree()) if is_flat or holds_tests(tree) else _Parts(Tree(), tree)
    names = names or _tests_among_work(tree, languages)
    work = tree.without(names)
    is_class = has_work(work, languages) or is_download(work)
    return _Parts(tree.only(names), work if is_class else Tree())


def _tests_among_work(tree: Tree, languages: list[Language]) -> set[str]:
    """The folders, and the loose files, that are tests rather than a student's."""
    names = set()
    for name, inside in tree.folders.items():
        folder = inside.placed_in(name)
        is_like_tests = holds_tests(folder) or role_of_folder(name) is Role.ANSWER
        if inside.files and is_like_tests and not _is_students(folder, languages):
            names.add(name)
    marked = tree.loose.where(lambda name: mark(name).role is not Role.UNMARKED)
    if holds_tests(marked) and not _is_students(marked, languages):
        names |= set(marked.nodes)
    return names


def _is_students(tree: Tree, languages: list[Language]) -> bool:
    """The code in a folder with an `exercise.toml` is the teacher's."""
    own = tree.without({os.path.dirname(n) for n in tree.files if n.endswith(f"/{CONFIG}")})
    return is_download(tree) or any(language_of(name, languages) for name in own.files)
