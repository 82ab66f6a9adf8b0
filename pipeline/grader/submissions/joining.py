"""Joins the parts of a class into one list of students, in which each person appears once."""

import filecmp
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.archives.tree import Omitted, Tree
from pipeline.errors import UsageError
from pipeline.grader.submissions.parts import Part
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.names import name_of

_COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # `Turma-2` is another section, and `Turma (2)` is not


class Joined(NamedTuple):
    """A class's students, and what was decided about its parts."""

    students: list[Student]
    inferences: list[Note]


class _Entry(NamedTuple):
    """What one student has in one part."""

    student: Student
    path: str  # of the part, and then the platform's own name for the assignment
    section: str  # the folders of that path which name no exercise
    exercise: str  # and those which do
    has_namesake: bool  # within the part

    @property
    def assignment(self) -> str:
        """The list that it is for, or "" if no name says."""
        lists = [each.written for each in name_of(self.path).lists]
        return next(iter(lists), "" if self.exercise else self.student.assignment)


class _Person(NamedTuple):
    """What is equal in the entries of one person."""

    name: str
    id: str | None
    section: str


@dataclass(frozen=True)
class Joiner:
    """Joins parts by what their folders' names say of sections, lists and exercises."""

    exercise_names: Sequence[str]
    assignment_name: str  # that of the tests, or empty

    def joined(self, parts: Sequence[Part]) -> Joined:
        entries = [entry for part in parts for entry in self._entries_of(part)]
        inferences = _sections_in(parts)
        if chosen := self._assignment_among(entries):
            entries = [e if e.assignment in (chosen, "") else _emptied(e) for e in entries]
            inferences.append(
                note(
                    "one-assignment",
                    "the class holds several assignments, and only {name} was graded",
                    name=chosen,
                )
            )
        by_person: dict[_Person, list[_Entry]] = defaultdict(list)
        for entry in entries:
            by_person[_person_of(entry)].append(entry)
        namesakes = Counter(person.name for person in by_person)
        students = []
        for person, own in by_person.items():
            student = _as_one(own)
            if namesakes[person.name] > 1:
                student = replace(student, id=student.id or printable(person.section) or None)
            students.append(student)
        return Joined(students, inferences)

    def _entries_of(self, part: Part) -> list[_Entry]:
        uses = Counter((each.name, each.assignment) for each in part.students)
        entries = []
        for student in part.students:
            steps = list(filter(None, [*part.path.split("/"), student.assignment]))
            exercise = list(filter(self._names_an_exercise, steps))
            section = [each for each in steps if each not in exercise and not name_of(each).lists]
            entry = _Entry(
                student,
                path="/".join(steps),
                section="/".join(_COPY_NUMBER.sub("", each) for each in section),
                exercise="/".join(exercise),
                has_namesake=uses[student.name, student.assignment] > 1,
            )
            entries.append(entry)
        return entries

    def _names_an_exercise(self, folder: str) -> bool:
        name = name_of(folder)
        is_named = any(name.mentions(name_of(each)) for each in self.exercise_names)
        return is_named or bool(name.exercise_numbers)

    def _assignment_among(self, entries: list[_Entry]) -> str | None:
        """Return the one to grade, if there are several. Refuse to guess it."""
        by_name = {name_of(e.assignment).plain: e.assignment for e in entries if e.assignment}
        wanted = name_of(self.assignment_name)
        named = [each for each in by_name.values() if wanted.mentions(name_of(each))]
        if len(by_name) > 1 and len(named) == 1:
            return named[0]
        done = {(e.student.name, name_of(e.assignment).plain) for e in entries if e.assignment}
        if len(done) > len(dict(done)):
            raise UsageError(
                Text(
                    "the class holds several assignments ({names}): name the folder of tests after"
                    " one, or remove the others",
                    names=printable(", ".join(by_name.values())),
                )
            )
        return None


def _sections_in(parts: Sequence[Part]) -> list[Note]:
    paths = [each.path for each in parts if each.path and any(s.is_guessed for s in each.students)]
    said = note(
        "sections",
        "each of these was taken for a part of the class, and not for one student: {folders}",
        folders=", ".join(paths),
    )
    return [said] if paths else []


def _emptied(entry: _Entry) -> _Entry:
    """Return an entry of another assignment: the student keeps a row, and the files are listed."""
    files = Tree(dict.fromkeys(entry.student.tree.files, Omitted.OTHER_ASSIGNMENT))
    student = replace(entry.student, tree=files.placed_in(entry.path), typed_text="", fault=None)
    return entry._replace(student=student, exercise="")


def _person_of(entry: _Entry) -> _Person:
    """Tell people apart by a platform's id, or else by name and section.

    Moodle gives a student another id in each assignment, so across those only the name can serve.
    """
    student = entry.student
    is_id_lasting = not (student.is_from_moodle and (entry.exercise or entry.assignment))
    id = student.id if is_id_lasting or entry.has_namesake else None
    return _Person(student.name, id, entry.section if student.is_guessed else "")


def _as_one(entries: list[_Entry]) -> Student:
    """Return one person's entries as one student. Two that differ are left for the teacher."""
    with_work = [each for each in entries if each.student.tree.files or each.student.typed_text]
    first = (with_work or entries)[0]
    if rivals := [each for each in with_work if any(_are_rivals(each, e) for e in with_work)]:
        doubt = note(
            "several-downloads",
            "their work differs between {folders}; remove what is not to count",
            folders=", ".join(each.path or "." for each in rivals),
        )
        trees = {each.path or ".": each.student.tree for each in entries}
        return replace(first.student, tree=Tree.of_folders(trees), fault=doubt)
    tree = Tree()
    for each in entries:
        tree |= each.student.tree.placed_in(each.exercise) if each.exercise else each.student.tree
    return replace(first.student, tree=tree)


def _are_rivals(one: _Entry, other: _Entry) -> bool:
    """Return whether two entries of a person are for the same exercises, and differ."""
    if one is other or one.exercise != other.exercise:
        return False
    ours, theirs = one.student.tree.files, other.student.tree.files
    if ours.keys() != theirs.keys() or one.student.typed_text != other.student.typed_text:
        return True
    return not all(filecmp.cmp(ours[name], theirs[name], shallow=False) for name in ours)
