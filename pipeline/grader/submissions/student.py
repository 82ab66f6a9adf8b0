"""A student, and the files that they handed in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipeline.archives.tree import Tree
from pipeline.messages.notes import Note


@dataclass(frozen=True)
class Student:
    name: str
    id: str | None = None
    tree: Tree = field(default_factory=Tree)
    label: str = ""  # the path above their files, which may say the exercise
    days_late: int | None = None  # begun, after the deadline; None if that is not known
    is_lateness_a_minimum: bool = False
    late_for: Sequence[str] = ()  # exercises, where the others were on time
    too_late: Sequence[str] = ()  # files that came after the deadline, and do not count
    is_from_moodle: bool = False
    upload_path: str | None = None  # where Moodle expects their feedback
    group: str | None = None  # whose files these are, if they are shared
    closed_archives: Mapping[str, str] = field(default_factory=dict)  # why, by name
    typed_grade: str | None = None  # a person's, in the worksheet
    doubt: Note | None = None  # why having no files may not mean that they sent none

    def is_late_for(self, exercise: str | None) -> bool:
        return bool(self.days_late) and (not self.late_for or (exercise or "") in self.late_for)
