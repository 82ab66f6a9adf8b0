"""Reads a class that was put together by hand: each student is a folder, an archive or files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from string import digits
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.tree import Omitted, Tree
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.programs.sources import TooLarge, sources_in
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import Note, note
from pipeline.problems.names import name_of
from pipeline.reading.names import BRACKETED_NUMBER, common_start

_NO_OWNER = note(
    "no-owner",
    "no name says whose this file is, nor which others are theirs; put each student's files in a"
    " folder",
)


class PlainClass(NamedTuple):
    students: list[Student]
    ownerless: Tree  # loose files that are no one's work, such as the statement


def read_plain(tree: Tree, exercise_names: Sequence[str], languages: list[Language]) -> PlainClass:
    """Make a student of each folder, and of each loose program's or archive's owner."""
    if len(tree.folders) > 1 and set(tree.folders) <= set(exercise_names):
        return _read_by_exercise(tree, exercise_names, languages)
    students = {name: _student(name, inside) for name, inside in tree.folders.items()}
    by_plain_name = {name_of(name).plain: name for name in students}
    loose = {name: node for name, node in tree.loose.nodes.items() if node is not Omitted.CLUTTER}
    stated = {name: owner_of(stem_of(name), exercise_names) for name in loose}

    def owner_for(file: str) -> str:
        """Return a file's owner, spelt as a student who is already known, if there is one."""
        owner = stated[file] or stem_of(file)
        return owner if owner in students else by_plain_name.get(name_of(owner).plain, owner)

    for name, node in loose.items():  # only a program or an archive makes a new student
        owner = owner_for(name)
        if owner not in students and _is_program_or_archive(Tree({name: node}), languages):
            students[owner] = _student(owner, Tree(), None if stated[name] else _NO_OWNER)
            by_plain_name[name_of(owner).plain] = owner

    ownerless = {}
    for name, node in loose.items():
        if student := students.get(owner_for(name)):
            students[student.name] = replace(student, tree=student.tree | Tree({name: node}))
        else:
            ownerless[name] = node
    return PlainClass(list(students.values()), Tree(ownerless))


def _read_by_exercise(
    tree: Tree, exercise_names: Sequence[str], languages: list[Language]
) -> PlainClass:
    """Read a class with a folder for each exercise: `ex1/ana.c` and `ex2/ana.c` are both ana's."""
    trees: dict[str, Tree] = defaultdict(Tree)
    doubts: dict[str, Note | None] = {}
    ownerless = tree.loose
    for folder, inside in tree.folders.items():
        part = read_plain(inside, exercise_names, languages)
        ownerless |= part.ownerless.placed_in(folder)
        for student in part.students:
            trees[student.name] |= student.tree.placed_in(folder)
            doubts[student.name] = doubts.get(student.name) or student.doubt
    return PlainClass([_student(name, own, doubts[name]) for name, own in trees.items()], ownerless)


def _student(name: str, tree: Tree, doubt: Note | None = None) -> Student:
    return Student(name, tree=tree, is_guessed=True, doubt=doubt)


def _is_program_or_archive(one_file: Tree, languages: list[Language]) -> bool:
    try:
        sources = sources_in(one_file, languages)
    except TooLarge:
        return True
    return any(map(is_archive, one_file.files)) or any(each.language for each in sources)


def owner_of(stem: str, exercise_names: Sequence[str]) -> str:
    """Return what is left of a name without the exercise: `ana` for `ana_lista1_ex2`.

    It is empty if nothing is left.
    """
    name = name_of(stem)
    wanted = [each for each in map(name_of, exercise_names) if not each.written[:1].isdigit()]
    mentions = [run for each in wanted if each.words for run in name.runs_of(each)]
    if not mentions and not name.positions:
        return stem
    runs = [*mentions, *name.numberings(), *([word] for word in name.version_words())]
    dropped = {at for run in runs for at in range(run[0].start, run[-1].end)}
    dropped |= {at for found in BRACKETED_NUMBER.finditer(stem) for at in range(*found.span())}
    kept = "".join("/" if at in dropped else char for at, char in enumerate(stem))
    return "_".join(filter(None, (piece.strip("-_. ") for piece in kept.split("/"))))


def person_in(stem: str, exercise_names: Sequence[str]) -> str:
    """Return the person that a name may stand for, or "" if it is such as `src`, `old` or `v2`."""
    owner = name_of(owner_of(stem, exercise_names))
    marks = {*owner.version_words(), *(word for run in owner.numberings() for word in run)}
    words = [each for each in owner.words if each not in marks]
    is_usual = is_named_like(
        owner.written.rstrip(digits), FolderKind.NO_PERSON | FolderKind.PROJECT
    )
    return owner.plain if words and not is_usual else ""


def are_in_peoples_folders(files: Sequence[str], exercise_names: Sequence[str]) -> bool:
    """Return whether the first folders in which these paths differ may be named after people."""
    folders = [file.split("/")[:-1] for file in files]
    shared = len(common_start(folders))
    own = (stem_of(each[shared]) for each in folders if len(each) > shared)
    return len({person_in(each, exercise_names) for each in own} - {""}) > 1
