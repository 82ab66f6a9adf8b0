"""A report folder at one moment: its grading, its marks, and the results that they give."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.judging.adjustments import Adjustment, GradeKey, Roll
from pipeline.grader.judging.results import AdjustedWork, Results
from pipeline.grader.judging.revising.adjusting import Layers, roll_of, with_adjustments
from pipeline.grader.judging.revising.outdated import is_outdated
from pipeline.grader.judging.revising.suggested_tests import with_decisions
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords
from pipeline.grader.reports.kept import GRADING_FILE, KeptGrading, kept_grading
from pipeline.grader.reports.marks import marks_in, marks_locked
from pipeline.grader.reports.remembered import remembered_decisions, remembered_work
from pipeline.messages.text import Text


class Conflict(UsageError):
    """The page does not show what the folder now holds, so its change was not made."""


class LastGrading(NamedTuple):
    """The folder's last grading, which only `pipeline grade` changes."""

    id: str  # changes whenever the grading is written again
    kept: KeptGrading
    known: Sequence[AdjustedWork]  # the work that each adjustment was made on
    roll: Roll
    records: list[StudentRecord]  # of each student, before any adjustment

    def require_id(self, id: str | None) -> None:
        """Raise `Conflict` unless this is the grading that the page was made from."""
        if id != self.id:
            raise Conflict(Text("the class was graded again: load this page anew"))


def last_grading(folder: Path) -> LastGrading:
    """Return the folder's last grading. It is read again only if it has changed."""
    file = folder / GRADING_FILE
    status = file.stat() if file.is_file() else None
    return _grading(folder, f"{status.st_ino}-{status.st_mtime_ns}" if status else "")


@lru_cache(maxsize=1)
def _grading(folder: Path, id: str) -> LastGrading:
    kept = kept_grading(folder)
    if kept.computed.is_audit:
        raise UsageError(Text("{folder} holds an audit, which has no one to mark", folder=folder))
    records = list(StudentRecords(kept.computed).all.values())
    return LastGrading(id, kept, remembered_work(folder, None), roll_of(kept.computed), records)


class MarkedFolder:
    """A report folder, read once. Make another to see any later change.

    Given `students`, it applies only their adjustments, which is quicker.
    """

    def __init__(self, path: Path, students: Collection[int] | None = None) -> None:
        self.grading = grading = last_grading(path)
        self.students = range(len(grading.records)) if students is None else students
        self.decisions = remembered_decisions(path, grading.kept.source.subject)
        self.scale = grading.kept.computed.scale
        self._layers: Layers = [grading.kept.adjustments, *marks_in(path, self.scale)]
        if students is not None:
            self._layers = [list(filter(self._is_wanted, each)) for each in self._layers]

    @property
    def unadjusted(self) -> Results:
        """The results with the decisions on suggested tests, but with no adjustment or mark."""
        return with_decisions(self.grading.kept.computed, self.decisions)

    @property
    def results(self) -> Results:
        """The results with every adjustment and mark. Each use computes them anew."""
        return with_adjustments(self.unadjusted, self._layers, self.grading.known)

    def seen(self) -> set[GradeKey]:
        """Return each grade that anyone has given or let stand, on the work as it now is."""
        return {
            place
            for layer in self._layers
            for place, own in self.grading.roll.assigned(layer).items()
            for each in own
            if each.is_a_decision and not self.is_outdated(each, place)
        }

    def is_outdated(self, adjustment: Adjustment, place: GradeKey) -> bool:
        record = self.grading.records[place.student]
        return is_outdated(adjustment, place.problem, record, self.grading.known)

    def _is_wanted(self, adjustment: Adjustment) -> bool:
        place = self.grading.roll.place_of(adjustment)
        return place is not None and place.student in self.students


@contextmanager
def opened_for_saving(path: Path, grading_id: str) -> Iterator[MarkedFolder]:
    """Lock the folder's marks and read it. Raise `Conflict` if it has another grading by now."""
    with marks_locked(path):
        folder = MarkedFolder(path)
        folder.grading.require_id(grading_id)
        yield folder
