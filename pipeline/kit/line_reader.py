"""A second reading of a rejected input, which requires each row to be on a line of its own.

It never accepts an input. It finds the line that lacks a number, where a reading by tokens sees
only that the later tokens have shifted.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

from pipeline.kit.case import Count
from pipeline.kit.case_reader import LARGE_COUNT, CaseReader
from pipeline.kit.conversion import placeholder
from pipeline.kit.naming import counted_items, item_of, size_rule
from pipeline.kit.shapes import Shape
from pipeline.kit.state import Fault, StopParsing
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import MOST_FAULTS
from pipeline.reading.tokens import as_list


class LineReader(CaseReader):
    """A `CaseReader` that reports each line that has too few or too many values."""

    def _read_named(self, names: tuple[str, ...], kinds: tuple[type, ...]) -> list[Any]:
        start, left = self._cursor.position, self._cursor.left_on_line(len(names))
        if not 0 < left < len(names):
            return super()._read_named(names, kinds)
        found = self._padded(self._take(left, kinds), len(names), kinds)
        self._add_miscounted_names(start, left, names)
        return found

    def _read_row(
        self, name: str, shape: Shape, size: int, count: Count | None, same_line: bool
    ) -> Any:
        if not (self._state.has_many_cases and size):
            return super()._read_row(name, shape, size, count, same_line)
        left = self._state.line_length(size) if self._has_line(same_line) else 0
        return self._line_of(
            left, size, shape, Text("this line"), count, partial(counted_items, name)
        )

    def _read_rows(
        self, name: str, shape: Shape, size: int | None, columns: int, width: Count | None
    ) -> tuple[Any, Sequence[int]]:
        if size is not None and self._rows_fit(size, columns):
            return self._all_rows(name, shape, size, columns)
        state, cursor = self._state, self._cursor
        values: list[Any] = []
        starts: list[int] = []
        while cursor.left_on_line(columns + 1) and self._wants_more(len(starts), size):
            if self._is_at_closing_line():
                state.met_terminator = True
                break
            starts.append(cursor.position)
            subject = item_of(name, len(starts))
            left = state.line_length(columns)
            values += self._line_of(left, columns, shape, subject, width, state.counted)
        return values, starts

    def _note_surplus(self) -> None:
        super()._note_surplus()
        surplus = len(self._cursor.take(self._state.line_length(0)).ends)
        self._add_miscounted_names(
            self._line_start, len(self._line_names) + surplus, self._line_names
        )

    def _is_at_closing_line(self) -> bool:
        length = len(self._state.terminator)
        return self._state.at_terminator() and len(self._cursor.peek(length + 1)) == length

    def _rows_fit(self, size: int, columns: int) -> bool:
        """Return whether all these rows can be taken at once."""
        if not size or not columns:
            return True
        ends = self._cursor.ahead(size * columns).ends
        if len(ends) < size * columns or ends != (bytes(columns - 1) + b"\1") * size:
            return False
        return len(self._cursor.ahead(size * columns + 1).ends) > len(ends)

    def _line_of(
        self,
        left: int,
        size: int,
        shape: Shape,
        subject: str,
        count: Count | None,
        counted: Callable[[int], Text],
    ) -> list[Any]:
        """Read the rest of this line as `size` values; record a fault if it has more or fewer."""
        state, start = self._state, self._cursor.position
        values = as_list(self._take(min(left, size), shape.kinds))
        if left == size:
            state.note_alignment(True)
            return values
        self._take(left - len(values), shape.kinds[-1:])
        message = Text(
            "{subject} has {items}, but {rule}",
            subject=subject,
            items=counted(left),
            rule=size_rule(count, size),
        )
        lacking = range(start, start + left) if left < size else range(0)
        at = start + size if left > size else start
        if not left:
            at -= 1  # an empty line has no token, so the one before it is blamed
        state.add_miscounted_line(Fault(at, "wrong-count", message, lacking=lacking))
        if state.miscounted_lines > MOST_FAULTS or size > LARGE_COUNT:
            raise StopParsing
        return self._padded(values, size, shape.kinds)

    def _add_miscounted_names(self, start: int, found: int, names: tuple[str, ...]) -> None:
        message = Text(
            "this line has {items}, but must be {names}",
            items=self._state.counted(found),
            names=" ".join(names),
        )
        hint = (
            Text("if it belongs to the case above, check that case's count") if self.start else None
        )
        self._state.add_miscounted_line(Fault(start, "wrong-count", message, hint))
        if self.start:
            self._state.doubts_counts = True

    def _padded(self, values: Any, size: int, kinds: tuple[type, ...]) -> list[Any]:
        start = self._cursor.position
        missing = [placeholder(start + at, kind) for at, kind in zip(range(size), cycle(kinds))]
        return [*as_list(values), *missing[len(values) :]]
