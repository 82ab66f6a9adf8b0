"""Reads each student's files once, for the programs that they make.

That happens in workers, within a time limit, so that no file can stop the rest of the class.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.sources import LARGEST_PROGRAM, MOST_SOURCES, TooLarge, sources_in
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import byte_size
from pipeline.messages.notes import Note, note
from pipeline.pool.local import Lost, limit_cpu, map_locally

_CPU_SECONDS = 30


@dataclass(frozen=True, eq=False)
class Work:
    student: Student
    candidates: list[Candidate]
    fault: Note | None = None  # why its sources were not read


def works_of(students: Sequence[Student], languages: list[Language], workers: int) -> list[Work]:
    def read(at: int) -> list[Candidate] | Note:
        limit_cpu(_CPU_SECONDS)
        try:
            return candidates_among(sources_in(students[at].tree, languages), languages)
        except TooLarge:
            return note(
                "source-too-large",
                "the sources have more than {size} or {count} files",
                size=byte_size(LARGEST_PROGRAM),
                count=MOST_SOURCES,
            )

    found = dict(map_locally(read, range(len(students)), workers or 1))
    return [_work(student, found[at]) for at, student in enumerate(students)]


def _work(student: Student, found: list[Candidate] | Note | Lost) -> Work:
    if isinstance(found, Lost):
        found = note(
            "unreadable-work", "the files could not be read: {reason}", reason=found.reason
        )
    return Work(student, [], found) if isinstance(found, Note) else Work(student, found)
