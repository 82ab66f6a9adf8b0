"""The fast `Reader`, for runs of small cases that are laid out exactly as the statement says.

It can only accept a case. At anything unusual it stops, and `CaseReader` reads that case again.
pydantic validates each case here as it does there.
"""

from collections.abc import Iterator
from itertools import cycle, takewhile
from typing import Any, NamedTuple, NoReturn

from pipeline.kit.case import Case, Count, Reader
from pipeline.kit.conversion import Unreadable, convert
from pipeline.kit.shapes import Shape, shapes_of
from pipeline.reading.numbers import NumberCursor
from pipeline.reading.tokens import as_list


class Parsed(NamedTuple):
    """A validated case, with the raw fields that it was made from."""

    case: Case
    fields: dict[str, Any]  # as they were written, before pydantic converted them


class _FallBack(Exception):
    """The case is unusual, so `CaseReader` must read it instead."""


class QuickReader(Reader):
    """Reads cases from a window of tokens, and keeps no positions for messages."""

    def __init__(self, schema: type[Case], cursor: NumberCursor, terminator: list[bytes]) -> None:
        self._schema, self._cursor = schema, cursor
        self._terminator = [convert(each, float) for each in terminator]
        self._shapes = shapes_of(schema)
        self._fields: dict[str, Any] = {}
        self._at = 0  # an index into the window
        # The window: the tokens of one block of the input, converted once.
        self._window = range(0)
        self._tokens: list[Any] = []
        self._starts = b""  # one byte per token, plus one: 1 if it is the first on its line
        self._are_integers = True

    def cases(self, most: float) -> Iterator[Parsed]:
        """Yield up to `most` cases from the cursor, and leave it after the last one yielded."""
        if self._cursor.position not in self._window:
            self._move_window()
        first = self._at = end = self._cursor.position - self._window.start
        tokens, terminator, count = self._tokens, self._terminator, 0
        read, validate = self._schema.read, self._schema.model_validate
        shapes = shapes_of(self._schema)
        while count < most and end + len(terminator) < len(tokens):
            if terminator and tokens[end : end + len(terminator)] == terminator:
                break
            self._shapes, self._fields = shapes, {}
            try:
                read(self)
                parsed = Parsed(validate(self._fields), self._fields)
            except (Exception, SystemExit):
                break
            if self._at == end:
                break
            end, count = self._at, count + 1
            yield parsed
        self._cursor.take(end - first)

    def values(self, *names: str, same_line: bool = False) -> Any:
        start = self._at
        self._at += len(names)
        found = self._tokens[start : self._at]
        if len(found) < len(names) or not (same_line or self._starts[start]):
            raise _FallBack
        for at, name in enumerate(names):
            shape = self._shapes[name]
            self._fields[name] = value = found[at]
            if shape.depth or (shape.kinds[0] is int and type(value) is not int):
                raise _FallBack
            if shape.kinds[0] is float:
                found[at] = float(value)
        return found[0] if len(found) == 1 else tuple(found)

    def row(self, name: str, count: Count | None = None, *, same_line: bool = False) -> None:
        shape, start = self._shapes[name], self._at
        size = self._starts.index(1, start + 1) - start
        is_as_asked = count is None or size == self._count(count)
        if shape.depth != 1 or bool(self._starts[start]) is same_line or not is_as_asked:
            raise _FallBack
        self._fields[name] = self._take(size, shape)

    def rows(self, name: str, count: Count | None = None, width: Count | None = None) -> None:
        shape, start, size = self._shapes[name], self._at, self._count(count)
        is_table = shape.depth == 2 or (shape.is_array and width is not None)
        if shape.depth not in (1, 2) or (is_table and width is None and not shape.is_tuple):
            raise _FallBack
        if shape.nested:
            self._fields[name] = [self._nested(shape.nested) for _ in range(size)]
            return
        columns = len(shape.kinds) if width is None else self._count(width)
        flat = self._take(size * columns, shape)
        if not self._starts.startswith((b"\1" + bytes(columns - 1)) * size + b"\1", start):
            raise _FallBack
        starts = range(0, len(flat), columns)
        self._fields[name] = [flat[at : at + columns] for at in starts] if is_table else flat

    def line(self, name: str, *, same_line: bool = False, keep_blank: bool = False) -> NoReturn:
        raise _FallBack

    def lines(self, name: str, count: Count | None = None, *, keep_blank: bool = False) -> None:
        raise _FallBack

    def _nested(self, schema: type[Case]) -> dict[str, Any]:
        shapes, fields, start = self._shapes, self._fields, self._at
        self._shapes, self._fields = shapes_of(schema), {}
        schema.read(self)
        if self._at == start:
            raise _FallBack
        own, self._shapes, self._fields = self._fields, shapes, fields
        return own

    def _take(self, count: int, shape: Shape) -> list[Any]:
        found = self._tokens[self._at : self._at + count]
        self._at += count
        if len(found) < count:
            raise _FallBack
        if not self._are_integers and any(
            kind is int and type(value) is not int for value, kind in zip(found, cycle(shape.kinds))
        ):
            raise _FallBack
        return found

    def _count(self, count: Count | None) -> int:
        size = self._fields[count] if isinstance(count, str) else count
        if type(size) is not int or size < 1:
            raise _FallBack
        return size

    def _move_window(self) -> None:
        cursor = self._cursor
        values, ends, self._are_integers = cursor.rest_of_block()
        self._window = range(cursor.position, cursor.position + len(ends))
        self._starts = (b"\1" if cursor.at_line_start else b"\0") + ends
        self._tokens = as_list(values)
        if not self._are_integers:
            converted = (convert(each, float) for each in self._tokens)
            self._tokens = list(takewhile(lambda each: not isinstance(each, Unreadable), converted))
