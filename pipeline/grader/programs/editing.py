"""Rewrites a source without moving its lines."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note


class Edit(NamedTuple):
    """A replacement for a span of a source, and the advice that the student gets about it."""

    start: int
    end: int
    text: str
    advice: Note | None = None


class Forgiven(NamedTuple):
    """A program whose habits were corrected, and the advice for its student."""

    program: Program
    advice: list[Note]


def edited(program: Program, edits_for: Callable[[str], Iterable[Edit]]) -> Forgiven:
    """Apply the edits that `edits_for` returns for each file's text, and collect the advice."""
    edits = {path: list(edits_for(text)) for path, text in program.files.items()}
    files = {path: applied(text, edits[path]) for path, text in program.files.items()}
    advice: list[Note] = []
    for edit in (edit for own in edits.values() for edit in own):
        if edit.advice and edit.advice not in advice:
            advice.append(edit.advice)
    return Forgiven(replace(program, files=files), advice)


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Return the edited text, with every line still at its number.

    Of two edits that overlap, only the first is applied.
    """
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start >= done:
            pieces += [
                text[done : edit.start],
                edit.text,
                "\n" * text.count("\n", edit.start, edit.end),
            ]
            done = edit.end
    return "".join([*pieces, text[done:]])


def bodies(code: str, head: re.Pattern[str]) -> Iterator[range]:
    """Yield, for each match of `head`, which ends in `{`, the span up to the `}` that closes it."""
    position = 0
    while found := head.search(code, position):
        depth = 1
        for brace in re.compile("[{}]").finditer(code, found.end()):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                yield range(found.end(), brace.start())
                position = brace.end()
                break
        else:
            return


def python_edit(
    text: str, node: ast.expr | ast.stmt | ast.alias, new: str, advice: Note | None
) -> Edit:
    """Return an edit that replaces a node of a Python source with `new`."""
    lines = text.split("\n")

    def offset(line: int, column: int) -> int:
        before = lines[line - 1].encode()[:column].decode()  # ast counts bytes
        return sum(len(each) + 1 for each in lines[: line - 1]) + len(before)

    end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
    return Edit(offset(node.lineno, node.col_offset), end, new, advice)


def parsed_python(text: str) -> ast.Module:
    """Parse a Python source; if that fails, return an empty module, and let the build say why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
