"""Opens what the teacher pointed at: the tests, and then the class."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.archives.folders import read_folder
from pipeline.archives.isolation import unpack
from pipeline.archives.links import with_links_followed
from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import File, Omitted, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.contents import VPL_CASES
from pipeline.grader.exercises.formats import vpl
from pipeline.grader.exercises.shelf import Shelf
from pipeline.grader.exercises.survey import Survey, survey
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.submissions.downloads import is_download, read_downloads
from pipeline.grader.submissions.opening import pruning_of_builds, with_archives_opened
from pipeline.grader.submissions.plain import read_plain
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.wrappers import Unwrapped, inside_class, without_loose_extras
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.reading.strays import is_clutter

_MOST_LISTED = 10


@dataclass(frozen=True)
class Class:
    students: list[Student] = field(default_factory=list)
    label: str = ""  # the path of its folder or archive, which may say the problem
    skipped: list[str] = field(default_factory=list)
    ownerless: list[str] = field(default_factory=list)  # loose files that are no one's program
    inferences: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Intake:
    """What there is to grade. With no students, the tests' own keys are audited."""

    tests: Survey | None
    class_: Class


def _tree_at(path: Path, pruning: Pruning, space: Workspace, is_teachers: bool = False) -> Tree:
    """A folder's files, or an archive's, whatever its extension."""
    if path.is_dir():
        return read_folder(path, pruning, follows_links=is_teachers)
    if not path.is_file():
        raise UsageError(Text("{path}: no such file or folder", path=path))
    return unpack(str(path), path.name, space.scratch, space.options.archive_limits, pruning).tree


def read_tests(path: Path, ignored: Sequence[Path], space: Workspace) -> Survey:
    """`ignored` are the teacher's other files, should they lie inside `path`."""
    if path.is_file() and path.name.removesuffix(".txt").endswith(".cases"):
        tree = _cases_file_at(path, space).without(_names_in(path.parent, ignored))
    else:
        tree = _tree_at(path, Pruning(), space, is_teachers=True).without(_names_in(path, ignored))
    return tests_in(tree, os.path.abspath(path), space, is_trusted=path.is_dir())


def _cases_file_at(path: Path, space: Workspace) -> Tree:
    """With VPL's scripts, and none of the other files beside it: that may be anyone's folder."""
    beside = Tree({each.name: File(str(each)) for each in path.parent.glob("*") if each.is_file()})
    others = beside.where(lambda name: name != path.name and not is_clutter(name))
    data = list(vpl.data_among(others, space.options.languages).files)[:_MOST_LISTED]
    scripts = beside.only(set(vpl.SCRIPTS))
    return Tree({VPL_CASES: File(str(path)), **dict.fromkeys(data, Omitted.BESIDE)}) | scripts


def tests_in(tree: Tree, path: str, space: Workspace, is_trusted: bool = False) -> Survey:
    followed = with_links_followed(tree, space.options.archive_limits.entries)
    return survey(followed, path, space.shop, is_trusted)


def read_class(
    path: Path, ignored: Sequence[Path], tests: Survey | None, space: Workspace
) -> Class:
    tree = class_tree_at(path, ignored, space)
    archive = None if path.is_dir() else path.name
    inside = inside_class(tree, archive, exercise_names(tests, space), space.options.languages)
    found = class_in(inside, os.path.abspath(path), tests, space)
    if not found.students:
        raise UsageError(Text("{path} holds no submission", path=path))
    return found


def class_tree_at(path: Path, ignored: Sequence[Path], space: Workspace) -> Tree:
    """Moodle's zip may come alone in a folder, or in another zip."""
    pruning = pruning_of_builds(space.options.languages)
    tree = _tree_at(path, pruning, space).without(_names_in(path, ignored))
    files = without_loose_extras(tree, space.options.languages).files
    if len(files) == 1 and is_archive(name := next(iter(files))) and not is_download(tree):
        with suppress(BadArchive):
            inner = _tree_at(Path(files[name]), pruning, space)
            return inner if is_download(inner) else tree
    return tree


def class_in(inside: Unwrapped, path: str, tests: Survey | None, space: Workspace) -> Class:
    downloaded, rest = read_downloads(inside.tree)
    by_hand, ownerless = read_plain(rest, exercise_names(tests, space), space.options.languages)
    origin = os.path.basename(path)
    extras = [
        Text("{path}: it is no student's program", path=f"{origin}/{name}")
        for name in ownerless.files
    ]
    skipped = [*map(printable, extras), *ownerless.skipped(origin)]
    students = unpacked([*downloaded, *by_hand], space)
    guess = note(
        "class-in-folder",
        "{folder} was taken for the class, and not for one student's folder",
        folder=inside.folder,
    )
    inferences = [guess] if inside.is_guess else []
    return Class(students, f"{path}/{inside.folder}", skipped, list(ownerless.files), inferences)


def read_submissions(
    paths: Sequence[Path], space: Workspace, label: str | None = None
) -> list[Student]:
    """Each file or folder is a student. `label` stands for the path, if that says nothing."""
    students = []
    namesakes = Counter(os.path.basename(os.path.abspath(path)) for path in paths)
    for path in paths:
        folder, name = os.path.split(label or os.path.abspath(path))
        id = printable(str(path)) if namesakes[name] > 1 else None  # a/main.c and b/main.c
        if path.is_file():
            students.append(Student(name, id, Tree({name: File(str(path))}), folder))
        else:
            tree = _tree_at(path, pruning_of_builds(space.options.languages), space)
            students.append(Student(name, id, tree, f"{folder}/{name}"))
    return unpacked(students, space)


def unpacked(students: list[Student], space: Workspace) -> list[Student]:
    options = space.options
    return with_archives_opened(
        [replace(each, name=printable(each.name)) for each in students],
        space.scratch,
        options.archive_limits,
        options.max_class_size,
        options.languages,
        options.workers,
    )


def exercise_names(tests: Survey | None, space: Workspace) -> list[str]:
    """All that a file may be named after, and so is no part of a student's name."""
    around = [*tests.folders, tests.label.rpartition("/")[2]] if tests else []
    return [*space.registry.words, *Shelf(space.registry).folders, *around]


def _names_in(folder: Path, paths: Sequence[Path]) -> set[str]:
    return {os.path.relpath(each, folder) for each in paths}
