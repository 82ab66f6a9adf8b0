"""Joins the parts of a class into one list of students, in which each person appears once."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.archives.tree import Omitted, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.submissions.parts import ClassPart
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.names import Name, name_of
from pipeline.reading.names import BRACKETED_NUMBER


class JoinedClass(NamedTuple):
    """A class's students, and what was decided about its parts."""

    students: list[Student]
    inferences: list[Note]


class _Entry(NamedTuple):
    """What one student has in one part, with what the names of the folders above it say."""

    student: Student
    path: str
    section: str = ""
    exercise: str = ""  # the folders that name it
    assignment: Name = name_of("")


class _Person(NamedTuple):
    """The key by which the entries of one person are found."""

    name: str
    id: str | None
    login: str | None
    section: str


@dataclass(frozen=True)
class Joiner:
    """Joins parts by what their folders' names say of sections, lists and exercises."""

    exercise_names: Sequence[str]
    assignment_name: str  # the name of the tests or of the chosen problem; or empty

    def joined(self, parts: Sequence[ClassPart]) -> JoinedClass:
        """Return one student for each person. Namesakes get ids that tell them apart."""
        entries = [self._entry(student, part) for part in parts for student in part.students]
        inferences = _notes_on_sections(parts)
        if chosen := self._assignment_among(entries):
            entries = _only_for(chosen, entries)
            inferences.append(
                note(
                    "one-assignment",
                    "the class holds several assignments, and only {name} was graded",
                    name=chosen.written,
                )
            )
        by_person: dict[_Person, list[_Entry]] = defaultdict(list)
        shared_names = _names_with_several_ids(entries)
        for entry in entries:
            by_person[_person_of(entry, entry.student.name in shared_names)].append(entry)
        namesakes = Counter(person.name for person in by_person)
        students = []
        for person, own in by_person.items():
            student = _as_one(own)
            if namesakes[person.name] > 1 and student.id is None:
                student = replace(student, id=printable(person.login or person.section) or None)
            students.append(student)
        return JoinedClass(students, inferences)

    def _entry(self, student: Student, part: ClassPart) -> _Entry:
        """Sort the folders above a student into a section's, an exercise's and a list's names."""
        steps = list(filter(None, [*part.path.split("/"), student.assignment]))
        section, exercise, lists = [], [], []
        for name in map(name_of, steps):
            if name.exercises and self._is_a_list(name.exercises[-1], part, student.assignment):
                lists.append(name.exercises[-1])
            elif name.exercises or any(name.mentions(name_of(e)) for e in self.exercise_names):
                exercise.append(name.written)
            elif name.lists or name.written == student.assignment:
                lists.append(name.lists[0] if name.lists else name)
            else:
                section.append(BRACKETED_NUMBER.sub("", name.written).strip())
        entry = _Entry(student, "/".join(steps), "/".join(section), "/".join(exercise))
        return entry._replace(assignment=lists[0]) if lists else entry

    def _is_a_list(self, numbered: Name, part: ClassPart, assignment: str) -> bool:
        """Return whether a name such as `Atividade 2` is a whole list's, and not an exercise's.

        It is if the tests are named that way, or if its students hold several exercises each.
        """
        nouns = {each.words[0].text for each in name_of(self.assignment_name).exercises}
        if numbered.words[0].text in nouns:
            return True
        students = [each for each in part.students if each.assignment == assignment]
        return len(list(filter(_has_several_exercises, students))) >= len(students) / 2

    def _assignment_among(self, entries: list[_Entry]) -> Name | None:
        """Return the assignment that the tests name, among several. Raise if it must be guessed."""
        stated = [each for each in entries if each.assignment.words]
        names = list({each.assignment.plain: each.assignment for each in stated}.values())
        named = list(filter(name_of(self.assignment_name).mentions, names))
        if len(names) > 1 and len(named) == 1:
            return named[0]
        by_student = defaultdict(set)
        for each in stated:
            by_student[each.student.name].add(each.assignment.plain)
        if any(len(own) > 1 for own in by_student.values()):
            raise UsageError(
                Text(
                    "the class holds several assignments ({names}): name the folder of tests after"
                    " one, or remove the others",
                    names=printable(", ".join(each.written for each in names)),
                )
            )
        return None


def _has_several_exercises(student: Student) -> bool:
    names = (name_of(stem_of(file)) for file in student.tree.files)
    return len({number for each in names for number in each.exercise_numbers}) > 1


def _notes_on_sections(parts: Sequence[ClassPart]) -> list[Note]:
    paths = [each.path for each in parts if each.path and any(s.is_guessed for s in each.students)]
    inference = note(
        "sections",
        "each of these was taken for a part of the class, and not for one student: {folders}",
        folders=", ".join(paths),
    )
    return [inference] if paths else []


def _only_for(chosen: Name, entries: list[_Entry]) -> list[_Entry]:
    """Take the work out of the entries of other assignments. Their students keep a row.

    One that shares no student with the chosen assignment may be a section, such as `Lab 2`.
    """
    own = {e.student.name: e.student for e in entries if e.assignment.plain == chosen.plain}
    surely_other = {each.assignment.plain for each in entries if each.student.name in own}

    def kept(entry: _Entry) -> _Entry:
        student = entry.student
        if entry.assignment.plain in (chosen.plain, ""):
            return entry
        if entry.assignment.plain not in surely_other:
            doubt = note(
                "assignment-or-section",
                "{folder} may be another assignment; if it is a section, call it Turma or Section",
                folder=entry.path,
            )
            return entry._replace(student=replace(student, fault=doubt))
        files = Tree(dict.fromkeys(student.tree.files, Omitted.OTHER_ASSIGNMENT))
        id = own.get(student.name, student).id  # Moodle's differs in each assignment
        empty = replace(student, id=id, tree=files.placed_in(entry.path), fault=None)
        return entry._replace(student=empty, exercise="")

    return list(map(kept, entries))


def _names_with_several_ids(entries: Sequence[_Entry]) -> set[str]:
    """Return the names that several people have in the work for one exercise."""
    ids = defaultdict(set)
    for entry in entries:
        name = name_of(entry.exercise)
        exercise = name.exercises[-1] if name.exercises else name
        ids[entry.student.name, exercise.plain].add(entry.student.id)
    return {name for (name, _), own in ids.items() if len(own) > 1}


def _person_of(entry: _Entry, has_namesake: bool) -> _Person:
    """Tell people apart by what a platform says, or else by name and section.

    Moodle gives a student another id in each exercise's download, so there only the name can serve.
    """
    student = entry.student
    is_id_of_use = has_namesake or not (student.is_from_moodle and entry.exercise)
    section = entry.section if student.is_guessed else ""
    return _Person(student.name, student.id if is_id_of_use else None, student.login, section)


def _as_one(entries: list[_Entry]) -> Student:
    """Return one person's entries as one student. Two that differ are left for the teacher."""
    with_work = [each for each in entries if each.student.tree.files]
    first = (with_work or entries)[0]
    if differing := [each for each in with_work if any(_conflict(each, e) for e in with_work)]:
        doubt = note(
            "several-downloads",
            "their work differs between {folders}; remove what is not to count",
            folders=", ".join(each.path or "." for each in differing),
        )
        trees = {each.path or ".": each.student.tree for each in entries}
        return replace(first.student, tree=Tree.of_folders(trees), fault=doubt)
    tree = Tree()
    for each in entries:
        tree |= each.student.tree.placed_in(each.exercise) if each.exercise else each.student.tree
    latest = max((each.student for each in with_work or entries), key=lambda e: e.days_late or 0)
    return replace(
        first.student,
        tree=tree,
        fault=next(filter(None, (each.student.fault for each in entries)), None),
        days_late=latest.days_late,
        is_lateness_a_minimum=latest.is_lateness_a_minimum,
    )


def _conflict(one: _Entry, other: _Entry) -> bool:
    """Return whether two entries of a person are for the same exercises, and differ."""
    if one is other or one.exercise != other.exercise:
        return False
    ours, theirs = one.student.tree.files, other.student.tree.files
    if ours.keys() != theirs.keys():
        return True
    return not all(filecmp.cmp(ours[name], theirs[name], shallow=False) for name in ours)
