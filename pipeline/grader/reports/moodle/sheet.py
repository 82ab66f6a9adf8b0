"""Reads and edits the worksheet's CSV. Cells that are not set stay the same, byte for byte."""

import codecs
import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.messages.text import Text, any_of, joined
from pipeline.reading.encoding import is_utf8, wide_encoding
from pipeline.reading.names import folded
from pipeline.reading.source import Source

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINES_BEFORE_HEADER = 10
# PHP takes a backslash before a quote as an escape, and then refuses the whole file.
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(?<!\\)\\+(?=")')


class Column(Enum):
    """A column of Moodle's grading worksheet. Its value is its English and Portuguese titles."""

    ID = ("Identifier", "Identificador")
    NAME = ("Full name", "Nome completo")
    STATUS = ("Status",)
    GROUP = ("Group", "Grupo")
    GRADE = ("Grade", "Nota")
    MAXIMUM = ("Maximum grade", "Nota máxima")
    SCALE = ("Scale", "Escala")
    MODIFIED = ("Last modified (grade)", "Última modificação (nota)")
    COMMENTS = ("Feedback comments", "Comentários de feedback")


class _Line(NamedTuple):
    cells: list[str]  # raw, with their quotes
    end: str


@dataclass
class Row:
    """A participant's line. Setting a cell changes the sheet."""

    number: int  # as a spreadsheet counts
    cells: list[str]
    columns: dict[Column, int]
    separator: str

    def __getitem__(self, column: Column) -> str:
        """Return a cell's text, or "" if there is no such column."""
        at = self.columns.get(column, len(self.cells))
        return _value(self.cells[at]) if at < len(self.cells) else ""

    def __setitem__(self, column: Column, text: str) -> None:
        if (at := self.columns.get(column)) is not None:
            self.cells.extend([""] * (at + 1 - len(self.cells)))
            needs_quotes = re.search(f'[\\s"{self.separator}]', text)
            self.cells[at] = '"' + text.replace('"', '""') + '"' if needs_quotes else text


class Sheet:
    """A worksheet's table, which is written back in the encoding and dialect in which it came."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
        self._encoding = _BOMS.get(self._bom) or _guessed_encoding(data)
        try:
            text = data[len(self._bom) :].decode(self._encoding, "surrogateescape")
        except UnicodeDecodeError as fault:
            raise UsageError(
                Text("{path} is cut short or damaged: {reason}", path=path, reason=fault.reason)
            ) from None
        for separator in ",;\t":
            lines = _split(text, separator)
            for header, line in enumerate(lines[:_LINES_BEFORE_HEADER]):
                if columns := _columns_of(line):
                    self._separator, self._lines, self.columns = separator, lines, columns
                    self.rows = [
                        Row(number, cells, columns, separator)
                        for number, (cells, _) in enumerate(lines[header + 1 :], header + 2)
                        if any(map(_value, cells))
                    ]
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
        text = "".join(self._separator.join(cells) + end for cells, end in self._lines)
        text = _BACKSLASHES_BEFORE_QUOTE.sub(lambda run: "&#92;" * len(run[0]), text)
        errors = "surrogateescape" if "utf" in self._encoding else "xmlcharrefreplace"
        return self._bom + text.encode(self._encoding, errors)


def _columns_of(line: _Line) -> dict[Column, int] | None:
    """Return the index of each known column if this line is the header, or else None.

    An assignment whose grade type is None has comments but no grade column.
    """
    titles = [folded(_value(cell)) for cell in line.cells]
    columns = {
        column: titles.index(folded(title))
        for column in Column
        for title in column.value
        if folded(title) in titles
    }
    has_scale = Column.MAXIMUM in columns or Column.SCALE in columns
    can_be_filled = has_scale if Column.GRADE in columns else Column.COMMENTS in columns
    return columns if Column.ID in columns and can_be_filled else None


def _split(text: str, separator: str) -> list[_Line]:
    """Split the text into lines of raw cells. The csv module would change their quoting."""
    cell = re.compile(rf'("[^"]*(?:""[^"]*)*"|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)')
    lines, cells = [], []
    for content, end in cell.findall(text):
        cells.append(content)
        if end != separator:
            lines.append(_Line(cells, end))
            cells = []
    return lines


def _value(cell: str) -> str:
    return (cell[1:-1].replace('""', '"') if cell.startswith('"') else cell).strip()


def _guessed_encoding(data: bytes) -> str:
    return wide_encoding(data[:32]) or ("utf-8" if is_utf8(Source(data)) else "cp1252")
