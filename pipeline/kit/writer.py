"""Writes cases as clean text, through a `Reader` that follows the layout that `read` gives."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from pipeline.kit.case import Case, Count, Reader
from pipeline.kit.problem import ClosedBy, Counted, Problem
from pipeline.kit.shapes import shapes_of

Fields = Mapping[str, Any]


def write(problem: Problem[Any], cases: Sequence[Fields], cut_at: int | None = None) -> bytes:
    """Return the text of an input that holds these cases.

    With `cut_at`, a list that is longer than its count loses the surplus items from that index.
    """
    lines = [str(len(cases))] if isinstance(problem.cases, Counted) else []
    for fields in cases:
        problem.schema.read(_Writer(problem.schema, fields, lines, cut_at))
    if isinstance(problem.cases, ClosedBy):
        lines.append(problem.cases.terminator)
    return "\n".join([*lines, ""]).encode()


class _Writer(Reader):
    def __init__(
        self, schema: type[Case], fields: Fields, lines: list[str], cut_at: int | None
    ) -> None:
        self._shapes = shapes_of(schema)
        self._fields = fields
        self._lines = lines
        self._cut_at = cut_at

    def values(self, *names: str, same_line: bool = False) -> Any:
        found = [self._fields[name] for name in names]
        self._add(_joined(found), same_line)
        for at, name in enumerate(names):
            if self._shapes[name].kinds == (float,):
                found[at] = float(found[at])
        return found[0] if len(found) == 1 else tuple(found)

    def row(self, name: str, count: Count | None = None, *, same_line: bool = False) -> None:
        self._add(_joined(self._fitted(self._fields[name], count)), same_line)

    def rows(self, name: str, count: Count | None = None, width: Count | None = None) -> None:
        nested = self._shapes[name].nested
        for item in self._fitted(self._fields[name], count):
            if nested:
                nested.read(_Writer(nested, dict(item), self._lines, self._cut_at))
            else:
                row = item if isinstance(item, list | tuple) else [item]
                self._lines.append(_joined(self._fitted(row, width)))

    def line(self, name: str, *, same_line: bool = False, keep_blank: bool = False) -> str:
        text: str = self._fields[name]
        self._add(text, same_line)
        return text

    def lines(self, name: str, count: Count | None = None, *, keep_blank: bool = False) -> None:
        self._lines += self._fitted(self._fields[name], count)

    def _add(self, text: str, same_line: bool) -> None:
        if not same_line:
            self._lines.append(text)
        elif text:
            self._lines[-1] += " " + text

    def _fitted(self, items: Any, count: Count | None) -> Sequence[Any]:
        """Return the items as a list, cut down to their count if there is a `cut_at`."""
        plain: Sequence[Any] = items.tolist() if hasattr(items, "tolist") else items
        if self._cut_at is None or count is None:
            return plain
        size = self._fields[count] if isinstance(count, str) else count
        start = min(self._cut_at, size)
        return [*plain[:start], *plain[start + max(0, len(plain) - size) :]]


def _joined(values: Sequence[Any]) -> str:
    # Students' programs expect 0.00001, not 1e-05.
    return " ".join(
        [format(Decimal(str(v)), "f") if isinstance(v, float | Decimal) else str(v) for v in values]
    )
