"""Corrects beginners' habits in Java: a last wait for Enter, `cls`, and several Scanners."""

import re
from collections.abc import Iterator

from pipeline.grader.programs.editing import Edit, Forgiven, bodies, edited
from pipeline.grader.programs.habits import tips
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import note

_MAIN = re.compile(r"\bvoid\s+main\s*\([^(){};]*\)[\w\s,.]*\{")
# A last read that waits for Enter would throw, since the input has ended.
_LAST_READ = re.compile(
    r"(?<=[;{}])\s*+(\w+\s*\.\s*next(?:Line)?\s*\(\s*\))\s*;"
    r"(?:\s*\w+\s*\.\s*close\s*\(\s*\)\s*;)?\s*\Z"
)
_CLEAR_SCREEN = re.compile(r'\b(?:ProcessBuilder|exec)\s*\(\s*("(?:cmd|cls|pause)\b[^"\n]*")')
_NEW_SCANNER = re.compile(r"\bScanner\s*\(\s*(System\s*\.\s*in)\s*\)")
# A console gives one line at a time, so there a new Scanner finds what the last one left.
_LINE_BY_LINE = (
    "new java.io.InputStream() {"
    " public int read() throws java.io.IOException { return System.in.read(); }"
    " public int read(byte[] b$, int at$, int most$) throws java.io.IOException {"
    " int n$ = 0, c$ = 0;"
    " while (n$ < most$ && c$ != 10 && (c$ = read()) >= 0) b$[at$ + n$++] = (byte) c$;"
    " return n$ == 0 && c$ < 0 ? -1 : n$; } }"
)


def forgive(program: Program) -> Forgiven:
    def edits_for(text: str) -> Iterator[Edit]:
        code = program.language.code_of(text)
        for body in bodies(code, _MAIN):
            if found := _LAST_READ.search(code, body.start, body.stop):
                yield Edit(*found.span(1), "", tips.last_input())
        for found in _CLEAR_SCREEN.finditer(program.language.code_of(text, keeps_strings=True)):
            yield Edit(*found.span(1), '"true"', tips.console_command("cls"))

    return edited(program, edits_for)


def remedy(program: Program, complaints: str) -> Forgiven | None:
    """Feed each Scanner one line at a time if a run ran out of input; otherwise return None."""

    def edits_for(text: str) -> Iterator[Edit]:
        for found in _NEW_SCANNER.finditer(program.language.code_of(text)):
            advice = note(
                "habit-several-scanners",
                "make one Scanner and keep it: each reads ahead, and the next finds nothing",
            )
            yield Edit(*found.span(1), _LINE_BY_LINE, advice)

    return edited(program, edits_for) if "NoSuchElementException" in complaints else None
