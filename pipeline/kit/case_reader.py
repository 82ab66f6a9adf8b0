"""The `Reader` that takes tokens wherever the lines break, and notes where each value is."""

from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from pipeline.kit.case import Case, Count, Reader
from pipeline.kit.conversion import is_placeholder
from pipeline.kit.naming import counted_items, item_of, size_rule
from pipeline.kit.shapes import Shape, shape_to_read
from pipeline.kit.state import Fault, ParseState, StopParsing
from pipeline.kit.validation import broken_rules
from pipeline.messages.text import Text, plural
from pipeline.reading.tokens import as_list
from pipeline.reading.words import WordCursor

LARGE_COUNT = 100_000


class Span(NamedTuple):
    """Where a field's tokens are in the input."""

    starts: Sequence[int]  # the position of the value, or of each item of the list
    nested: Sequence["CaseReader"] = ()


class CaseReader(Reader):
    """Reads one case into `fields`, and records its faults in the `ParseState`."""

    def __init__(self, schema: type[Case], state: ParseState) -> None:
        self.schema = schema
        self.fields: dict[str, Any] = {}
        self.spans: dict[str, Span] = {}
        self.start = state.cursor.position
        self._state = state
        self._cursor = state.cursor
        self._line_start = self.start
        self._line_names: tuple[str, ...] = ()
        self._starts_line = True

    def values(self, *names: str, same_line: bool = False) -> Any:
        kinds = tuple([shape_to_read(self.schema, name, "values", 0).kinds[0] for name in names])
        self._begin_line(same_line)
        start, wanted = self._cursor.position, len(names)
        found = self._read_named(names, kinds)
        for offset, value in enumerate(found):
            self.fields[names[offset]] = value
            self.spans[names[offset]] = Span((start + offset,))
        if len(found) < wanted:
            missing = ", ".join(names[len(found) :])
            self._end_of_file(Text("the file ends before {names}", names=missing), start)
        self._line_names += names
        if float in kinds:
            found = [float(v) if kind is float else v for v, kind in zip(found, kinds, strict=True)]
        return found[0] if wanted == 1 else tuple(found)

    def row(self, name: str, count: Count | None = None, *, same_line: bool = False) -> None:
        shape, cursor = shape_to_read(self.schema, name, "row", 1), self._cursor
        self._begin_line(same_line)
        start = cursor.position
        if count is None:
            size = cursor.left_on_line() if self._has_line(same_line) else 0
        else:
            size = self._count(count)
        values = self._read_row(name, shape, size, count, same_line)
        self._line_names = ()
        self.fields[name] = values if shape.is_array else as_list(values)
        self.spans[name] = Span(range(start, start + len(values)))
        self._check_length(len(values), size, name, count, start)

    def rows(self, name: str, count: Count | None = None, width: Count | None = None) -> None:
        shape = shape_to_read(self.schema, name, "rows", 1, 2)
        is_table = shape.depth == 2 or (shape.is_array and width is not None)
        if width is None and is_table and not shape.is_tuple:
            raise TypeError(Text("reader.rows({name!r}) needs a width", name=name))
        self._begin_line(same_line=False)
        start, size = self._cursor.position, self._row_count(count)
        if shape.nested:
            self._nested_rows(name, shape.nested, size)
        else:
            columns = len(shape.kinds) if width is None else self._count(width)
            values, starts = self._read_rows(name, shape, size, columns, width)
            self.fields[name] = _table(values, len(starts), columns if is_table else None, shape)
            self.spans[name] = Span(starts)
        self._check_length(len(self.fields[name]), size or 0, name, count, start)

    def line(self, name: str, *, same_line: bool = False, keep_blank: bool = False) -> str:
        shape_to_read(self.schema, name, "line", 0)
        cursor = self._word_cursor(name)
        start = cursor.position
        if same_line and cursor.at_line_start:
            text, start = b"", start - 1
        elif (found := cursor.take_line(keep_blank)) is not None:
            text = found
        else:
            self._end_of_file(Text("the file ends before {names}", names=name), start)
        self._line_names = ()
        self.fields[name] = text.decode()
        self.spans[name] = Span((start,))
        return text.decode()

    def lines(self, name: str, count: Count | None = None, *, keep_blank: bool = False) -> None:
        shape_to_read(self.schema, name, "lines", 1)
        cursor = self._word_cursor(name)
        start, size = cursor.position, self._row_count(count)
        found = self.fields[name] = list[str]()
        while self._wants_more(len(found), size):
            if (text := cursor.take_line(keep_blank)) is None:
                break
            found.append(text.decode())
        self._line_names = ()
        self.spans[name] = Span(range(start, cursor.position))
        self._check_length(len(found), size or 0, name, count, start)

    def _read_named(self, names: tuple[str, ...], kinds: tuple[type, ...]) -> list[Any]:
        return as_list(self._take(len(names), kinds))

    def _read_row(
        self, name: str, shape: Shape, size: int, count: Count | None, same_line: bool
    ) -> Any:
        state, has_line = self._state, self._has_line(same_line)
        tokens = self._cursor.take(size)
        values = state.converted(tokens, shape.kinds)
        if state.has_many_cases and size and len(values) == size:
            is_alone = self._starts_line and has_line and tokens.ends.find(1) == size - 1
            state.note_alignment(is_alone)
            if not is_alone:
                state.note_layout(
                    self._line_start, Text("this case") if same_line else Text("this row")
                )
        return values

    def _read_rows(
        self, name: str, shape: Shape, size: int | None, columns: int, width: Count | None
    ) -> tuple[Any, Sequence[int]]:
        """Return the values of the rows, and the position at which each row starts."""
        if size is None:
            return self._rows_to_the_end(name, shape, columns)
        return self._all_rows(name, shape, size, columns)

    def _note_surplus(self) -> None:
        """Record that the line goes on after its last named value."""
        self._state.note_alignment(False)

    def _all_rows(self, name: str, shape: Shape, size: int, columns: int) -> tuple[Any, range]:
        state, start = self._state, self._cursor.position
        tokens = self._cursor.take(size * columns)
        whole = len(tokens.ends) // columns if columns else size
        if columns and whole:
            expected = (bytes(columns - 1) + b"\1") * whole
            if self._starts_line and tokens.ends.startswith(expected):
                state.note_alignment(True, whole)
            else:
                import numpy as np

                seen = np.frombuffer(tokens.ends, np.uint8)[: len(expected)]
                differs = seen != np.frombuffer(expected, np.uint8)
                first = int(differs.argmax()) // columns if self._starts_line else 0
                state.note_layout(start + first * columns, item_of(name, first + 1))
                state.note_alignment(False)
                if not differs[-columns:].any() and whole > first + 1:
                    state.regained_alignment = True
        starts = range(start, start + whole * columns, columns) if columns else range(whole)
        return state.converted(tokens, shape.kinds), starts

    def _rows_to_the_end(
        self, name: str, shape: Shape, columns: int
    ) -> tuple[list[Any], list[int]]:
        state, cursor = self._state, self._cursor
        values: list[Any] = []
        starts: list[int] = []
        while left := cursor.left_on_line(columns + 1):
            start, subject = cursor.position, item_of(name, len(starts) + 1)
            if left != columns:
                state.note_alignment(False)
            row = as_list(self._take(columns, shape.kinds))
            if len(row) < columns:
                self._end_of_file(Text("the file ends inside {subject}", subject=subject), start)
            if left != columns:
                state.note_layout(start, subject)
            values += row
            starts.append(start)
        return values, starts

    def _take(self, count: int, kinds: tuple[type, ...]) -> Any:
        return self._state.converted(self._cursor.take(count), kinds)

    def _nested_rows(self, name: str, schema: type[Case], size: int | None) -> None:
        items = self.fields[name] = list[dict[str, Any]]()
        starts: list[int] = []
        readers: list[CaseReader] = []
        self.spans[name] = Span(starts, readers)
        while self._wants_more(len(items), size) and self._cursor.peek(1):
            reader = type(self)(schema, self._state)
            items.append(reader.fields)
            starts.append(reader.start)
            readers.append(reader)
            schema.read(reader)

    def _begin_line(self, same_line: bool) -> None:
        if same_line:
            return
        cursor = self._cursor
        if len(self._line_names) > 1 and not cursor.at_line_start:
            self._note_surplus()
        self._line_start, self._line_names = cursor.position, ()
        self._starts_line = cursor.at_line_start

    def _has_line(self, same_line: bool) -> bool:
        """Return False if the row should continue the current line, but that line has ended."""
        return not (same_line and self._cursor.at_line_start)

    def _wants_more(self, found: int, size: int | None) -> bool:
        return bool(self._cursor.peek(1)) if size is None else found < size

    def _row_count(self, count: Count | None) -> int | None:
        """Return how many rows to read, or None to read to the end of the file."""
        if count is None:
            self._state.is_open_ended = True
            return None
        return self._count(count)

    def _count(self, count: Count) -> int:
        """Return the number that a count stands for. Stop the pass if it cannot be trusted."""
        if isinstance(count, str) and not isinstance(self.fields.get(count), int):
            raise TypeError(
                Text("{count!r} is used as a count, but no such integer was read", count=count)
            )
        size: int = self.fields[count] if isinstance(count, str) else count
        if not 0 < size < LARGE_COUNT:
            # An absurd count must not drag the rest of the file into memory.
            if (self._state.faults and is_placeholder(size)) or broken_rules(
                self.schema, self.fields
            ):
                raise StopParsing
            if size < 0:
                subject = count if isinstance(count, str) else Text("a count")
                message = Text(
                    "{subject} is {size}, but must be at least 0", subject=subject, size=size
                )
                at = self.spans[count].starts[0] if isinstance(count, str) else self._line_start
                self._state.faults.append(Fault(at, "out-of-bounds", message))
                raise StopParsing
        return size

    def _check_length(
        self, found: int, size: int, name: str, count: Count | None, start: int
    ) -> None:
        """Stop the pass with a fault if a list has fewer items than its count asks for."""
        if found < size:
            items = counted_items(name, found)
            what = Text("the file ends after {items}", items=items)
            if self._state.met_terminator:
                what = Text("the closing line comes after {items}", items=items)
            missing = plural(
                "{what}, but {rule}: {count} is missing",
                "{what}, but {rule}: {count} are missing",
                size - found,
                what=what,
                rule=size_rule(count, size),
            )
            self._end_of_file(missing, start)

    def _end_of_file(self, message: str, start: int) -> NoReturn:
        if self._state.met_terminator:
            self._cursor.take(1)
        stop = self._cursor.position
        last = stop - 1 if stop > self.start else None
        self._state.faults.append(
            Fault(last, "too-few-values", message, lacking=range(start, stop))
        )
        raise StopParsing

    def _word_cursor(self, name: str) -> WordCursor:
        if not isinstance(self._cursor, WordCursor):
            schema = self.schema.__name__
            said = Text("{schema}.{name} must be a str to hold a line", schema=schema, name=name)
            raise TypeError(said)
        self._state.reads_lines = True
        return self._cursor


def _table(values: Any, rows: int, columns: int | None, shape: Shape) -> Any:
    """Return flat values as rows of `columns` values, or as one list if that is None."""
    if columns is None:
        return values if shape.is_array else as_list(values)
    if shape.is_array and not isinstance(values, list):
        return values[: rows * columns].reshape(rows, columns)
    flat = as_list(values)
    return [flat[row * columns : (row + 1) * columns] for row in range(rows)]
