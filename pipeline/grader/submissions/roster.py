"""Joins a class's download with the teacher's list of participants."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.submissions.lateness import days_begun
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import nothing_usable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.reading.names import folded, words_of

_LOST_IN_FOLDER_NAMES = re.compile(r"""[&<>"`|':\\/]""")


class SubmissionStatus(Enum):
    """What the list says that a participant did."""

    SENT_NOTHING = auto()
    SENT_OR_MAY_SEND = auto()  # a submission, a draft, a reopened attempt or an extension


@dataclass(frozen=True)
class Participant:
    """One row of the teacher's list."""

    id: str
    name: str  # empty under blind marking
    group: str | None
    status: SubmissionStatus
    status_text: str
    delay: timedelta | None  # after the deadline; None if the list does not say
    handed_in_at: datetime | None
    typed_grade: str | None  # one that a person gave, and that is to stay


class Enrolment(NamedTuple):
    """A class once it is joined with the list."""

    students: list[Student]  # every participant, and then those who are not on the list
    unlisted: list[str]  # the names of the latter
    inferences: list[Note]


def enrol(
    students: Sequence[Student], participants: Sequence[Participant], ownerless: Sequence[str]
) -> Enrolment:
    """Return a student for each participant, with their own files or their group's.

    `ownerless` names the loose files that are no one's program.
    """
    namesakes = Counter(name_key(each.name) for each in participants)
    found = {
        each.id: [s for s in students if _is_theirs(s, each, namesakes[name_key(each.name)] == 1)]
        for each in participants
    }
    pairs = [(student, each) for each in participants for student in found[each.id]]
    misnamed = [(student, each) for student, each in pairs if not _names_agree(student, each)]
    if len(misnamed) == len(pairs):
        raise UsageError(
            Text("no one in the class is in the worksheet: is it another assignment's?")
        )
    taken = {id(student) for student, _ in pairs}
    unlisted = [student for student in students if id(student) not in taken]
    groups = Counter(map(_as_in_folders, {each.group for each in participants if each.group}))

    def enrolled(participant: Participant) -> Student:
        own, group = found[participant.id], participant.group
        absent = Student(participant.name or participant.id, participant.id)
        if not own:
            return replace(absent, doubt=_doubt_of_absence(participant, unlisted, ownerless))
        folders = {student.id for student in own if student.is_from_moodle}
        if group and (len(folders) > 1 or groups[_as_in_folders(group)] > 1):
            doubt = note(
                "groups-alike",
                "Moodle gives the folders of {group} and of another group the same name",
                group=group,
            )
            return replace(absent, doubt=doubt)
        student = replace(_merged(own), id=participant.id, group=group)
        if (delay := participant.delay) is not None and student.days_late is None:
            student = replace(
                student,
                days_late=days_begun(delay),
                delay=delay,
                handed_in_at=participant.handed_in_at,
            )
        return replace(student, name=absent.name) if group else student

    listed = [replace(enrolled(each), typed_grade=each.typed_grade) for each in participants]
    # A group's number may equal some participant's, whose row must not get its grade.
    apart = [replace(s, id=f"{s.name}_{s.id}") if s.id in found else s for s in unlisted]
    inferences = [
        note(
            "matched-by-id",
            "the work of {folder} went to the row of {row}, since both have the number {number}",
            folder=s.name,
            row=p.name,
            number=p.id,
        )
        for s, p in misnamed
    ]
    return Enrolment(listed + apart, [student.name for student in unlisted], inferences)


def _is_theirs(student: Student, participant: Participant, has_unique_name: bool) -> bool:
    """Return whether a student's files are this participant's.

    If the assignment has groups, a number in Moodle's download is the group's.
    """
    if participant.group and _as_in_folders(student.name) == _as_in_folders(participant.group):
        return True
    if not student.is_from_moodle:
        key = name_key(participant.name)
        return has_unique_name and bool(key) and name_key(student.name) == key
    has_the_id = student.id == participant.id
    return has_the_id and (participant.group is None or _names_agree(student, participant))


def _names_agree(student: Student, participant: Participant) -> bool:
    """Return whether the name in a Moodle folder may be this participant's, or their group's."""
    if not student.is_from_moodle:
        return True
    if participant.group:
        folder, group = _as_in_folders(student.name), _as_in_folders(participant.group)
        return folder == group or folder.startswith(f"{group}-")  # older: `Group-Member`
    theirs = set(words_of(participant.name))
    return not theirs or not theirs.isdisjoint(words_of(student.name))


def _merged(own: list[Student]) -> Student:
    """Merge what came from Moodle with what the teacher added under the same name."""
    student, *others = sorted(own, key=lambda each: not each.is_from_moodle)
    for more in others:
        kept = [each for each in student.candidates if each.file not in more.tree.files]
        student = replace(
            student,
            tree=student.tree | more.tree,
            closed_archives={**student.closed_archives, **more.closed_archives},
            candidates=[*kept, *more.candidates],
            missing_tools={**student.missing_tools, **more.missing_tools},
            fault=student.fault or more.fault,
        )
    return student


def _doubt_of_absence(
    participant: Participant, unlisted: list[Student], ownerless: Sequence[str]
) -> Note | None:
    """Return why a participant with no files may have handed something in, or None."""
    if files := [f for f in ownerless if name_key(stem_of(f)) == name_key(participant.name)]:
        return nothing_usable(files)
    if participant.status is SubmissionStatus.SENT_OR_MAY_SEND:
        return note(
            "not-in-download",
            "the download has no work of theirs, but the worksheet says: {status}",
            status=participant.status_text,
        )
    if unlisted:
        return note(
            "may-be-unlisted",
            "no work has their name, but some work fits no row of the worksheet: {names}",
            names=", ".join(student.name for student in unlisted),
        )
    return None


def _as_in_folders(name: str) -> str:
    """Return what survives of a name in the name of one of Moodle's folders."""
    spaced = re.sub("[_*?]", " ", unicodedata.normalize("NFC", name))
    return " ".join(_LOST_IN_FOLDER_NAMES.sub("", spaced).split())


def name_key(name: str) -> tuple[str, ...]:
    """Return a key that is the same for `Ana Lima` and `Lima, Ana`."""
    return tuple(sorted(re.findall(r"[^\W_]+", folded(name))))
