"""Reads `vpl_evaluate.cases` as VPL 4.4 does, quirks and all. Its text stays as bytes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.compare.vpl.terminal import without_returns

_ENDS_INPUT = ("output", "gradereduction", "case")
_ENDS_OUTPUT = ("input", *_ENDS_INPUT)
_LEADING_NUMBER = re.compile(rb"[+-]?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+)")
_SETTINGS = (
    *("case", "gradereduction", "failmessage", "programtorun", "programarguments"),
    *("expectedexitcode", "variation"),
)


class IgnoredLine(NamedTuple):
    """A line that looks like a setting but has no effect as one."""

    number: int
    key: str
    text: bytes


@dataclass
class VplCase:
    """One `case=` of the file. An output is right if it fits any of the `outputs`."""

    input: bytes = b""
    outputs: list[bytes] = field(default_factory=list)
    settings: dict[str, bytes] = field(default_factory=dict)  # by key


class CasesFile:
    """The parsed file: its cases, and the lines that VPL would not take as settings."""

    def __init__(self, text: bytes) -> None:
        text = without_returns(text)
        self.cases = [VplCase()]
        self.unknown: list[IgnoredLine] = []
        self.swallowed: list[IgnoredLine] = []  # settings that became part of an input or an output
        self._lines = text.removesuffix(b"\n").split(b"\n")
        self._at = 0
        self._ends = {"inputend": b"", "outputend": b""}
        self._has_begun = False
        while self._at < len(self._lines):
            self._read_statement()
        if not self._has_begun:
            self.cases = []

    def _read_statement(self) -> None:
        line = self._lines[self._at]
        self._at += 1
        key, value = _key_of(line), line.partition(b"=")[2]
        if key == "case" and self._has_begun:
            self.cases.append(VplCase())
        if key in _ENDS_OUTPUT:
            self._has_begun = True
        case = self.cases[-1]
        if key == "input":
            case.input += self._value(value, self._ends["inputend"], _ENDS_INPUT, b"\n")
        elif key == "output":
            case.outputs.append(self._value(value, self._ends["outputend"], _ENDS_OUTPUT, b""))
        elif key in self._ends:
            self._ends[key] = value.strip()
        elif key in _SETTINGS:
            case.settings[key] = value.strip()
        elif key is not None:
            self.unknown.append(IgnoredLine(self._at, key, line))

    def _value(self, first: bytes, end: bytes, enders: tuple[str, ...], last_end: bytes) -> bytes:
        """Read a value of one or more lines.

        It runs up to the marker `end` if one is set, or else up to a line whose key is in `enders`.
        """
        lines = [first]
        while not (end and end in lines[-1]):
            line = self._lines[self._at] if self._at < len(self._lines) else None
            if line is None or (not end and _key_of(line) in enders):
                return b"\n".join(lines) + last_end
            self._at += 1
            if not end and (key := _key_of(line)) in _SETTINGS:
                self.swallowed.append(IgnoredLine(self._at, key, line))
            lines.append(line)
        return b"\n".join([*lines[:-1], lines[-1].partition(end)[0]])


def number_in(text: bytes) -> float:
    """Return the number at the start of the text, or 0 if there is none, as C's atof does."""
    found = _LEADING_NUMBER.match(text)
    return float(found[0]) if found else 0


def _key_of(line: bytes) -> str | None:
    """Return the letters before the first `=`, in lower case, or None if there is no `=`."""
    name, equals, _ = line.partition(b"=")
    return re.sub(rb"[^A-Za-z]", b"", name).lower().decode() if equals else None
