"""Finds the columns of Moodle's worksheet, and reads and sets its cells by column."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grader.reports.table import CsvLine, tables_by_separator
from pipeline.messages.text import Text, any_of, joined
from pipeline.reading.names import folded

_LINES_BEFORE_HEADER = 10
# PHP takes a backslash before a quote as an escape, and then refuses the whole file.
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(?<!\\)\\+(?=")')


class Column(Enum):
    """A column of the worksheet. Its value is its English, Portuguese and Spanish titles."""

    ID = ("Identifier", "Identificador")
    NAME = ("Full name", "Nome completo", "Nombre completo")
    STATUS = ("Status", "Estado", "Estatus")
    GROUP = ("Group", "Grupo")
    GRADE = ("Grade", "Nota", "Calificación")
    MAXIMUM = ("Maximum grade", "Nota máxima", "Calificación máxima")
    SCALE = ("Scale", "Escala")
    CAN_CHANGE = (
        "Grade can be changed",
        "Nota pode ser alterada",
        "La calificación puede ser cambiada",
        "La calificación puede cambiarse",
    )
    SUBMITTED = (
        "Last modified (submission)",
        "Última modificação (envio)",
        "Última modificación (entrega)",
        "Última modificación (envío)",
    )
    MODIFIED = (
        "Last modified (grade)",
        "Última modificação (nota)",
        "Última modificación (calificación)",
    )
    COMMENTS = ("Feedback comments", "Comentários de feedback", "Comentarios de retroalimentación")


@dataclass
class WorksheetRow:
    """A participant's line. Setting a cell changes the sheet."""

    line: CsvLine
    columns: dict[Column, int]

    def __getitem__(self, column: Column) -> str:
        """Return a cell's text, or "" if there is no such column."""
        return self.line[self.columns[column]] if column in self.columns else ""

    def __setitem__(self, column: Column, text: str) -> None:
        if column in self.columns:
            self.line[self.columns[column]] = text


class WorksheetTable:
    """A worksheet's table, which is written back in the encoding and dialect in which it came."""

    def __init__(self, path: Path, data: bytes) -> None:
        for table in tables_by_separator(path, data):
            for header in table.lines[:_LINES_BEFORE_HEADER]:
                if columns := _columns_of(header):
                    self._table = table
                    self.rows = [WorksheetRow(line, columns) for line in table.lines_below(header)]
                    return
        wanted = (any_of(*each.value) for each in (Column.ID, Column.GRADE, Column.MAXIMUM))
        raise UsageError(
            Text(
                "{path} is not a Moodle grading worksheet: it needs the columns {names}",
                path=path,
                names=joined(", ", *wanted),
            )
        )

    def as_bytes(self) -> bytes:
        text = _BACKSLASHES_BEFORE_QUOTE.sub(lambda run: "&#92;" * len(run[0]), self._table.text)
        return self._table.encoded(text)


def _columns_of(line: CsvLine) -> dict[Column, int] | None:
    """Return the index of each known column if this line is the header, or else None.

    An assignment whose grade type is None has comments but no grade column.
    """
    titles = [folded(value) for value in line.values]
    columns = {
        column: titles.index(folded(title))
        for column in Column
        for title in reversed(column.value)  # the first wins: a profile may have an `Estado` too
        if folded(title) in titles
    }
    has_scale = Column.MAXIMUM in columns or Column.SCALE in columns
    can_be_filled = has_scale if Column.GRADE in columns else Column.COMMENTS in columns
    return columns if Column.ID in columns and can_be_filled else None
