"""Lists the worksheet's participants, and fills in each one's grade and comment."""

import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.grade_phrases import grade_changes
from pipeline.grader.reports.moodle.authorship import (
    Comment,
    fingerprint,
    read_comment,
    without_tags,
)
from pipeline.grader.reports.moodle.grades import GradeFormat, format_of
from pipeline.grader.reports.moodle.sheet import Column, WorksheetRow, WorksheetTable
from pipeline.grader.reports.moodle.statuses import delay_in, is_no, status_of
from pipeline.grader.reports.phrases import (
    IN_REVIEW,
    about_exercise,
    remark_on,
    tally_of,
    verdict_name,
)
from pipeline.grader.reports.spreadsheet import escape_formula
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.grader.reports.table import row_name
from pipeline.grader.submissions.roster import Participant
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator
from pipeline.reading.times import parse_platform_time

_ENGLISH_TIME = re.compile(r"\b[AP]M$")
_NOT_SEEN = ("not-in-download", "may-be-unlisted")  # notes that mean we never had the work

RememberedGrades = Mapping[str, list[str]]
"""The grades that we wrote in rows whose comment could not take our seal, by `fingerprint`."""


class FilledWorksheet(NamedTuple):
    """A filled worksheet's bytes, and the grades to remember for the next grading."""

    content: bytes
    remembered_grades: RememberedGrades


class _ParsedRow(NamedTuple):
    """One participant's row, as it was read."""

    row: WorksheetRow
    form: GradeFormat
    comment: Comment
    is_grade_ours: bool  # also true if there is no grade


class Worksheet:
    """A Moodle grading worksheet. Grades that a person typed stay, unless `overwrites_grades`."""

    def __init__(
        self, path: Path, data: bytes, remembered_grades: RememberedGrades, overwrites_grades: bool
    ) -> None:
        self._path, self._data = path, data
        self._remembered = remembered_grades
        self._overwrites_grades = overwrites_grades
        self._entries = self._entries_of(WorksheetTable(path, self._data))

    @property
    def participants(self) -> list[Participant]:
        return [
            Participant(
                id,
                printable(entry.row[Column.NAME]),
                printable(entry.row[Column.GROUP]) or None,
                status_of(entry.row[Column.STATUS]),
                entry.row[Column.STATUS].rstrip("- "),
                delay_in(entry.row[Column.STATUS]),
                parse_platform_time(entry.row[Column.SUBMITTED]),
                printable(entry.row[Column.GRADE]) if self._is_kept(entry) else None,
            )
            for id, entry in self._entries.items()
        ]

    @property
    def scale(self) -> Scale:
        return next((entry.form.scale for entry in self._entries.values()), Scale())

    @property
    def remarks(self) -> list[Note]:
        """The warning, if any, that Moodle will skip rows whose grades are locked."""
        rows = [each.row for each in self._entries.values()]
        locked = [
            row[Column.NAME] or row[Column.ID] for row in rows if is_no(row[Column.CAN_CHANGE])
        ]
        warning = note(
            "grade-locked",
            "Moodle will skip these rows of the worksheet, since their grades are locked or"
            " overridden in its gradebook: {names}",
            names=joined(", ", *locked),
        )
        return [warning] if locked else []

    def filled(self, results: Results, say: Translator) -> FilledWorksheet:
        """Return the worksheet with our grades and comments written into it."""
        sheet = WorksheetTable(self._path, self._data)
        standings = {each.student.student_id: each for each in standings_of(results)}
        remembered_grades = {key: list(grades) for key, grades in self._remembered.items()}
        for id, entry in self._entries_of(sheet).items():
            row, standing = entry.row, standings[id]
            if self._is_kept(entry) or (standing.student.grade is None and not _was_seen(standing)):
                _leave_alone(entry)
                continue
            _fill(entry, standing, results.created_at, say(_summary(standing, results)))
            if row[Column.GRADE] and not read_comment(row[Column.COMMENTS], entry.form).has_ours:
                grades = remembered_grades.setdefault(fingerprint(id, row[Column.COMMENTS]), [])
                if row[Column.GRADE] not in grades:
                    grades.append(row[Column.GRADE])
        return FilledWorksheet(sheet.as_bytes(), remembered_grades)

    def _is_kept(self, entry: _ParsedRow) -> bool:
        return not entry.is_grade_ours and not self._overwrites_grades

    def _entries_of(self, sheet: WorksheetTable) -> dict[str, _ParsedRow]:
        entries: dict[str, _ParsedRow] = {}
        for row in sheet.rows:
            where = row_name(self._path, row.line.number)
            found = re.search(r"\d+$", row[Column.ID])
            if found is None or found[0] in entries:
                raise UsageError(
                    Text(
                        "{where}: {id!r} is not a new participant's id",
                        where=where,
                        id=row[Column.ID],
                    )
                )
            form = format_of(row, where)
            comment, grade = read_comment(row[Column.COMMENTS], form), row[Column.GRADE]
            remembered = self._remembered.get(fingerprint(found[0], row[Column.COMMENTS]), [])
            ours = ["", "-", comment.our_grade or "", *remembered]
            is_ours = any(form.are_equal(grade, each) for each in ours)
            entries[found[0]] = _ParsedRow(row, form, comment, is_ours)
        return entries


def _was_seen(standing: Standing) -> bool:
    """Return whether the student's work was in the download, and the judge did not fail on it."""
    return not any(
        each.is_unjudged or (each.note and each.note.id in _NOT_SEEN)
        for each in standing.submissions
    )


def _fill(entry: _ParsedRow, standing: Standing, graded_at: datetime, summary: str) -> None:
    row, score = entry.row, standing.student.final_score
    if score is None:
        # Moodle passes over a blank, so a grade that we gave before is still there, and still ours.
        sealed = row[Column.GRADE] if entry.is_grade_ours else ""
        if entry.is_grade_ours:
            row[Column.GRADE] = ""
    else:
        sealed = row[Column.GRADE] = entry.form.written(score)
    if not entry.comment.is_personal:
        row[Column.COMMENTS] = entry.comment.renewed(escape_formula(summary), sealed)
    # Moodle skips a row that is older than the student's grade record, or that it cannot date.
    row[Column.MODIFIED] = graded_at.astimezone().isoformat(timespec="seconds")


def _leave_alone(entry: _ParsedRow) -> None:
    """Keep a row that we do not grade from damaging its comment on upload.

    An exported comment is flattened. If the row has no date, Moodle skips it and keeps its own.
    """
    row = entry.row
    if row[Column.COMMENTS] and _ENGLISH_TIME.search(row[Column.MODIFIED]):
        row[Column.MODIFIED] = "-"
    if entry.comment.has_ours and "<" in row[Column.COMMENTS]:  # it quotes a program's output
        row[Column.COMMENTS] = without_tags(row[Column.COMMENTS])


def _summary(standing: Standing, results: Results) -> Text:
    parts = []
    for each, suite in zip(standing.submissions, results.problems, strict=True):
        outcome = [IN_REVIEW] if each.review else []
        if each.score is not None:
            outcome += [verdict_name(each), tally_of(each)]
        line = joined("; ", *outcome, remark_on(each, suite))
        parts.append(about_exercise(each.problem, results, line))
    return joined(" | ", *parts, *grade_changes(standing.student, results.scale))
