"""Removes the `crt` unit from Pascal programs: it writes terminal codes to the output."""

import re
from collections.abc import Iterator

from pipeline.grader.programs.editing import Edit, Forgiven, edited
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import note

_CRT = re.compile(r"(?i)\buses\s+crt\s*;|\bcrt\s*,|,\s*crt\b")
_CONSOLE_STATEMENT = re.compile(
    r"(?i)(?:;|\bbegin\b)\s*+((clrscr|readkey|textcolor|textbackground|gotoxy|delay)\b"
    r"\s*+(?:\([^()]*\))?)(?=\s*(?:;|end\b))"
)


def forgive(program: Program) -> Forgiven:
    def edits_for(text: str) -> Iterator[Edit]:
        code = program.language.code_of(text)
        advice = note(
            "habit-crt",
            "leave out `crt`, `clrscr` and `readkey`: a program that is graded has no window",
        )
        yield from (Edit(*found.span(), "", advice) for found in _CRT.finditer(code))
        yield from (Edit(*found.span(1), "", advice) for found in _CONSOLE_STATEMENT.finditer(code))

    return edited(program, edits_for)
