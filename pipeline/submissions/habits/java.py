"""Habits in Java."""

import re
from collections.abc import Iterator

from pipeline.messages.notes import note
from pipeline.sandbox.program import Program
from pipeline.submissions.habits.editing import Edit, Forgiven, bodies, edited

_MAIN = re.compile(r"\bvoid\s+main\s*\([^(){};]*\)[\w\s,.]*\{")
# On an input that has ended, a Scanner throws.
_LAST_READ = re.compile(
    r"(?<=[;{}])\s*+(\w+\s*\.\s*next(?:Line)?\s*\(\s*\))\s*;"
    r"(?:\s*\w+\s*\.\s*close\s*\(\s*\)\s*;)?\s*\Z"
)


def forgive(program: Program) -> Forgiven:
    def edits_for(text: str) -> Iterator[Edit]:
        code = program.language.code_of(text)
        for body in bodies(code, _MAIN):
            if found := _LAST_READ.search(code, body.start, body.stop):
                yield Edit(*found.span(1), "", note("habit-last-input"))

    return edited(program, edits_for)
