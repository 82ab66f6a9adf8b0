"""The state of one pass over an input, and the line structure that it sees on the way."""

from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from pipeline.kit.conversion import Unreadable, convert, hole
from pipeline.messages.display import shortened
from pipeline.messages.text import Text, joined, plural
from pipeline.reading.cursor import Cursor
from pipeline.reading.diagnostics import Diagnostic, Place, error, warning
from pipeline.reading.numbers import as_list
from pipeline.reading.tokens import Tokens

_MOST_SURPLUS = 1000  # values on a line


class Stop(Exception):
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
class Walk:
    """What one pass over an input, by tokens or by lines, has seen so far.

    The pass is "in step" while each row that it reads is exactly one line of the input.
    """

    cursor: Cursor
    many_cases: bool
    terminator: list[bytes]
    has_words: bool
    faults: list[Fault] = field(default_factory=list)  # those of the current case
    case_in_step: bool = True
    lost_step: bool = False
    regained_step: bool = False
    fitting_lines: int = 0
    misfit_lines: int = 0
    doubts_counts: bool = False  # an odd first line may belong to the case above it
    met_terminator: bool = False
    open_ended: bool = False  # any number of further lines would be valid too
    reads_lines: bool = False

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
                value = hole(position, kind)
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

        Raise `Stop` if there are far more than `expected`: the file is then not laid out in lines.
        """
        most = expected + _MOST_SURPLUS
        if (left := self.cursor.left_on_line(most)) == most:
            raise Stop
        return left

    def note_step(self, in_step: bool, lines: int = 1) -> None:
        """Record whether the rows just read were each exactly one line."""
        if in_step:
            self.fitting_lines += lines
            self.regained_step = self.lost_step
        else:
            self.case_in_step = False
            self.lost_step = True

    def note_layout(self, position: int, subject: str) -> None:
        """Warn, once per input, that `subject` is not on a line of its own."""
        if "layout" not in self.cursor.warnings:
            message = Text("{subject} does not sit on a line of its own", subject=subject)
            hint = Text("the tokens are valid, but check that none is missing or extra")
            place = self.cursor.place(position)
            self.cursor.warnings["layout"] = warning("layout", message, place, hint=hint)

    def misfit(self, fault: Fault) -> None:
        """Record the fault of a line that has the wrong number of values."""
        self.misfit_lines += 1
        self.case_in_step = False
        self.faults.append(fault)

    def at_terminator(self) -> bool:
        ahead = self.cursor.peek(len(self.terminator))
        return len(ahead) == len(self.terminator) > 0 and all(map(_same, ahead, self.terminator))

    def diagnostic(self, fault: Fault, case: int | None) -> Diagnostic:
        place: Place | None = None
        if fault.position is not None:  # a value that is missing is blamed on the one before it
            place = self.cursor.place(min(fault.position, self.cursor.position - 1))
        return error(fault.code, fault.message, place, hint=fault.hint, case=case)


def _same(token: int | bytes, expected: bytes) -> bool:
    if token == expected:
        return True
    number = convert(expected, int)
    return isinstance(number, int) and number == convert(token, int)
