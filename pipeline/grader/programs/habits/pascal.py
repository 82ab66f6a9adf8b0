"""Corrects habits in Pascal: `crt`, which writes terminal codes, and an IDE's resource files."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.messages.notes import note

_UNITS = {"crt", "wincrt"}
_COLORS = (
    "Black Blue Green Cyan Red Magenta Brown LightGray DarkGray LightBlue LightGreen LightCyan"
    " LightRed LightMagenta Yellow White Blink"
)
_BODIES = {
    "function ReadKey: char": "var c: char; begin c := #13; if not eof then read(c);"
    " if c = #10 then c := #13; ReadKey := c end",
    "function KeyPressed: boolean": "begin KeyPressed := true end",
    "function WhereX: byte": "begin WhereX := 1 end",
    "function WhereY: byte": "begin WhereY := 1 end",
}
_IDLE_PROCEDURES = (
    *("ClrScr", "ClrEol", "DelLine", "InsLine", "CursorOn", "CursorOff", "NoSound"),
    *("HighVideo", "LowVideo", "NormVideo", "Delay(n: longint)", "Sound(n: longint)"),
    *("TextColor(n: longint)", "TextBackground(n: longint)", "GotoXY(x, y: longint)"),
    "Window(x1, y1, x2, y2: longint)",
)


def crt(program: Program) -> Correction:
    """Give a program that uses `crt` a unit of that name which has no window."""
    outlines = program.outlines().values()
    used = {each.module for outline in outlines for each in outline.imports}
    units = _UNITS & used - {each.package for each in outlines}
    if not units:
        return Correction(program, [])
    folder = posixpath.dirname(program.main)
    files = {posixpath.join(folder, f"{name}.pas"): _unit(name) for name in sorted(units)}
    waits = edited(program, _idle_key_reads).program
    advice = note(
        "habit-crt",
        "leave out `crt`, `clrscr` and `readkey`: a program that is graded has no window",
    )
    return Correction(replace(waits, files=waits.files | files), [advice])


def resources(program: Program) -> Correction:
    """Leave out the `{$R *.res}` that Lazarus adds for a program's icon."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        return (Edit.of(each, "") for each in outline.comments if each.text[:4].upper() == "{$R ")

    return edited(program, edits_for)


def _idle_key_reads(outline: Outline) -> Iterator[Edit]:
    """Yield edits that leave out each `readkey` whose value is not used."""
    for each in outline.calls_of("readkey"):
        if each.call.parent.type == "statement":
            yield Edit.of(each.call, "")


def _unit(name: str) -> str:
    bodies = _BODIES | {f"procedure {each}": "begin end" for each in _IDLE_PROCEDURES}
    colors = "".join(f"{color} = {number}; " for number, color in enumerate(_COLORS.split()))
    headers = "".join(f"{header};\n" for header in bodies)
    routines = "".join(f"{header}; {body};\n" for header, body in bodies.items())
    return f"unit {name};\ninterface\nconst {colors}\n{headers}implementation\n{routines}end.\n"
