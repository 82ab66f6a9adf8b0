"""The state of one pass over an input: its faults, and how its rows fit its lines."""

from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from pipeline.kit.conversion import Unreadable, convert, placeholder
from pipeline.messages.display import shortened
from pipeline.messages.text import Text, joined, plural
from pipeline.reading.cursor import Cursor
from pipeline.reading.diagnostics import Diagnostic, Place, error, warning
from pipeline.reading.tokens import Tokens, as_list

_MOST_SURPLUS = 1000  # values on a line


class StopParsing(Exception):
    """Ends a pass over an input, because nothing that follows can be read with confidence."""


@dataclass
class Fault:
    """An error at a token's position, before it is given a line and a column."""

    position: int | None  # the token's index; None for the end of the file
    code: str
    message: str
    hint: str | None = None
    lacking: range = range(0)  # the tokens of a row that is too short


@dataclass
class ParseState:
    """What one pass over an input, by tokens or by lines, has seen so far.

    The pass is aligned while each row that it reads is exactly one line of the input.
    """

    cursor: Cursor
    has_many_cases: bool
    terminator: list[bytes]
    has_words: bool  # the schema has a field of text
    faults: list[Fault] = field(default_factory=list)  # those of the current case
    is_case_aligned: bool = True
    lost_alignment: bool = False
    regained_alignment: bool = False  # some row was aligned after one that was not
    aligned_lines: int = 0
    miscounted_lines: int = 0
    doubts_counts: bool = False  # a miscounted first line may belong to the case above it
    met_terminator: bool = False  # the closing line came in the middle of a case
    is_open_ended: bool = False  # any number of further lines would be valid too
    reads_lines: bool = False  # some field was read as a whole line of text

    def converted(self, tokens: Tokens, kinds: tuple[type, ...]) -> Any:
        """Convert the tokens just taken. An unreadable one becomes a fault and a placeholder."""
        if tokens.are_integers:
            return tokens.values
        values = []
        position = self.cursor.position - len(tokens.ends)
        for token, kind in zip(as_list(tokens.values), cycle(kinds)):
            value = convert(token, kind)
            if isinstance(value, Unreadable):
                assert isinstance(token, bytes)
                shown = shortened(token[:200].decode(errors="replace"))
                message = joined(" ", f"'{shown}'", value.complaint)
                self.faults.append(Fault(position, value.code, message, value.hint))
                value = placeholder(position, kind)
            values.append(value)
            position += 1
        return values

    def counted(self, tokens: int) -> Text:
        """Return a count of tokens in words, such as "3 numbers"."""
        if self.has_words:
            return plural("{count} value", "{count} values", tokens)
        return plural("{count} number", "{count} numbers", tokens)

    def line_length(self, expected: int) -> int:
        """Count the tokens left on the line, for the pass by lines.

        Stop the pass if there are far more than `expected`: the file is not laid out in lines.
        """
        most = expected + _MOST_SURPLUS
        if (left := self.cursor.left_on_line(most)) == most:
            raise StopParsing
        return left

    def note_alignment(self, is_aligned: bool, lines: int = 1) -> None:
        """Record whether the rows just read were each exactly one line."""
        if is_aligned:
            self.aligned_lines += lines
            self.regained_alignment = self.lost_alignment
        else:
            self.is_case_aligned = False
            self.lost_alignment = True

    def note_layout(self, position: int, subject: str) -> None:
        """Warn, once per input, that `subject` is not on a line of its own."""
        if "layout" not in self.cursor.warnings:
            message = Text("{subject} does not sit on a line of its own", subject=subject)
            hint = Text("the tokens are valid, but check that none is missing or extra")
            place = self.cursor.place(position)
            self.cursor.warnings["layout"] = warning("layout", message, place, hint=hint)

    def add_miscounted_line(self, fault: Fault) -> None:
        """Record the fault of a line that has the wrong number of values."""
        self.miscounted_lines += 1
        self.is_case_aligned = False
        self.faults.append(fault)

    def at_terminator(self) -> bool:
        ahead = self.cursor.peek(len(self.terminator))
        return len(ahead) == len(self.terminator) > 0 and all(
            map(_is_same_token, ahead, self.terminator)
        )

    def diagnostic(self, fault: Fault, case: int | None) -> Diagnostic:
        """Return the fault as an error, with its line and column."""
        place: Place | None = None
        if fault.position is not None:  # a value that is missing is blamed on the one before it
            place = self.cursor.place(min(fault.position, self.cursor.position - 1))
        return error(fault.code, fault.message, place, hint=fault.hint, case=case)


def _is_same_token(token: int | bytes, expected: bytes) -> bool:
    if token == expected:
        return True
    number = convert(expected, int)
    return isinstance(number, int) and number == convert(token, int)
