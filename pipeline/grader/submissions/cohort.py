"""The students who are graded together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from natsort import natsorted

from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import Note
from pipeline.reading.names import folded


@dataclass(frozen=True)
class Cohort:
    """A class's students, with what reading their download found."""

    students: Sequence[Student] = ()
    label: str = ""  # the path of its folder or archive, which may name the problem
    layouts: Sequence[str] = ()  # the platforms, or other ways, in which it was laid out
    skipped: Sequence[str] = ()  # entries that were not read, each with the reason
    ownerless: Sequence[str] = ()  # loose files that are no one's program
    inferences: Sequence[Note] = ()
    is_audit: bool = False  # they stand for the teacher's own answers and solutions

    @property
    def has_programs(self) -> bool:
        return any(student.candidates for student in self.students)

    def voters(self) -> Voters:
        """Return the names of the students' files, from which the exercises may be inferred."""
        present = [student for student in self.students if student.tree.files]
        return Voters(
            self.label,
            files=[[f"{own.label}/{name}" for name in own.tree.files] for own in present],
            programs=[
                [each.file for each in own.candidates if each.can_start and not each.is_helper]
                for own in present
            ],
        )

    def in_order(self) -> list[Student]:
        """Return the students sorted by name; an audit's keep their order.

        Two with the same name and id, as for ana.c given twice, get ids that tell them apart.
        """
        if self.is_audit:
            return list(self.students)
        seen: Counter[tuple[str, str | None]] = Counter()
        distinct = []
        for student in self.students:
            seen[student.name, student.id] += 1
            if (count := seen[student.name, student.id]) > 1:
                student = replace(student, id=f"{student.id or ''}#{count}")
            distinct.append(student)
        return natsorted(distinct, key=lambda each: (folded(each.name), each.id or ""))
