"""Moodle's offline grading worksheet. Only the cells that are filled in change, byte for byte."""

import codecs
import html
import re
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grading.results import Results
from pipeline.messages.wording import Wording
from pipeline.reading.encoding import is_utf8, wide_encoding
from pipeline.reading.names import folded
from pipeline.reading.source import Source
from pipeline.reports.gradebook import Row, passed, remark_on, rows_of
from pipeline.reports.spreadsheet import as_text

_HEADERS = {
    "id": ("Identifier", "Identificador"),
    "name": ("Full name", "Nome completo"),
    "grade": ("Grade", "Nota"),
    "maximum": ("Maximum grade", "Nota máxima"),
    "comments": ("Feedback comments", "Comentários de feedback"),
}


class Worksheet:
    def __init__(self, path: Path) -> None:
        self._path = path
        data = path.read_bytes()
        self._bom, self._encoding = _encoding_of(data)
        text = data[len(self._bom) :].decode(self._encoding, "surrogateescape")
        for self._separator in ",;\t":
            self._lines = _split(text, self._separator)
            if self._find_header():
                break
        else:
            wanted = ", ".join(" or ".join(_HEADERS[key]) for key in ("id", "grade", "maximum"))
            raise UsageError(
                f"{path} is not a Moodle grading worksheet: it needs the columns {wanted}"
            )
        self._rows: dict[str, list[str]] = {}
        for number, (cells, _) in enumerate(self._lines[self._header + 1 :], self._header + 2):
            if any(map(_value, cells)):
                self._add_row(number, cells)

    @property
    def roster(self) -> dict[str, str]:
        """Each participant's name, by id."""
        return {id: self._cell(cells, "name") or id for id, cells in self._rows.items()}

    def filled(self, results: Results, say: Wording) -> bytes:
        rows = rows_of(results)
        has_strangers = any(row.id not in self._rows for row in rows)
        for row in rows:
            cells = self._rows.get(row.id or "")
            if cells is None or row.score is None:
                continue
            reason = row.submissions[0].note
            # Who seems absent may be one of the strangers, or have been graded another way.
            if reason and reason.id == "nothing" and (has_strangers or self._cell(cells, "grade")):
                continue
            maximum = self._cell(cells, "maximum")
            grade = f"{row.score * _number(maximum) / 100:.2f}"
            self._fill(cells, "grade", grade.replace(".", ",") if _has_comma(maximum) else grade)
            if not self._cell(cells, "comments"):  # the teacher's own comments stay
                self._fill(cells, "comments", as_text(_comment(row, say)))
        text = "".join(self._separator.join(cells) + end for cells, end in self._lines)
        return self._bom + text.encode(
            self._encoding, "surrogateescape" if "utf" in self._encoding else "replace"
        )

    def _find_header(self) -> bool:
        for number, (cells, _) in enumerate(self._lines[:10]):
            self._header = number
            titles = [folded(_value(cell)) for cell in cells]
            self._columns = {
                key: titles.index(folded(name))
                for key, names in _HEADERS.items()
                for name in names
                if folded(name) in titles
            }
            if {"id", "grade", "maximum"} <= self._columns.keys():
                return True
        return False

    def _add_row(self, number: int, cells: list[str]) -> None:
        where = f"{self._path}, row {number}"
        found = re.search(r"\d+$", self._cell(cells, "id"))
        if found is None or found[0] in self._rows:
            raise UsageError(f"{where}: {self._cell(cells, 'id')!r} is not a new participant's id")
        maximum = self._cell(cells, "maximum")
        if not re.fullmatch(r"\d+([.,]\d+)*", maximum):
            raise UsageError(f"{where}: the maximum grade {maximum!r} is not a number")
        self._rows[found[0]] = cells

    def _cell(self, cells: list[str], key: str) -> str:
        column = self._columns.get(key, len(cells))
        return _value(cells[column]) if column < len(cells) else ""

    def _fill(self, cells: list[str], key: str, text: str) -> None:
        if (column := self._columns.get(key)) is not None:
            cells += [""] * (column + 1 - len(cells))
            needs_quotes = re.search(f'[ "{self._separator}]', text)
            cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _comment(row: Row, say: Wording) -> str:
    """Moodle shows it as HTML, and a program's output may be quoted in it."""
    parts = []
    for each in row.submissions:
        summary = say("passed", passed=passed(each), total=len(each.tests))
        line = "; ".join(filter(None, [say.verdicts[each.verdict], summary, remark_on(each, say)]))
        parts.append(f"{each.problem}: {line}" if len(row.submissions) > 1 else line)
    return html.escape(" | ".join(parts), quote=False)


def _split(text: str, separator: str) -> list[tuple[list[str], str]]:
    """Each line's cells, quotes and all, and its line end. The csv module would requote them."""
    cell = re.compile(rf'("[^"]*(?:""[^"]*)*"|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)')
    lines, cells = [], []
    for content, end in cell.findall(text):
        cells.append(content)
        if end != separator:
            lines.append((cells, end))
            cells = []
    return lines


def _value(cell: str) -> str:
    return (cell[1:-1].replace('""', '"') if cell.startswith('"') else cell).strip()


def _has_comma(number: str) -> bool:
    return number.rfind(",") > number.rfind(".")


def _number(text: str) -> float:
    whole, mark, fraction = text.rpartition("," if _has_comma(text) else ".")
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}" if mark else text)


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    boms = {
        codecs.BOM_UTF8: "utf-8",
        codecs.BOM_UTF16_LE: "utf-16-le",
        codecs.BOM_UTF16_BE: "utf-16-be",
    }
    for bom, encoding in boms.items():
        if data.startswith(bom):
            return bom, encoding
    return b"", wide_encoding(data[:32]) or ("utf-8" if is_utf8(Source(data)) else "cp1252")
