"""Rewrites a source without moving its lines."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import Note


class Edit(NamedTuple):
    """A replacement for a span of a source, and the advice that the student gets about it."""

    start: int
    end: int
    text: str
    advice: Note | None = None

    @classmethod
    def of(cls, node: Node, text: str, advice: Note | None = None) -> "Edit":
        return cls(node.start, node.end, text, advice)


class Correction(NamedTuple):
    """A program that was changed so that it works here, and the advice for its student."""

    program: Program
    advice: list[Note]


def edited(program: Program, edits_for: Callable[[Outline], Iterable[Edit]]) -> Correction:
    """Apply the edits that `edits_for` returns for each file, and collect the advice."""
    edits = {path: list(edits_for(outline)) for path, outline in program.outlines().items()}
    files = {path: applied(text, edits[path]) for path, text in program.files.items()}
    advice = distinct(edit.advice for own in edits.values() for edit in own)
    return Correction(replace(program, files=files), advice)


def distinct(advice: Iterable[Note | None]) -> list[Note]:
    """Return the notes in their order, each once."""
    return list({str(each): each for each in advice if each}.values())


def with_header(program: Program, name: str, text: str, is_first: bool = False) -> Program:
    """Return a C or C++ program in which every source starts by including this text."""
    added = ("-include", f"{{folder}}/{name}")
    flags = (*added, *program.flags) if is_first else (*program.flags, *added)
    return replace(program, files={**program.files, name: text}, flags=flags)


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
