"""All of a student's files, read once: the programs that they make, and what is left."""

from dataclasses import dataclass

from pipeline.sandbox.languages import Language
from pipeline.submissions.assembling import Candidate, candidates_among
from pipeline.submissions.sources import TooLarge, sources_in
from pipeline.submissions.student import Student


@dataclass(frozen=True, eq=False)
class Work:
    student: Student
    candidates: list[Candidate]
    is_too_large: bool = False  # its sources were not read


def work_of(student: Student, languages: list[Language]) -> Work:
    try:
        return Work(student, candidates_among(sources_in(student.tree, languages)))
    except TooLarge:
        return Work(student, [], is_too_large=True)
