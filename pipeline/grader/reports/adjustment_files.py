"""Reads a teacher's CSV file of adjustments, and writes one of marks, which has more columns."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from pipeline.errors import UsageError
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.results import LineComment, Mend
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.numerals import NUMBER, score_in, value_of, written_grade
from pipeline.grader.reports.spreadsheet import escape_formula, unescape_formula
from pipeline.grader.reports.table import refuse_binary, refuse_extra_cells, row_name
from pipeline.messages.display import printable, printable_lines
from pipeline.messages.text import Text, english_number, joined
from pipeline.problems.names import name_of
from pipeline.reading.encoding import decoded
from pipeline.reading.times import parse_time

_MARK_COLUMNS = (
    "id",
    "out of",
    "lateness",
    "file",
    "line",
    "mended score",
    "mended diff",
    "work",
    "format",
)
_TITLES = {
    "student": ("student", "aluno", "aluna", "estudante"),
    "exercise": ("exercise", "exercicio"),
    "grade": ("grade", "nota"),
    "comment": ("comment", "comments", "comentario", "comentarios"),
    "deadline": ("deadline", "prazo"),
    **{each: (name_of(each).plain,) for each in _MARK_COLUMNS},
}
_FORMAT = "marks 1"  # only a row that says so is read for the columns of a mark
_COUNTS_LATENESS = {"counts": True, "forgiven": False, "": True}
_LINES_BEFORE_HEADER = 10
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d{4})")

_WORK = TypeAdapter(dict[str, str], config=ConfigDict(defer_build=True))
_STEPS = TypeAdapter(tuple[str, ...], config=ConfigDict(defer_build=True))
_Row = Mapping[str, str]


def read_adjustments(path: Path, scale: Scale) -> list[Adjustment]:
    return list(_parsed(path, path.read_bytes(), scale))


@lru_cache(maxsize=16)  # marking reads its files again for each request
def _parsed(path: Path, data: bytes, scale: Scale) -> list[Adjustment]:
    refuse_binary(path, data)
    text = decoded(data)
    tables = [csv.reader(io.StringIO(text), delimiter=e, skipinitialspace=True) for e in ";\t,"]
    try:
        for number, rows in product(range(1, _LINES_BEFORE_HEADER + 1), tables):
            titles = [name_of(cell).plain for cell in next(rows, [])]
            if _has("student", titles) and (_has("grade", titles) or _has("deadline", titles)):
                return list(_adjustments(enumerate(rows, number + 1), titles, path, scale))
    except csv.Error as fault:
        raise UsageError(joined(": ", path, fault)) from None
    raise UsageError(
        Text("{path} needs the columns student and grade, or aluno and nota", path=path)
    )


def is_marks_file(path: Path) -> bool:
    """Return whether a file has the columns of `marks_csv`, unlike a teacher's own sheet."""
    return path.is_file() and "mended diff" in decoded(path.read_bytes()).lower()


def marks_csv(marks: Iterable[Adjustment], scale: Scale) -> bytes:
    """Return a file with a row for each mark, and one more for each comment on a line."""
    text = io.StringIO()
    table = csv.DictWriter(text, ["student", "exercise", "grade", "comment", *_MARK_COLUMNS])
    table.writeheader()
    for row in (row for mark in marks for row in _rows_of(mark, scale)):
        table.writerow({title: escape_formula(cell) for title, cell in row.items()})
    return text.getvalue().encode("utf-8-sig")


def _rows_of(mark: Adjustment, scale: Scale) -> Iterator[_Row]:
    place = {"student": mark.student, "exercise": mark.exercise}
    place |= {"id": mark.student_id or "", "work": json.dumps(mark.work), "format": _FORMAT}
    row = place | {"grade": written_grade(mark.score, scale), "comment": mark.comment}
    if mark.score is not None:
        row["out of"] = json.dumps(scale.steps or scale.maximum, ensure_ascii=False)
    row["lateness"] = "counts" if mark.counts_lateness else "forgiven"
    if mend := mark.mend:
        row |= {"file": mend.file, "mended score": english_number(mend.score)}
        row["mended diff"] = mend.diff
    if not mark.has_only_lines:
        yield row
    for each in mark.lines:
        yield place | {"comment": each.comment, "file": each.file, "line": str(each.line)}


def _has(column: str, titles: list[str]) -> bool:
    return any(each in titles for each in _TITLES[column])


def _adjustments(
    rows: Iterable[tuple[int, list[str]]], titles: list[str], path: Path, scale: Scale
) -> Iterator[Adjustment]:
    columns = {key: titles.index(t) for key, own in _TITLES.items() for t in own if t in titles}
    for number, cells in rows:
        where = row_name(path, number)
        refuse_extra_cells(cells, len(titles), where)
        if any(cell.strip() for cell in cells):
            padded = [*cells, *[""] * len(titles)]
            row = dict.fromkeys(_TITLES, "") | {key: padded[at] for key, at in columns.items()}
            if row["format"].startswith("marks "):
                yield _mark(row, where, scale)
            else:
                yield _adjustment(row, "prazo" in titles, where, scale)


def _adjustment(row: _Row, is_day_first: bool, where: str, scale: Scale) -> Adjustment:
    value = {key: " ".join(cell.split()) for key, cell in row.items()}
    grade, comment = value["grade"].removeprefix("'"), value["comment"]
    if not (grade or comment or value["deadline"]):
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
    score = score_in(grade, scale, where)
    student, exercise = value["student"].removeprefix("'"), value["exercise"]
    deadline = _deadline(value["deadline"], is_day_first, where)
    if deadline and exercise:
        raise UsageError(
            Text(
                "{where}: a deadline is for the whole list, so leave the exercise out", where=where
            )
        )
    return Adjustment(student, exercise, score, printable(comment), where, deadline)


def _mark(row: _Row, where: str, scale: Scale) -> Adjustment:
    """Read a row that `marks_csv` wrote. Its grade keeps its worth if the scale has changed."""
    if row["format"] != _FORMAT:
        raise UsageError(Text("{file} is in a format that needs a newer pipeline", file=where))
    value = {key: " ".join(unescape_formula(cell).split()) for key, cell in row.items()}
    comment, file = printable(value["comment"]), printable(unescape_formula(row["file"]))
    try:
        mark = Adjustment(
            value["student"],
            value["exercise"],
            score_in(value["grade"], _scale_in(value["out of"]) or scale, where),
            comment,
            where,
            work=_WORK.validate_json(row["work"]),
            student_id=unescape_formula(row["id"]) or None,
            counts_lateness=_COUNTS_LATENESS[value["lateness"].lower()],
        )
        if value["line"]:
            on_line = LineComment(file=file, line=int(value["line"]), comment=comment)
            return mark._replace(comment="", lines=(on_line,), has_only_lines=True)
        if value["mended score"]:
            diff = printable_lines(unescape_formula(row["mended diff"]))
            mend = Mend(file=file, score=value_of(value["mended score"]), diff=diff)
            return mark._replace(mend=mend)
    except (ValueError, KeyError):
        raise UsageError(
            Text("{where}: only its grade and its comment may be edited", where=where)
        ) from None
    return mark


def _scale_in(cell: str) -> Scale | None:
    """Return the scale that a mark was given on, from its maximum or its list of steps."""
    if cell.startswith("["):
        return Scale(steps=_STEPS.validate_json(cell))
    if cell and not NUMBER.fullmatch(cell):
        raise ValueError(cell)
    return Scale(value_of(cell)) if cell else None


def _deadline(cell: str, is_day_first: bool, where: str) -> str | None:
    """Return a cell's moment in ISO form. Under a Portuguese title, it may be `08/03/2027`."""
    if is_day_first and (found := _DAY_FIRST.match(cell)):
        cell = f"{found['year']}-{found['month']:0>2}-{found['day']:0>2}{cell[found.end() :]}"
    try:
        return parse_time(cell).isoformat() if cell else None
    except UsageError as fault:
        raise UsageError(joined(": ", where, fault)) from None
