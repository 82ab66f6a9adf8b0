"""Reads and edits a teacher's CSV file. Cells that are not set stay the same, byte for byte."""

import re
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.messages.text import Text
from pipeline.reading.encoding import Encoding, encoding_of
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source

_SEPARATORS = ",;\t"
_UNDECODED = re.compile("([\udc80-\udcff]+)")  # bytes that the encoding has no character for


@dataclass
class CsvLine:
    """One row of a table. Setting a cell changes the table."""

    number: int  # as a spreadsheet counts
    cells: list[str]  # raw, with their quotes
    separator: str
    end: str

    @property
    def values(self) -> list[str]:
        return [self[at] for at in range(len(self.cells))]

    def __getitem__(self, at: int) -> str:
        """Return a cell's text, or "" if the row is too short to have it."""
        cell = self.cells[at] if at < len(self.cells) else ""
        return (cell[1:-1].replace('""', '"') if cell.startswith('"') else cell).strip()

    def __setitem__(self, at: int, text: str) -> None:
        """Set a cell's text. It is quoted if it was before, or if it must be."""
        self.cells.extend([""] * (at + 1 - len(self.cells)))
        is_quoted = self.cells[at].startswith('"') or re.search(f'[\\s"{self.separator}]', text)
        self.cells[at] = '"' + text.replace('"', '""') + '"' if is_quoted else text


@dataclass(frozen=True)
class Table:
    """A file's rows, with all that is needed to write it back as it came."""

    lines: list[CsvLine]
    encoding: Encoding

    @property
    def text(self) -> str:
        return "".join(line.separator.join(line.cells) + line.end for line in self.lines)

    def lines_below(self, header: CsvLine) -> list[CsvLine]:
        """Return the rows after the header that are not empty."""
        return [line for line in self.lines[header.number :] if any(line.values)]

    def encoded(self, text: str) -> bytes:
        """Return `text` in the file's encoding. A character that it lacks is written as in HTML."""
        codec, bom = self.encoding
        return bom + b"".join(
            part.encode(codec, "surrogateescape" if _UNDECODED.match(part) else "xmlcharrefreplace")
            for part in _UNDECODED.split(text)
        )


def tables_by_separator(path: Path, data: bytes) -> list[Table]:
    """Return the file as each separator would divide it. Only its header tells which is right."""
    refuse_binary(path, data)
    encoding = encoding_of(Source(data))
    try:
        errors = "strict" if encoding.is_wide else "surrogateescape"
        text = data.removeprefix(encoding.bom).decode(encoding.codec, errors)
    except UnicodeDecodeError as fault:
        raise UsageError(
            Text("{path} is cut short or damaged: {reason}", path=path, reason=fault.reason)
        ) from None
    return [Table(_split(text, separator), encoding) for separator in _SEPARATORS]


def refuse_binary(path: Path, data: bytes) -> None:
    if kind := binary_kind(Source(data)):
        raise UsageError(Text("{path} is {kind}: save it as CSV", path=path, kind=kind))


def row_name(path: Path, number: int) -> Text:
    return Text("{path}, row {number}", path=path, number=number)


def refuse_extra_cells(cells: list[str], columns: int, where: str) -> None:
    """Raise `UsageError` for a row that is wider than the header, since its cells are shifted."""
    if any(each.strip() for each in cells[columns:]):
        raise UsageError(
            Text('{where} has more cells than the header: quote a cell such as "7,5"', where=where)
        )


def _split(text: str, separator: str) -> list[CsvLine]:
    """Split the text into lines of raw cells. The csv module would change their quoting."""
    cell = re.compile(rf'("[^"]*(?:""[^"]*)*"|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)')
    lines: list[CsvLine] = []
    cells = []
    for content, end in cell.findall(text):
        cells.append(content)
        if end != separator:
            lines.append(CsvLine(len(lines) + 1, cells, separator, end))
            cells = []
    return lines
