"""Reads the grades, comments and extensions that a teacher sets in a spreadsheet's CSV file."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.results import Adjusted
from pipeline.grader.judging.scales import Scale
from pipeline.grader.submissions.roster import name_key
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, any_of, joined
from pipeline.problems.names import name_of
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source
from pipeline.reading.times import moment_of

_TITLES = {
    "student": ("student", "aluno", "aluna", "estudante"),
    "exercise": ("exercise", "exercicio"),
    "grade": ("grade", "nota"),
    "comment": ("comment", "comments", "comentario", "comentarios"),
    "deadline": ("deadline", "prazo"),
}
_LINES_BEFORE_HEADER = 10
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d{4})")
_PARTICIPANT = re.compile(r"participante? ?(\d+)", re.IGNORECASE)


class Adjustment(NamedTuple):
    """One row of the file: a grade, a comment or an extension that the teacher gives a student."""

    student: str  # a name or an id
    exercise: str  # empty for the whole grade
    score: float | None  # out of 100; None if there is only a comment
    comment: str
    where: str = ""  # its file and line; empty for one that an earlier grading remembered
    deadline: str | None = None  # the student's own, in ISO form

    def as_reported(self, exercise: Exercise | None, scale: Scale) -> Adjusted:
        return Adjusted(
            problem=exercise.name if exercise else None,
            grade=None if self.score is None else scale.grade_for(self.score),
            comment=self.comment,
        )


Adjustments = Mapping[Exercise | None, Adjustment]
"""One student's adjustments, by exercise. The key None stands for the whole grade."""


def read_adjustments(path: Path, scale: Scale) -> list[Adjustment]:
    data = path.read_bytes()
    if kind := binary_kind(Source(data)):
        raise UsageError(Text("{path} is {kind}: save it as CSV", path=path, kind=kind))
    text = decoded(data)
    for separator in ";\t,":
        try:
            table = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
        except csv.Error as fault:
            raise UsageError(joined(": ", path, fault)) from None
        for at, header in enumerate(table[:_LINES_BEFORE_HEADER]):
            titles = [name_of(cell).plain for cell in header]
            columns = {k: titles.index(t) for k, own in _TITLES.items() for t in own if t in titles}
            if "student" in columns and columns.keys() & {"grade", "deadline"}:
                return [
                    _adjustment(
                        cells,
                        columns,
                        titles,
                        Text("{path}, row {number}", path=path, number=number),
                        scale,
                    )
                    for number, cells in enumerate(table[at + 1 :], at + 2)
                    if any(cell.strip() for cell in cells)
                ]
    raise UsageError(
        Text("{path} needs the columns student and grade, or aluno and nota", path=path)
    )


def assigned(
    adjustments: Sequence[Adjustment], students: Sequence[Student], exercises: Sequence[Exercise]
) -> list[Adjustments]:
    """Return each student's adjustments, in the order of `students`.

    One that fits no student or exercise is an error, unless it was remembered from an earlier
    grading: then it is skipped.
    """
    own: list[dict[Exercise | None, Adjustment]] = [{} for _ in students]
    for each in adjustments:
        try:
            at, exercise = _student_of(each, students), _exercise_of(each, exercises)
        except UsageError:
            if each.where:
                raise
            continue
        own[at][exercise] = _merged(own[at][exercise], each) if exercise in own[at] else each
    return list(own)


def reported(adjustments: Adjustments, scale: Scale) -> list[Adjusted]:
    """Return the grades and the comments, as the results hold them."""
    said = {key: e for key, e in adjustments.items() if e.score is not None or e.comment}
    return [each.as_reported(exercise, scale) for exercise, each in said.items()]


def extension_in(adjustments: Adjustments) -> datetime | None:
    deadline = adjustments[None].deadline if None in adjustments else None
    return datetime.fromisoformat(deadline) if deadline else None


def _merged(first: Adjustment, second: Adjustment) -> Adjustment:
    """Return two rows for one grade as one. Raise `UsageError` if they disagree."""
    scores = {first.score, second.score} - {None}
    deadlines = {first.deadline, second.deadline} - {None}
    if len(scores) > 1 or len(deadlines) > 1:
        raise UsageError(
            Text(
                "{where}: it adjusts the same grade as {other}, and they disagree",
                where=second.where,
                other=first.where,
            )
        )
    return first._replace(
        score=next(iter(scores), None),
        comment="; ".join(dict.fromkeys(filter(None, [first.comment, second.comment]))),
        deadline=next(iter(deadlines), None),
        where=first.where if first.score is not None else second.where,
    )


def _adjustment(
    cells: list[str], columns: dict[str, int], titles: list[str], where: str, scale: Scale
) -> Adjustment:
    width = len(titles)
    if any(cell.strip() for cell in cells[width:]):
        raise UsageError(
            Text('{where} has more cells than the header: quote a cell such as "7,5"', where=where)
        )
    padded = [*cells, *[""] * width]
    value = {key: " ".join(padded[at].split()) for key, at in columns.items()}
    grade, comment = value.get("grade", "").removeprefix("'"), value.get("comment", "")
    if not (grade or comment or value.get("deadline")):
        raise UsageError(Text("{where} has neither a grade nor a comment", where=where))
    if grade.isdigit() and comment.isdigit():
        raise UsageError(
            Text(
                "{where}: {grade},{comment} was read as two cells: quote it",
                where=where,
                grade=grade,
                comment=comment,
            )
        )
    try:
        score = scale.score_for(grade) if grade else None
    except ValueError as wanted:
        raise UsageError(
            Text(
                "{where}: the grade {grade!r} is not {wanted}",
                where=where,
                grade=grade,
                wanted=wanted,
            )
        ) from None
    student, exercise = value["student"].removeprefix("'"), value.get("exercise", "")
    deadline = _deadline(value.get("deadline", ""), "prazo" in titles, where)
    if deadline and exercise:
        raise UsageError(
            Text(
                "{where}: a deadline is for the whole list, so leave the exercise out", where=where
            )
        )
    return Adjustment(student, exercise, score, printable(comment), where, deadline)


def _deadline(cell: str, is_day_first: bool, where: str) -> str | None:
    """Return a cell's moment in ISO form. Under a Portuguese title, it may be `08/03/2027`."""
    if is_day_first and (found := _DAY_FIRST.match(cell)):
        cell = f"{found['year']}-{found['month']:0>2}-{found['day']:0>2}{cell[found.end() :]}"
    try:
        return moment_of(cell).isoformat() if cell else None
    except UsageError as fault:
        raise UsageError(joined(": ", where, fault)) from None


def _student_of(adjustment: Adjustment, students: Sequence[Student]) -> int:
    written = adjustment.student
    id = found[1] if (found := _PARTICIPANT.fullmatch(written)) else written

    def is_named(student: Student) -> bool:
        names = (student.name, f"{student.name} {student.id}")  # the second as reports show it
        return student.id == id or name_key(written) in map(name_key, names)

    named = [at for at, student in enumerate(students) if written and is_named(student)]
    if len(named) == 1:
        return named[0]
    if named:
        ids = any_of(*(students[at].id or students[at].name for at in named))
        raise UsageError(
            Text(
                "{where}: {written!r} names two students; write {ids}",
                where=adjustment.where,
                written=written,
                ids=ids,
            )
        )
    said = Text("{where}: {written!r} names no student", where=adjustment.where, written=written)
    raise UsageError(joined("; ", said, suggestion([written], (each.name for each in students))))


def _exercise_of(adjustment: Adjustment, exercises: Sequence[Exercise]) -> Exercise | None:
    if not adjustment.exercise:
        return None
    plain = name_of(adjustment.exercise).plain
    for exercise in exercises:
        if plain in (name_of(name).plain for name in exercise.names):
            return exercise
    said = Text(
        "{where}: {name!r} is no exercise", where=adjustment.where, name=adjustment.exercise
    )
    names = [each.name for each in exercises if each.name]
    advice = Text("there are {names}", names=", ".join(names))
    raise UsageError(
        joined("; ", said, advice if names else Text("there is only one: leave it blank"))
    )
