"""Groups the results by student."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from pipeline.grader.judging.results import Results, StudentResult, SubmissionResult
from pipeline.grader.judging.student_records import StudentRecord
from pipeline.grader.reports.markup import link


@dataclass(frozen=True)
class Standing:
    """One student's overall result, with their submission to each exercise."""

    student: StudentResult
    label: str  # the name, and the id too if another student has that name
    submissions: list[SubmissionResult]  # one for each exercise
    link_index: int | None = None  # the student's index in the class, if labels are to be links

    @property
    def record(self) -> StudentRecord:
        return StudentRecord(self.student, {each.problem: each for each in self.submissions})

    @property
    def needs_review(self) -> bool:
        return any(each.review for each in self.submissions)

    def label_at(self, problem: str | None) -> str:
        """Return the label for a line about one exercise. On the page, that links to its result."""
        if self.link_index is None:
            return self.label
        problems = [each.problem for each in self.submissions]
        exercise = problems.index(problem) if problem in problems else 0
        return link(self.label, self.link_index, exercise)

    def given_for(self, submission: SubmissionResult) -> float | None:
        """Return the grade that the teacher gave for this submission's exercise, or None."""
        adjusted = self.student.adjustment_of(submission.problem)
        return adjusted.grade if adjusted and adjusted.problem else None


def standings_of(results: Results) -> list[Standing]:
    own: dict[tuple[str, str | None], list[SubmissionResult]] = defaultdict(list)
    for submission in results.submissions:
        own[submission.name, submission.student_id].append(submission)
    names = Counter(student.name for student in results.students)
    standings = []
    for student in results.students:
        has_namesake = names[student.name] > 1 and student.student_id is not None
        label = f"{student.name} ({student.student_id})" if has_namesake else student.name
        standings.append(Standing(student, label, own[student.name, student.student_id]))
    return standings
