"""Finds the first difference between two outputs, and says what kind it is.

Here `ours` is always of the expected output, and `theirs` of the program's.
"""

from collections.abc import Callable, Iterator
from operator import eq
from typing import NamedTuple

from pipeline.compare.verdicts import FailureKind, Mismatch
from pipeline.compare.views import Spot, TokenBlock, first_difference, spot_at, token_blocks
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.reading.source import Source

_View = Callable[[Source], Iterator[bytes]]  # streams an output in the form that is compared
_IsAlike = Callable[[bytes, bytes], bool]  # takes the expected token, then the output's
_GAPS = {
    "line-ends": Text("line {line}: the line ends differ (CRLF and LF)"),
    "missing-blank-line": Text("line {line}: a blank line is missing"),
    "extra-blank-line": Text("line {line}: there is a blank line too many"),
    "missing-line-break": Text("line {line}: a line break is missing"),
    "extra-line-break": Text("line {line}: the line breaks where it should go on"),
    "missing-final-newline": Text("line {line}: the last line has no line end"),
    "extra-final-newline": Text(
        "line {line}: there is a line end or a blank line too many at the end"
    ),
    "trailing-space": Text("line {line}: the spaces at the end of the line differ"),
    "leading-space": Text("line {line}: the spaces at the start of the line differ"),
    "inner-space": Text("line {line}: the spaces or tabs between two tokens differ"),
}


class _Offsets(NamedTuple):
    """The offset of one token in each output, or None where that output has ended."""

    expected: int | None
    got: int | None


def compare_views(expected: Source, got: Source, view: _View) -> Mismatch | None:
    """Compare two outputs in this view: WA if a token differs, and PE if only whitespace does."""
    difference = first_difference(view(expected), view(got))
    if difference is None:
        return None
    if wrong := wrong_token(expected, got, view, difference.token_start):
        return wrong
    ours, theirs = (spot_at(view(each), difference.offset) for each in (expected, got))
    return Mismatch("PE", layout_fault(ours, theirs), ours.excerpt(), theirs.excerpt())


def wrong_token(
    expected: Source, got: Source, view: _View, start: int, is_alike: _IsAlike = eq
) -> Mismatch | None:
    """Return a WA for the first token from offset `start` that is missing, extra or wrong."""
    offsets = _first_unlike(
        token_blocks(view(expected), start), token_blocks(view(got), start), is_alike
    )
    if offsets is None:
        return None
    return _wrong_answer(spot_at(view(expected), offsets.expected), spot_at(view(got), offsets.got))


def layout_fault(ours: Spot, theirs: Spot) -> Note:
    """Describe how the whitespace differs at two spots that lie between the same tokens."""
    kind = _kind_of_gap(ours, theirs)
    return note(kind, _GAPS[kind].template, line=theirs.line)


def _first_unlike(
    expected: Iterator[TokenBlock], got: Iterator[TokenBlock], is_alike: _IsAlike
) -> _Offsets | None:
    ours, theirs = next(expected, None), next(got, None)
    i = j = 0
    while ours and theirs:
        count = min(len(ours.tokens) - i, len(theirs.tokens) - j)
        left, right = ours.tokens[i : i + count], theirs.tokens[j : j + count]
        if left != right:
            for step, (wanted, found) in enumerate(zip(left, right, strict=True)):
                if wanted != found and not is_alike(wanted, found):
                    return _Offsets(ours.offset_of(i + step), theirs.offset_of(j + step))
        i, j = i + count, j + count
        if i == len(ours.tokens):
            ours, i = next(expected, None), 0
        if j == len(theirs.tokens):
            theirs, j = next(got, None), 0
    if ours or theirs:
        return _Offsets(
            ours.offset_of(i) if ours else None, theirs.offset_of(j) if theirs else None
        )
    return None


def _wrong_answer(ours: Spot, theirs: Spot) -> Mismatch:
    expected, got = _token_at(ours), _token_at(theirs)
    place = {"line": theirs.line, "token": theirs.token}
    if not expected:
        reason = note(
            "extra-output",
            "line {line}, token {token}: expected the end of the output, got '{got}'",
            **place,
            got=got,
        )
    elif got:
        reason = note(
            "wrong-token",
            "line {line}, token {token}: expected '{expected}', got '{got}'",
            **place,
            expected=expected,
            got=got,
        )
    elif theirs.before.strip():
        reason = note(
            "output-ends",
            "line {line}, token {token}: expected '{expected}', but the output ends",
            line=ours.line,
            token=ours.token,
            expected=expected,
        )
    else:
        reason = note(
            "output-empty",
            "the output is empty; expected '{expected}' on line 1",
            expected=expected,
        )
        return Mismatch("WA", reason, ours.excerpt(), theirs.excerpt(), FailureKind.EMPTY_OUTPUT)
    return Mismatch("WA", reason, ours.excerpt(), theirs.excerpt())


def _token_at(spot: Spot) -> str:
    return b"".join(spot.after.split()[:1]).decode(errors="replace")


def _gap_at(spot: Spot) -> bytes:
    """Return the whitespace on both sides of a spot."""
    before, after = spot.before, spot.after
    return before.removeprefix(before.rstrip()) + after.removesuffix(after.lstrip())


def _kind_of_gap(ours: Spot, theirs: Spot) -> str:
    wanted, found = _gap_at(ours), _gap_at(theirs)
    if (b"\r" in wanted) != (b"\r" in found):
        return "line-ends"
    breaks, their_breaks = wanted.count(b"\n"), found.count(b"\n")
    at_start, at_end = not ours.before.strip(), not ours.after.strip() and not theirs.after.strip()
    if their_breaks < breaks:
        if their_breaks or at_start:
            return "missing-blank-line"
        return "missing-final-newline" if at_end else "missing-line-break"
    if their_breaks > breaks:
        if at_end:
            return "extra-final-newline"
        return "extra-blank-line" if breaks or at_start else "extra-line-break"
    if at_end or wanted.rpartition(b"\n")[0] != found.rpartition(b"\n")[0]:
        return "trailing-space"
    return "leading-space" if breaks or at_start else "inner-space"
