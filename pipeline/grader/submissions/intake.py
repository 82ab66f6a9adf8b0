"""Makes students of what a teacher pointed at: a class's download, or single submissions."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from pipeline.archives.names import without_archive_suffix
from pipeline.archives.opening import names_in, tree_at
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.submissions.classification import Classification, TreeKind, classify
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.joining import Joiner
from pipeline.grader.submissions.opening import opened_work, pruning_of_builds
from pipeline.grader.submissions.parts import ClassPart, PartReader
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.problems.names import name_of


def read_class(
    paths: Sequence[Path],
    ignored: Sequence[Path],
    tests: TestSet | None,
    problem: str | None,
    context: GradingContext,
) -> Cohort:
    """Read folders or archives as one class, without the teacher's `ignored` files inside them."""
    names, classified = exercise_names(tests, context), {}
    for path in paths:
        tree = work_at(path, context).without(names_in(path, ignored))
        archive = None if path.is_dir() else path.name
        found = classify(tree, archive, names, context.languages, declared=TreeKind.CLASS)
        classified[os.path.abspath(path)] = found
    cohort = class_in(classified, tests, problem, context)
    if not cohort.students:
        raise UsageError(Text("{path} holds no submission", path=", ".join(map(str, paths))))
    return cohort


def class_in(
    classified: Mapping[str, Classification],
    tests: TestSet | None,
    problem: str | None,
    context: GradingContext,
) -> Cohort:
    """Return the students of one class, given what `classify` made of each of its paths."""
    names = exercise_names(tests, context)
    reader = PartReader(names, bool(tests and tests.is_list is False), context)
    shared = os.path.commonpath(list(classified))
    parts: list[ClassPart] = []
    skipped: list[str] = []
    for path, found in classified.items():
        place = without_archive_suffix(path.removeprefix(shared).lstrip("/"))
        own = reader.parts_of(found.work)
        parts += (each._replace(path=f"{place}/{each.path}".strip("/")) for each in own)
        skipped += (line for each in own for line in _skipped(each, os.path.basename(path)))
    assignment = problem or (tests.label if tests else "")
    members = [e for e in names if e not in assignment.split("/") and not name_of(e).is_like_a_list]
    students, inferences = Joiner(members, assignment).joined(parts)
    guesses = [
        note(
            "class-in-folder",
            "{folder} was taken for the class, and not for one student's folder",
            folder=each.folder,
        )
        for each in classified.values()
        if each.is_guess
    ]
    first = next(iter(classified))
    return Cohort(
        students=opened_work(students, context),
        label=f"{first}/{classified[first].folder}",
        layouts=list(dict.fromkeys(layout for each in parts for layout in each.layouts)),
        skipped=skipped,
        ownerless=[name for each in parts for name in each.ownerless.files],
        inferences=[*guesses, *inferences],
    )


def _skipped(part: ClassPart, origin: str) -> list[str]:
    """Return a line for each of a part's entries that is no one's work."""
    extras = (
        Text("{path}: it is no student's program", path=f"{origin}/{name}")
        for name in part.ownerless.files
    )
    return [*map(printable, extras), *part.ownerless.skipped(origin)]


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
    """Return the names of all known exercises, which are then not taken for students' names."""
    around = [*tests.folders, tests.label.rpartition("/")[2]] if tests else []
    if tests and tests.is_list:
        around += (name for inner in tests.inner_lists.values() for name in inner.folders)
    return [*context.catalog.words, *around]


def work_at(path: Path, context: GradingContext) -> Tree:
    """Open a folder or an archive of students' work, without what build tools left in it."""
    pruning = pruning_of_builds(context.languages)
    return tree_at(path, pruning, context.scratch, context.archive_limits)
