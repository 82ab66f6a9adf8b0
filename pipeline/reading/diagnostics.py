"""Errors and warnings about an input, and how they are shown to a person."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from pipeline.messages.display import printable
from pipeline.messages.notes import Worded
from pipeline.messages.text import Text, joined

MOST_FAULTS = 20
_EXCERPT_RADIUS = 36
_SEVERITIES = {"error": Text("error"), "warning": Text("warning")}


class Diagnostic(BaseModel):
    """One fault or warning. `code` is stable; the wording may improve."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    severity: Literal["error", "warning"]
    code: str
    message: Worded
    line: int | None = None
    column: int | None = None
    case: int | None = None
    hint: Worded | None = None
    excerpt: str | None = None
    caret: int | None = None

    def render(self, file: str = "input") -> str:
        return joined("", joined("\n", *self._lines(file)), "\n")

    def _lines(self, file: str) -> Iterator[str]:
        where = ":".join(str(part) for part in (printable(file), self.line, self.column) if part)
        kind = joined("", _SEVERITIES[self.severity], f"[{self.code}]")
        case = Text("case {case}", case=self.case) if self.case else None
        yield joined(": ", where, kind, case, self.message)
        if self.excerpt is not None and self.caret is not None:
            yield f"  {self.line} | {self.excerpt}"
            yield f"  {' ' * len(str(self.line))} | {' ' * self.caret}^"
        if self.hint:
            yield joined("", "  ", Text("hint: {hint}", hint=self.hint))


class Place(NamedTuple):
    """A line and column of an input, with the token there and an excerpt to show around it."""

    line: int
    column: int
    excerpt: str
    caret: int
    token: str


class Rejected(Exception):
    """The input is at fault; `diagnostics` says where and why."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return self.report("input")

    def report(self, file: str) -> str:
        """Return the diagnostics as text for a person, calling the input `file`."""
        return joined("\n", *(line for each in self.diagnostics for line in each._lines(file)))


def place_in(text: bytes, offset: int, line: int = 1, column: int = 1, length: int = 0) -> Place:
    """Return the place of `text[offset]`, given the line and column at which `text` starts."""
    line_start = text.rfind(b"\n", 0, offset) + 1
    before = text[line_start:offset].decode(errors="replace")
    after = text[offset : offset + 8 * _EXCERPT_RADIUS].partition(b"\n")[0].decode(errors="replace")
    column = len(before) + (1 if line_start else column)
    head = before[-_EXCERPT_RADIUS:]
    head = _shown(("…" if column - 1 > len(head) else "") + head)
    tail = _shown(after[:_EXCERPT_RADIUS] + ("…" if len(after) > _EXCERPT_RADIUS else ""))
    return Place(
        line=line + text.count(b"\n", 0, offset),
        column=column,
        excerpt=(head + tail).rstrip(),
        caret=len(head),
        token=text[offset : offset + min(length, 200)].decode(errors="replace"),
    )


def error(code: str, message: str, place: Place | None = None, **details: Any) -> Diagnostic:
    if place:
        details.update(line=place.line, column=place.column)
        details.update(excerpt=place.excerpt, caret=place.caret)
    return Diagnostic(severity="error", code=code, message=printable(message), **details)


def warning(code: str, message: str, place: Place | None = None, **details: Any) -> Diagnostic:
    return error(code, message, place, **details).model_copy(update={"severity": "warning"})


def render(diagnostics: Iterable[Diagnostic], file: str) -> str:
    return joined("", *(diagnostic.render(file) for diagnostic in diagnostics))


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))
