"""A grading's results, gathered by student."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.grader.judging.results import (
    Results,
    StudentResult,
    SubmissionResult,
)


class StudentRecord(NamedTuple):
    """One student's results in one grading."""

    student: StudentResult
    submissions: Mapping[str | None, SubmissionResult]  # by exercise


class _Key(NamedTuple):
    name: str
    id: str | None


class StudentRecords:
    """The students of a grading, each to be found by name and id."""

    def __init__(self, results: Results) -> None:
        own: dict[_Key, dict[str | None, SubmissionResult]] = defaultdict(dict)
        for each in results.submissions:
            own[_Key(each.name, each.student_id)][each.problem] = each
        keys = {_Key(each.name, each.student_id): each for each in results.students}
        self.all = {key: StudentRecord(student, own[key]) for key, student in keys.items()}
        uses = Counter(key.name for key in keys)
        self._by_name = {key.name: each for key, each in self.all.items() if uses[key.name] == 1}

    def of(self, name: str, id: str | None) -> StudentRecord | None:
        """Return a student's record. A name is enough if only one grading knows an id."""
        namesake = self._by_name.get(name)
        if namesake and None in (id, namesake.student.student_id):
            return namesake
        return self.all.get(_Key(name, id))
