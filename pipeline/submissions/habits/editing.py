"""What a habit is, and how a source is rewritten for it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pipeline.messages.notes import Note
from pipeline.sandbox.program import Program


class Edit(NamedTuple):
    """Text to put in place of a span of a source, and what the student is told."""

    start: int
    end: int
    text: str
    advice: Note


class Forgiven(NamedTuple):
    program: Program
    advice: list[Note]


def edited(program: Program, edits_for: Callable[[str], Iterable[Edit]]) -> Forgiven:
    """`edits_for` is given the text of each file."""
    files, advice = {}, []
    for path, text in program.files.items():
        pieces, done = [], 0
        for edit in sorted(edits_for(text), key=lambda edit: edit.start):
            if edit.start >= done:
                lines = "\n" * text.count("\n", edit.start, edit.end)
                pieces += [text[done : edit.start], edit.text, lines]
                done = edit.end
                advice += [] if edit.advice in advice else [edit.advice]
        files[path] = "".join([*pieces, text[done:]])
    return Forgiven(replace(program, files=files), advice)


def bodies(code: str, head: re.Pattern[str]) -> Iterator[range]:
    """For each match of `head`, which ends in `{`: the span up to the `}` that closes it."""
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
