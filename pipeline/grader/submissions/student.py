"""A student, and the files that they handed in."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch, fits_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import Submission
from pipeline.messages.notes import Note
from pipeline.problems.catalog import Catalog
from pipeline.reading.names import common_folders


@dataclass(frozen=True)
class Student:
    """One row of a class: a person, their files, and what is known of how those were handed in."""

    name: str
    id: str | None = None
    tree: Tree = field(default_factory=Tree)
    label: str = ""  # the path above their files, which may name the exercise
    login: str | None = None  # a username or an e-mail address, where the download gives one
    is_guessed: bool = False  # only the name of a folder or a file says that this is one person
    assignment: str = ""  # which one this work is for, in a download that holds several
    typed_text: str = ""  # what they typed into the platform's page, until it is made a file
    days_late: int | None = None  # the days begun since the deadline; None if that is not known
    delay: timedelta | None = None  # exactly how late, where the worksheet says
    handed_in_at: datetime | None = None  # where the worksheet says
    is_lateness_a_minimum: bool = False  # the platform says only that the work was late
    late_for: Sequence[str] = ()  # the exercises that were late, if the others were on time
    too_late: Sequence[str] = ()  # files that came after the deadline, and do not count
    is_from_moodle: bool = False
    upload_path: str | None = None  # where the platform expects their feedback
    group: str | None = None  # whose files these are, if they are shared
    closed_archives: Mapping[str, str] = field(default_factory=dict)  # why each did not open
    typed_grade: str | None = None  # one that a person already gave in the worksheet
    doubt: Note | None = None  # why having no files may not mean that they sent none
    folder: str = ""  # where the tree lies in their own folder, if it is only a part
    beside: Tree = field(default_factory=Tree)  # their other files, which only a Makefile gets
    candidates: Sequence[Candidate] = ()  # the programs that their files make
    missing_tools: Mapping[str, Note] = field(default_factory=dict)  # what to install, by file
    fault: Note | None = None  # why their sources were not read
    assigned: Mapping[Exercise, Submission] | None = None  # an audit sets this, to skip matching

    def path_of(self, file: str) -> str:
        """Return the path by which a file is matched to an exercise."""
        return posixpath.join(self.folder, file)

    def fits_of(
        self, file: str, exercises: Sequence[Exercise], catalog: Catalog[Any], *, unwrapped: bool
    ) -> dict[Exercise, NameMatch]:
        """Return how well the name of one of their files fits each exercise.

        If `unwrapped`, a folder around all their programs is passed over: `Atividade 1/` may name
        the whole list, and not its first exercise.
        """
        path = self.path_of(file).removeprefix(self._wrapper if unwrapped else "")
        return fits_of(path, self.label, exercises, catalog)

    @cached_property
    def _wrapper(self) -> str:
        """The folders that all their programs lie in, if they have several programs."""
        paths = [self.path_of(each.file) for each in self.candidates if each.is_whole]
        if len(paths) < 2:
            return ""
        return "".join(f"{folder}/" for folder in common_folders(paths))

    def is_late_for(self, exercise: str | None) -> bool:
        return bool(self.days_late) and (not self.late_for or (exercise or "") in self.late_for)


class StudentSubmissions(NamedTuple):
    """One student, and what they handed in for each exercise."""

    student: Student
    submissions: Mapping[Exercise, Submission]
