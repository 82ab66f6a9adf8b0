"""Finds a gradebook's header and its students, and reads and sets their cells in one column."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grader.reports.export.matching import GradebookRow
from pipeline.grader.reports.export.titles import (
    IdentityColumn,
    column_named,
    identity_column,
    is_row_of_maxima,
    maximum_in,
)
from pipeline.grader.reports.numerals import NUMBER, decimal_mark_of, value_of, with_two_decimals
from pipeline.grader.reports.table import (
    CsvLine,
    Table,
    refuse_extra_cells,
    row_name,
    tables_by_separator,
)
from pipeline.messages.text import Text

_LINES_BEFORE_HEADER = 30
_AROUND_KEYS = "#'=\" "  # Brightspace writes #0123, and a spreadsheet '0123 or ="0123"


class GradebookTable:
    """An exported gradebook, and the column of it that the teacher named."""

    def __init__(self, path: Path, data: bytes, column: str) -> None:
        self._table = max(
            tables_by_separator(path, data), key=lambda each: _header_rank(_header_of(each))
        )
        header = _header_of(self._table)
        self._fields = [identity_column(title) for title in header.values]
        if not any(self._fields):
            raise UsageError(
                Text(
                    "{path} must be a CSV file with a column that tells whose each row is, such"
                    " as Name, ID, Username or Email",
                    path=path,
                )
            )
        self._column = column_named(column, header.values, path)
        self.title = header[self._column]
        lines = self._table.lines_below(header)
        for line in lines:
            refuse_extra_cells(line.values, len(header.cells), row_name(path, line.number))
        self.maximum = maximum_in(self.title) or self._maximum_among(lines)
        self._decimal_mark = self._decimal_mark_of(lines, header.separator)
        rows = {self._row_of(line): line for line in lines if not is_row_of_maxima(line.values)}
        self._lines = {row: line for row, line in rows.items() if row.label}
        if not self._lines:
            raise UsageError(Text("{path} lists no student", path=path))

    @property
    def rows(self) -> list[GradebookRow]:
        return list(self._lines)

    def cell_of(self, row: GradebookRow) -> str:
        return self._lines[row][self._column]

    def set_grade(self, row: GradebookRow, grade: float) -> None:
        self._lines[row][self._column] = with_two_decimals(grade, self._decimal_mark)

    def as_bytes(self) -> bytes:
        return self._table.encoded(self._table.text)

    def _row_of(self, line: CsvLine) -> GradebookRow:
        def cells(field: IdentityColumn) -> tuple[str, ...]:
            own = (line[at] for at, each in enumerate(self._fields) if each is field)
            return tuple(filter(None, (cell.strip(_AROUND_KEYS) for cell in own)))

        # Beside a `Sobrenome`, a `Nome` is the first name.
        first, last, whole = (
            cells(IdentityColumn.FIRST_NAME),
            cells(IdentityColumn.LAST_NAME),
            cells(IdentityColumn.NAME),
        )
        parts = [*(first or whole)[:1], *last[:1]] if last else (whole or first)[:1]
        return GradebookRow(
            line.number, " ".join(parts), cells(IdentityColumn.ID), cells(IdentityColumn.LOGIN)
        )

    def _maximum_among(self, lines: list[CsvLine]) -> float | None:
        cell = next((line[self._column] for line in lines if is_row_of_maxima(line.values)), "")
        return value_of(cell) if NUMBER.fullmatch(cell) else None

    def _decimal_mark_of(self, lines: list[CsvLine], separator: str) -> str:
        """Return the mark of the column's own numbers, or the sheet's, or its separator's."""
        others = [at for at, field in enumerate(self._fields) if field is None]
        return (
            _usual_mark(line[self._column] for line in lines)
            or _usual_mark(line[at] for line in lines for at in others)
            or ("," if separator == ";" else ".")
        )


def _header_of(table: Table) -> CsvLine:
    return max(table.lines[:_LINES_BEFORE_HEADER], key=_header_rank)


def _header_rank(line: CsvLine) -> list[int]:
    """Rank a line as a header: by the titles that are known, and then by all that it has."""
    titles = [value for value in line.values if value]
    return [len([title for title in titles if identity_column(title)]), len(titles)]


def _usual_mark(cells: Iterable[str]) -> str | None:
    fractions = (cell for cell in cells if NUMBER.fullmatch(cell) and not cell.isdigit())
    marks = Counter(map(decimal_mark_of, fractions))
    return max(marks, key=marks.__getitem__, default=None)
