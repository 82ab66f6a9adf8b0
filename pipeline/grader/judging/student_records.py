"""A grading's results, gathered by student."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.grader.judging.results import AdjustedWork, Results, StudentResult, SubmissionResult


class StudentName(NamedTuple):
    """A student's name, and the id that tells namesakes apart."""

    name: str
    id: str | None

    def may_be(self, other: "StudentName") -> bool:
        """Return whether both may be one person. A name is enough if only one has an id."""
        return self.name == other.name and (self.id == other.id or None in (self.id, other.id))


class StudentRecord(NamedTuple):
    """One student's results in one grading."""

    student: StudentResult
    submissions: Mapping[str | None, SubmissionResult]  # by exercise


class StudentRecords:
    """The students of a grading, each to be found by name and id."""

    def __init__(self, results: Results) -> None:
        own: dict[StudentName, dict[str | None, SubmissionResult]] = defaultdict(dict)
        for each in results.submissions:
            own[name_in(each)][each.problem] = each
        self.all = {name_in(e): StudentRecord(e, own[name_in(e)]) for e in results.students}
        self._namesakes: dict[str, list[StudentName]] = defaultdict(list)
        for key in self.all:
            self._namesakes[key.name].append(key)

    def of(self, student: StudentName) -> StudentRecord | None:
        """Return the record of a student of another grading. Among namesakes, the id must match."""
        namesakes = self._namesakes.get(student.name, [])
        is_the_only_one = len(namesakes) == 1 and student.may_be(namesakes[0])
        return self.all.get(namesakes[0] if is_the_only_one else student)


def name_in(result: StudentResult | SubmissionResult | AdjustedWork) -> StudentName:
    return StudentName(result.name, result.student_id)
