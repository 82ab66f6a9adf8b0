"""Joins a class's download with the teacher's list of participants."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.messages.notes import Note, note
from pipeline.reading.names import folded, words_of
from pipeline.submissions.student import Student


class Status(Enum):
    """What the list says that a participant did."""

    SENT_NOTHING = auto()
    SENT_OR_MAY_SEND = auto()  # a submission, a draft, a reopened attempt or an extension
    UNKNOWN = auto()


@dataclass(frozen=True)
class Participant:
    id: str
    name: str  # empty under blind marking
    group: str | None = None
    status: Status = Status.UNKNOWN
    status_text: str = ""
    typed_grade: str | None = None  # one that a person gave, and that is to stay


class Enrolment(NamedTuple):
    students: list[Student]  # every participant, and then those who are not on the list
    unlisted: list[str]  # their names


def enrol(students: Sequence[Student], participants: Sequence[Participant]) -> Enrolment:
    """Each participant gets their own files, or their group's."""
    namesakes = Counter(_name_key(each.name) for each in participants)
    found = {
        each.id: [s for s in students if _is_theirs(s, each, namesakes[_name_key(each.name)] == 1)]
        for each in participants
    }
    agreeing = [p for p in participants if any(_names_agree(s, p) for s in found[p.id])]
    if not agreeing:
        raise UsageError("no one in the class is in the worksheet: is it another assignment's?")
    taken = {id(student) for own in found.values() for student in own}
    unlisted = [student for student in students if id(student) not in taken]
    enrolled = [
        replace(_enrolled(each, found[each.id], unlisted), typed_grade=each.typed_grade)
        for each in participants
    ]
    # A group's number may equal some participant's, whose row must not get its grade.
    apart = [replace(s, id=f"{s.name}_{s.id}") if s.id in found else s for s in unlisted]
    return Enrolment(enrolled + apart, [student.name for student in unlisted])


def _is_theirs(student: Student, participant: Participant, has_own_name: bool) -> bool:
    """A number in Moodle's download is the group's if the assignment has groups."""
    if participant.group and _is_groups(student, participant.group):
        return True
    if not student.is_from_moodle:
        return has_own_name and _name_key(student.name) == _name_key(participant.name) != ()
    if participant.group is None:
        return student.id == participant.id
    return student.id == participant.id and _names_agree(student, participant)


def _is_groups(student: Student, group: str) -> bool:
    return _cleaned(student.name) == _cleaned(group)


def _names_agree(student: Student, participant: Participant) -> bool:
    if group := participant.group:
        # Older versions name a folder `Group-Member` for each member.
        return _is_groups(student, group) or _cleaned(student.name).startswith(
            f"{_cleaned(group)}-"
        )
    return not participant.name or not set(words_of(student.name)).isdisjoint(
        words_of(participant.name)
    )


def _enrolled(participant: Participant, own: list[Student], unlisted: list[Student]) -> Student:
    name = participant.name or participant.id
    if len({student.id for student in own if student.is_from_moodle}) > 1:
        folders = ", ".join(f"{student.name}_{student.id}" for student in own)
        return Student(name, participant.id, doubt=note("several-folders", folders=folders))
    if not own:
        return Student(name, participant.id, doubt=_doubt_of_absence(participant, unlisted))
    student, *added_by_hand = sorted(own, key=lambda each: not each.is_from_moodle)
    for more in added_by_hand:
        closed = {**student.closed_archives, **more.closed_archives}
        student = replace(student, tree=student.tree | more.tree, closed_archives=closed)
    if participant.group:
        return replace(student, name=name, id=participant.id, group=participant.group)
    return replace(student, id=participant.id)


def _doubt_of_absence(participant: Participant, unlisted: list[Student]) -> Note | None:
    if participant.status is Status.SENT_OR_MAY_SEND:
        return note("not-in-download", status=participant.status_text)
    if unlisted:
        return note("may-be-unlisted", names=", ".join(student.name for student in unlisted))
    return None


def _cleaned(name: str) -> str:
    """A name, as far as it survives in the name of one of Moodle's folders."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", re.sub("[_*?]", " ", folded(name))).split())


def _name_key(name: str) -> tuple[str, ...]:
    """The same for `Ana Lima` and `Lima, Ana`."""
    return tuple(sorted(re.findall(r"[^\W_]+", folded(name))))
