"""Makes students of what a teacher pointed at: a class's download, or single submissions."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pipeline.archives.opening import names_in, tree_at
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.submissions.classification import (
    Classification,
    Kind,
    classify,
)
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.joining import Joiner
from pipeline.grader.submissions.opening import opened_work, pruning_of_builds
from pipeline.grader.submissions.parts import PartReader
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.problems.names import name_of


def read_class(
    path: Path, ignored: Sequence[Path], tests: TestSet | None, context: GradingContext
) -> Cohort:
    """Read a folder or an archive, less the `ignored` files of the teacher's that lie inside it."""
    tree = work_at(path, context).without(names_in(path, ignored))
    names, archive = exercise_names(tests, context), None if path.is_dir() else path.name
    classified = classify(tree, archive, names, context.languages, declared=Kind.CLASS)
    cohort = class_in(classified, os.path.abspath(path), tests, context)
    if not cohort.students:
        raise UsageError(Text("{path} holds no submission", path=path))
    return cohort


def class_in(
    classified: Classification, path: str, tests: TestSet | None, context: GradingContext
) -> Cohort:
    """Return the students of the class that lay at `path`."""
    names, is_one_exercise = exercise_names(tests, context), bool(tests and tests.is_list is False)
    parts = PartReader(names, is_one_exercise, context).parts_of(classified.work)
    own = tests.label if tests else ""
    members = [e for e in names if e not in own.split("/") and not name_of(e).is_like_a_list]
    joined = Joiner(members, own).joined(parts)
    origin = os.path.basename(path)
    ownerless = Tree({name: node for each in parts for name, node in each.ownerless.nodes.items()})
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
        students=opened_work(joined.students, context),
        label=f"{path}/{classified.folder}",
        layouts=list(dict.fromkeys(layout for each in parts for layout in each.layouts)),
        skipped=[*map(printable, extras), *ownerless.skipped(origin)],
        ownerless=list(ownerless.files),
        inferences=[guess, *joined.inferences] if classified.is_guess else joined.inferences,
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
            students.append(Student(name, id, work_at(path, context), f"{folder}/{name}"))
    return opened_work(students, context)


def exercise_names(tests: TestSet | None, context: GradingContext) -> list[str]:
    """Return all that a file may be named after, and so is no part of a student's name."""
    around = [*tests.folders, tests.label.rpartition("/")[2]] if tests else []
    if tests and tests.is_list:
        around += (name for inner in tests.inner_lists.values() for name in inner.folders)
    return [*context.catalog.words, *around]


def work_at(path: Path, context: GradingContext) -> Tree:
    """Open a folder or an archive of students' work, less what tools have built in it."""
    pruning = pruning_of_builds(context.languages)
    return tree_at(path, pruning, context.scratch, context.archive_limits)
