"""Fills one column of the teacher's gradebook, and says what was not filled and why."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.export.matching import GradebookRow, Identity, rows_of
from pipeline.grader.reports.export.sheet import GradebookTable
from pipeline.grader.reports.numerals import NUMBER, value_of
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined, plural
from pipeline.reading.names import folded

_NO_GRADE = ("", "-")
_EXCUSED = ("ex", "excused", "exempt", "dispensado", "dispensada", "isento", "isenta")


class FilledGradebook(NamedTuple):
    """A filled gradebook's bytes, and what the teacher should know before uploading it."""

    content: bytes
    notes: list[Note]


class _Notice(Enum):
    """A list of students or rows for the teacher. Its value is the note's id."""

    NO_ROW = "gradebook-no-row"
    SEVERAL_ROWS = "gradebook-several-rows"
    SHARED_ROW = "gradebook-shared-row"
    NO_STUDENT = "gradebook-no-student"
    BLANK = "gradebook-blank"
    EXCUSED = "gradebook-excused"
    TYPED = "gradebook-typed"
    REPLACED = "gradebook-replaced"


_HEADINGS = {
    _Notice.NO_ROW: Text("not filled in the gradebook, since no row fits"),
    _Notice.SEVERAL_ROWS: Text("not filled in the gradebook, since several rows fit"),
    _Notice.SHARED_ROW: Text("not filled in the gradebook, since they fit the same row"),
    _Notice.NO_STUDENT: Text("rows of the gradebook that fit no work, and were left as they are"),
    _Notice.BLANK: Text("not filled in the gradebook, since the grade is blank"),
    _Notice.EXCUSED: Text("not filled in the gradebook, since it excuses them"),
    _Notice.TYPED: Text("not filled in the gradebook, since a person's grade is in the worksheet"),
    _Notice.REPLACED: Text("grades that were in the gradebook, and were replaced"),
}

_Lists = defaultdict[_Notice, list[str]]


class Gradebook:
    """A class's grades, as any system exports them. The constructor checks the file and column."""

    def __init__(self, path: Path, data: bytes, column: str, max_grade: float | None) -> None:
        self._path, self._data, self._column = path, data, column
        self._max_grade = max_grade
        self.maximum = self._read().maximum or None  # that the export states for the column

    def filled(self, results: Results, participants: Collection[str]) -> FilledGradebook:
        """Return the gradebook with our grades. `participants` are the ids that are Moodle's."""
        sheet, scale = self._read(), self._scale_for(results)
        lists: _Lists = defaultdict(list)
        count = 0
        for row, standing in _owners(
            standings_of(results), participants, sheet.rows, lists
        ).items():
            if standing.student.kept_grade:
                lists[_Notice.TYPED].append(standing.label)
            elif folded(sheet.cell_of(row)) in _EXCUSED:
                lists[_Notice.EXCUSED].append(standing.label)
            elif standing.student.final_score is None:
                lists[_Notice.BLANK].append(standing.label)
            else:
                _fill(sheet, row, scale.grade_for(standing.student.final_score), lists)
                count += 1
        summary = note(
            "gradebook-filled",
            "{filled} of {rows} rows of the gradebook were filled in {title}, out of {maximum}"
            " ({origin})",
            filled=count,
            rows=len(sheet.rows),
            title=sheet.title,
            maximum=scale.maximum,
            origin=self._origin_of_scale(),
        )
        notes = [_listing(each, lists[each]) for each in _Notice if lists[each]]
        return FilledGradebook(sheet.as_bytes(), [summary, *notes])

    def _read(self) -> GradebookTable:
        return GradebookTable(self._path, self._data, self._column)

    def _scale_for(self, results: Results) -> Scale:
        return Scale(self._max_grade or self.maximum or results.scale.maximum)

    def _origin_of_scale(self) -> Text:
        if self._max_grade is None:
            if self.maximum:
                return Text("the column's own maximum")
            return Text("the column states no maximum: give --max-grade for another")
        if self.maximum in (None, self._max_grade):
            return Text("from --max-grade")
        return Text("from --max-grade, but the column's own maximum is {own}", own=self.maximum)


def _owners(
    standings: Sequence[Standing],
    participants: Collection[str],
    rows: list[GradebookRow],
    lists: _Lists,
) -> dict[GradebookRow, Standing]:
    """Return the student of each row that is surely theirs, and add all others to `lists`."""
    identities = [
        Identity(each.name, each.student_id, each.login, each.student_id in participants)
        for each in (standing.student for standing in standings)
    ]
    fitting = rows_of(identities, rows)
    claims: dict[GradebookRow, list[Standing]] = defaultdict(list)
    for standing, found in zip(standings, fitting, strict=True):
        if not found:
            lists[_Notice.NO_ROW].append(standing.label)
        elif len(found) > 1:
            lists[_Notice.SEVERAL_ROWS].append(_with_rows(standing.label, found))
        else:
            claims[found[0]].append(standing)
    for row, own in claims.items():
        if len(own) > 1:
            lists[_Notice.SHARED_ROW] += (_with_rows(each.label, [row]) for each in own)
    claimed = {row for found in fitting for row in found}
    lists[_Notice.NO_STUDENT] += (row.label for row in rows if row not in claimed)
    return {row: own[0] for row, own in claims.items() if len(own) == 1}


def _fill(sheet: GradebookTable, row: GradebookRow, grade: float, lists: _Lists) -> None:
    old = sheet.cell_of(row)
    if NUMBER.fullmatch(old) and value_of(old) == grade:
        return
    sheet.set_grade(row, grade)
    if old not in _NO_GRADE:
        lists[_Notice.REPLACED].append(f"{row.label} ({old} → {sheet.cell_of(row)})")


def _with_rows(label: str, rows: Sequence[GradebookRow]) -> Text:
    numbers = ", ".join(str(row.number) for row in rows)
    return plural(
        "{name} (row {numbers})", "{name} (rows {numbers})", len(rows), name=label, numbers=numbers
    )


def _listing(notice: _Notice, names: list[str]) -> Note:
    # As one string, a long list would be cut short.
    return note(
        notice.value, "{heading}: {names}", heading=_HEADINGS[notice], names=joined("; ", *names)
    )
