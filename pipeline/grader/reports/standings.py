"""Lists each student's results, under the label by which the reports name that student."""

from collections import Counter
from dataclasses import dataclass

from pipeline.grader.judging.results import Results, StudentResult, SubmissionResult
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords
from pipeline.grader.reports.markup import link


@dataclass(frozen=True)
class Standing:
    """One student's overall result, with their submission to each exercise."""

    record: StudentRecord
    label: str  # the name, and the id too if another student has that name
    link_index: int | None = None  # the student's index in the class, if labels are to be links

    @property
    def student(self) -> StudentResult:
        return self.record.student

    @property
    def submissions(self) -> list[SubmissionResult]:
        """One for each exercise, in the exercises' order."""
        return list(self.record.submissions.values())

    @property
    def needs_review(self) -> bool:
        return any(each.review for each in self.submissions)

    def label_at(self, problem: str | None) -> str:
        """Return the label for a line about one exercise. On the page, that links to its result."""
        if self.link_index is None:
            return self.label
        problems = list(self.record.submissions)
        exercise = problems.index(problem) if problem in problems else 0
        return link(self.label, self.link_index, exercise)

    def given_for(self, submission: SubmissionResult) -> float | None:
        """Return the grade that the teacher gave for this submission's exercise, or None."""
        adjusted = self.student.adjustment_of(submission.problem)
        return adjusted.grade if adjusted and adjusted.problem else None


def standings_of(results: Results) -> list[Standing]:
    names = Counter(student.name for student in results.students)
    standings = []
    for record in StudentRecords(results).all.values():
        name, id = record.student.name, record.student.student_id
        has_namesake = names[name] > 1 and id is not None
        standings.append(Standing(record, f"{name} ({id})" if has_namesake else name))
    return standings
