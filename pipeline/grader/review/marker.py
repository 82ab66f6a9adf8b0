"""Reads and changes the marks of one person: the teacher, or an assistant."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from pipeline.errors import UsageError
from pipeline.grader.digests import digest_of_values
from pipeline.grader.judging.adjustments import Adjustment, GradeKey
from pipeline.grader.judging.results import LineComment, Mend
from pipeline.grader.judging.revising.outdated import work_in
from pipeline.grader.reports.adjustment_files import is_marks_file, marks_csv, read_adjustments
from pipeline.grader.reports.marks import marks_file, marks_files, replace_durably
from pipeline.grader.reports.numerals import score_in, written_grade
from pipeline.grader.review.folder import Conflict, MarkedFolder, opened_for_saving
from pipeline.messages.display import printable, printable_lines
from pipeline.messages.text import Text

LONGEST_COMMENT, LONGEST_DIFF = 2000, 20_000


class Mark(BaseModel):
    """A mark in the form that the page sends and receives. An empty one says: I saw this work."""

    grade: str = ""  # as it was typed
    comment: str = ""
    counts_lateness: bool = True
    lines: list[LineComment] = []
    has_only_lines: bool = False
    mend: Mend | None = None
    work: dict[str, str] | None = None  # given only to put an earlier mark back


class MarkChange(BaseModel):
    """A request to set or remove one student's mark."""

    student: int = Field(ge=0)
    problem: str  # empty for the whole grade
    version: str  # of the mark that the page saw; empty if it saw none
    mark: Mark | None  # None takes the mark away

    @property
    def place(self) -> GradeKey:
        return GradeKey(self.student, self.problem or None)


class Marker:
    """One person's file of marks in a report folder."""

    def __init__(self, folder: Path, assistant: str | None) -> None:
        self.file = marks_file(folder, assistant)
        self._folder, self._assistant = folder, assistant
        if self.file.exists() and not is_marks_file(self.file):
            raise UsageError(Text("{path} was not written by review: move it away", path=self.file))

    @property
    def is_teacher(self) -> bool:
        return self._assistant is None

    def marks(self, folder: MarkedFolder) -> dict[GradeKey, Adjustment]:
        return _by_place(self._rows(folder), folder)

    def save(self, grading_id: str, changes: Sequence[MarkChange]) -> None:
        """Make all the changes durably, or raise `UsageError` and make none."""
        with opened_for_saving(self._folder, grading_id) as folder:
            rows, taken = self._rows(folder), self._graded_by_others(folder)
            marks = _by_place(rows, folder)
            for change in changes:
                _refuse_stale(change, marks.pop(change.place, None), folder)
                if change.mark:
                    marks[change.place] = _adjustment(change.mark, change.place, folder)
                    _refuse_other_grade(marks[change.place], taken.get(change.place))
            unplaced = [each for each in rows if not folder.grading.roll.place_of(each)]
            placed = [
                _with_id_and_work(marks[each], each, folder)
                for each in sorted(marks, key=_order_of)
            ]
            content = marks_csv([*placed, *unplaced], folder.scale)
            replace_durably(self._folder, self.file.name, content)

    def _rows(self, folder: MarkedFolder) -> list[Adjustment]:
        return read_adjustments(self.file, folder.scale) if self.file.exists() else []

    def _graded_by_others(self, folder: MarkedFolder) -> dict[GradeKey, Adjustment]:
        """Return the grades that an assistant may not contradict. The teacher may change any."""
        files = [each for each in marks_files(self._folder) if each != self.file]
        return {
            place: each
            for file in (files if self._assistant else [])
            for place, each in _by_place(read_adjustments(file, folder.scale), folder).items()
            if each.score is not None and not folder.is_outdated(each, place)
        }


def as_shown(mark: Adjustment, folder: MarkedFolder) -> Mark:
    """Return a saved mark in the page's form."""
    return Mark(
        grade=written_grade(mark.score, folder.scale),
        comment=mark.comment,
        counts_lateness=mark.counts_lateness or mark.score is None,
        lines=list(mark.lines),
        has_only_lines=mark.has_only_lines,
        mend=mark.mend,
        work=mark.work,
    )


def version_of(mark: Adjustment | None) -> str:
    """Return a digest that changes with any part of a mark."""
    if mark is None:
        return ""
    said = mark._replace(student="", student_id=None, exercise="", where="", work=None)
    return digest_of_values(repr(said))[:16]


def _by_place(rows: Sequence[Adjustment], folder: MarkedFolder) -> dict[GradeKey, Adjustment]:
    return {place: own[-1] for place, own in folder.grading.roll.assigned(rows).items()}


def _order_of(place: GradeKey) -> tuple[int, str]:
    return place.student, place.problem or ""


def _refuse_stale(change: MarkChange, now: Adjustment | None, folder: MarkedFolder) -> None:
    """Raise `UsageError` unless the change is for a known grade, and builds on its current mark."""
    results = folder.grading.kept.computed
    is_known = not change.problem or change.problem in results.weights
    if change.student >= len(results.students) or not is_known:
        raise UsageError(Text("there is no such student or exercise"))
    if version_of(now) != change.version:
        raise Conflict(
            Text(
                "the mark of {name} was changed elsewhere, and now shows here; nothing was saved",
                name=results.students[change.student].name,
            )
        )


def _refuse_other_grade(mark: Adjustment, other: Adjustment | None) -> None:
    if other and mark.score not in (None, other.score):
        said = Text(
            "{name} already has another grade, in {where}", name=mark.student, where=other.where
        )
        raise UsageError(said)


def _adjustment(mark: Mark, place: GradeKey, folder: MarkedFolder) -> Adjustment:
    score, mend = score_in(mark.grade.strip(), folder.scale), mark.mend
    if score is None and not mark.counts_lateness:
        raise UsageError(Text("to take nothing off for lateness, give a grade"))
    if mend:
        mend = mend.model_copy(update={"diff": printable_lines(mend.diff[:LONGEST_DIFF])})
    lines = (each.model_copy(update={"comment": _one_line(each.comment)}) for each in mark.lines)
    return Adjustment(
        folder.grading.records[place.student].student.name,
        place.problem or "",
        score,
        _one_line(mark.comment),
        work=mark.work,
        counts_lateness=mark.counts_lateness,
        lines=tuple(lines),
        has_only_lines=mark.has_only_lines,
        mend=mend,
    )


def _with_id_and_work(row: Adjustment, place: GradeKey, folder: MarkedFolder) -> Adjustment:
    """Return a mark with its student's id and, if it is new, with digests of the marked work.

    If the teacher ran another file than the graded one, the digests cover every exercise.
    """
    record = folder.grading.records[place.student]
    graded = {each.problem: each.file for each in record.submissions.values()}
    is_other_file = row.mend is not None and row.mend.file != graded.get(place.problem)
    work = row.work or work_in(record, None if is_other_file else place.problem)
    return row._replace(
        student=record.student.name, student_id=record.student.student_id, work=work
    )


def _one_line(comment: str) -> str:
    if len(comment) > LONGEST_COMMENT:
        raise UsageError(Text("a comment may have {count} characters", count=LONGEST_COMMENT))
    return printable(" ".join(comment.split()))
