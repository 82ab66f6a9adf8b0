"""Reads the grades and comments that a teacher sets in a CSV file, as any spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.exercises.exercise import Exercise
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

_TITLES = {
    "student": ("student", "aluno", "aluna", "estudante"),
    "exercise": ("exercise", "exercicio"),
    "grade": ("grade", "nota"),
    "comment": ("comment", "comments", "comentario", "comentarios"),
}
_LINES_BEFORE_HEADER = 10
_PARTICIPANT = re.compile(r"participante? ?(\d+)", re.IGNORECASE)


class Adjustment(NamedTuple):
    """One row of the file: a grade or a comment that the teacher gives a student."""

    student: str  # a name or an id
    exercise: str  # empty for the whole grade
    score: float | None  # out of 100; None if there is only a comment
    comment: str
    where: str = ""  # its file and line; empty for one that an earlier grading remembered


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
            if {"student", "grade"} <= columns.keys():
                return [
                    _adjustment(
                        cells,
                        columns,
                        len(header),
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
        if exercise in own[at]:
            raise UsageError(
                Text(
                    "{where}: it adjusts the same grade as {other}",
                    where=each.where,
                    other=own[at][exercise].where,
                )
            )
        own[at][exercise] = each
    return list(own)


def _adjustment(
    cells: list[str], columns: dict[str, int], width: int, where: str, scale: Scale
) -> Adjustment:
    if any(cell.strip() for cell in cells[width:]):
        raise UsageError(
            Text('{where} has more cells than the header: quote a cell such as "7,5"', where=where)
        )
    padded = [*cells, *[""] * width]
    value = {key: " ".join(padded[at].split()) for key, at in columns.items()}
    grade, comment = value["grade"].removeprefix("'"), value.get("comment", "")
    if not grade and not comment:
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
    return Adjustment(student, exercise, score, printable(comment), where)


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
