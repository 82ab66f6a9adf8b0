"""Finds what `check --strict` refuses in an input, such as CRLF, tabs and trailing spaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.messages.text import Text
from pipeline.reading.cleaning import PASTED
from pipeline.reading.diagnostics import Diagnostic, error, place_in
from pipeline.reading.encoding import Encoding, evident_encoding, is_utf8
from pipeline.reading.source import LONGEST_RUN, Source


class _Irregularity(NamedTuple):
    """One kind of irregular formatting: what finds it, and what is said of it."""

    pattern: bytes
    message: Text
    hint: Text


_ANY_INPUT = {
    "line-ends": _Irregularity(
        rb"\r",
        Text("a line ends in CR or CRLF"),
        Text("save the file with Unix (LF) line ends"),
    ),
    "trailing-space": _Irregularity(
        rb"[ \t]\r?\n", Text("the line ends in a space"), Text("remove it")
    ),
    "ctrl-z": _Irregularity(rb"\x1a", Text("the file holds a Ctrl-Z character"), Text("remove it")),
}
_SPACING = {
    "tab": _Irregularity(
        rb"[\t\v\f]", Text("a tab or form feed separates values"), Text("use one space")
    ),
    "extra-space": _Irregularity(
        rb"(?<=[ \n]) (?=\S)",
        Text("a space too many"),
        Text("use one between values"),
    ),
    "blank-line": _Irregularity(rb"(?<=\n)\r?\n", Text("the line is blank"), Text("remove it")),
}
_NUMBERS = {
    "pasted-character": _Irregularity(
        b"|".join(re.escape(chr(code).encode()) for code in PASTED),
        Text("a special space or dash, as pasted from a page"),
        Text("type it again"),
    ),
    "number-form": _Irregularity(
        rb"(?<=[\s,;])(?:\+\d|-?0\d|-0\s)",
        Text("a number has a leading zero or a needless sign"),
        Text("write 6 for 06 or +6"),
    ),
}


def irregularities(source: Source, has_words: bool, has_lines: bool) -> Iterator[Diagnostic]:
    """Yield an error for the first occurrence of each kind of irregular formatting.

    With `has_lines`, the input holds whole lines of text, so its spacing is data and is not
    checked. With `has_words`, the form of its numbers and its special characters are not checked.
    """
    encoding = evident_encoding(source) or Encoding("utf-8")
    hint = Text("save the file as UTF-8 without a BOM")
    if encoding.is_wide or not is_utf8(source):
        yield error("encoding", Text("the file is not UTF-8"), hint=hint)
        return
    if encoding.bom:
        yield error("bom", Text("the file starts with a byte order mark"), hint=hint)

    forms = _ANY_INPUT | ({} if has_lines else _SPACING) | ({} if has_words else _NUMBERS)
    line, text = 0, b"\n"
    for block in _whole_lines(source, len(encoding.bom)):
        text = b"\n" + block
        for code, form in list(forms.items()):
            if found := re.search(form.pattern, text):
                yield error(code, form.message, place_in(text, found.start(), line), hint=form.hint)
                del forms[code]
        line += block.count(b"\n")
    if not text.endswith((b"\n", b"\r", b"\x1a")):
        yield error("no-final-newline", Text("the last line has no line end"), line=line + 1)


def _whole_lines(source: Source, start: int) -> Iterator[bytes]:
    """Yield blocks of whole lines.

    A huge line is cut before a token, or anywhere if it has no space.
    """
    pending = bytearray()
    for block in source.blocks(start):
        pending += block
        cut = pending.rfind(b"\n", -len(block)) + 1
        if not cut and len(pending) > LONGEST_RUN:
            cut = pending.rstrip().rfind(b" ") + 1 or len(pending)
        if cut:
            yield bytes(pending[:cut])
            del pending[:cut]
    if pending:
        yield bytes(pending)
