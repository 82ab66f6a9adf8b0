"""Makes students of what a teacher pointed at: a class's download, or single submissions."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.opening import names_in, tree_at
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.submissions.classification import (
    Classification,
    Kind,
    classify,
    without_loose_extras,
)
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.downloads import is_download, read_downloads
from pipeline.grader.submissions.opening import opened_work, pruning_of_builds
from pipeline.grader.submissions.plain import read_plain
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.messages.text import Text


def read_class(
    path: Path, ignored: Sequence[Path], tests: TestSet | None, context: GradingContext
) -> Cohort:
    """Read a folder or an archive, less the `ignored` files of the teacher's that lie inside it."""
    tree, names = class_tree_at(path, ignored, context), exercise_names(tests, context)
    archive = None if path.is_dir() else path.name
    classified = classify(tree, archive, names, context.languages, declared=Kind.CLASS)
    cohort = class_in(classified, os.path.abspath(path), tests, context)
    if not cohort.students:
        raise UsageError(Text("{path} holds no submission", path=path))
    return cohort


def class_tree_at(path: Path, ignored: Sequence[Path], context: GradingContext) -> Tree:
    """Open a class. Moodle's zip may come alone in a folder, or in another zip."""
    tree = _work_at(path, context).without(names_in(path, ignored))
    files = without_loose_extras(tree, context.languages).files
    if len(files) == 1 and is_archive(name := next(iter(files))) and not is_download(tree):
        with suppress(BadArchive):
            inner = _work_at(Path(files[name]), context)
            return inner if is_download(inner) else tree
    return tree


def class_in(
    classified: Classification, path: str, tests: TestSet | None, context: GradingContext
) -> Cohort:
    """Return the students of the class that lay at `path`."""
    downloaded, rest = read_downloads(classified.work)
    by_hand, ownerless = read_plain(rest, exercise_names(tests, context), context.languages)
    origin = os.path.basename(path)
    extras = [
        Text("{path}: it is no student's program", path=f"{origin}/{name}")
        for name in ownerless.files
    ]
    guess = note(
        "class-in-folder",
        "{folder} was taken for the class, and not for one student's folder",
        folder=classified.folder,
    )
    return Cohort(
        students=opened_work([*downloaded, *by_hand], context),
        label=f"{path}/{classified.folder}",
        skipped=[*map(printable, extras), *ownerless.skipped(origin)],
        ownerless=list(ownerless.files),
        inferences=[guess] if classified.is_guess else [],
    )


def read_submissions(paths: Sequence[Path], context: GradingContext) -> list[Student]:
    """Make a student of each file or folder."""
    students = []
    namesakes = Counter(os.path.basename(os.path.abspath(path)) for path in paths)
    for path in paths:
        folder, name = os.path.split(os.path.abspath(path))
        id = printable(str(path)) if namesakes[name] > 1 else None  # a/main.c and b/main.c
        if path.is_file():
            students.append(Student(name, id, Tree({name: File(str(path))}), folder))
        else:
            students.append(Student(name, id, _work_at(path, context), f"{folder}/{name}"))
    return opened_work(students, context)


def exercise_names(tests: TestSet | None, context: GradingContext) -> list[str]:
    """Return all that a file may be named after, and so is no part of a student's name."""
    around = [*tests.folders, tests.label.rpartition("/")[2]] if tests else []
    if tests and tests.is_list:
        around += (name for inner in tests.inner_lists.values() for name in inner.folders)
    return [*context.catalog.words, *around]


def _work_at(path: Path, context: GradingContext) -> Tree:
    pruning = pruning_of_builds(context.languages)
    return tree_at(path, pruning, context.scratch, context.archive_limits)
