"""The advice that a student gets about the habits that several languages share."""

import re

from pipeline.messages.notes import Note, note

_CONSOLE_COMMAND = re.compile(r"(?i)[\"']\s*(cmd|pause|cls|clear|color|title|chcp|mode|read)\b")


def command_in(string: str) -> str | None:
    """Return the console command, such as `pause`, that a string literal starts with."""
    found = _CONSOLE_COMMAND.match(string)
    return found[1].lower() if found else None


def void_main() -> Note:
    return note(
        "habit-void-main",
        "write `int main`, and end it with `return 0;`: `void main` is not standard",
    )


def windows_header(name: str) -> Note:
    return note(
        "habit-windows-header",
        "{name} exists only on Windows, and the program does not need it",
        name=name,
    )


def windows_function(name: str) -> Note:
    return note(
        "habit-windows-function",
        "`{name}` exists only on Windows; use the standard library",
        name=name,
    )


def console_command(name: str) -> Note:
    return note(
        "habit-console-command",
        "leave out the console command `{name}`: a program that is graded has no window",
        name=name,
    )


def gets(name: str) -> Note:
    return note(
        "habit-gets",
        "use `fgets`: `{name}` can write past the end of the array, and is no longer in the"
        " language",
        name=name,
    )


def last_input() -> Note:
    return note(
        "habit-last-input",
        "leave out the last read that waits for Enter: the input has ended by then",
    )
