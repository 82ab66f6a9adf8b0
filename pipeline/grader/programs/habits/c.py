"""Corrects beginners' habits in C and C++, such as `void main`, <conio.h> and `fflush(stdin)`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.programs.editing import Edit, Forgiven, bodies, edited
from pipeline.grader.programs.habits import c_library, tips
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note, note

_HEADER, _RETURNS_HEADER = ".habits.h", ".returns.h"
_VOID_MAIN = re.compile(r"\bvoid(?=\s+main\s*\()")
_WINDOWS_MAIN = re.compile(r"\b_tmain(?=\s*\()")
_SYSTEM_HEADER = re.compile(r"(?m)^[ \t]*#[ \t]*include[ \t]*<(\w+(?:\.[hH])?)>")
_MAIN = re.compile(r"\b(?:_t)?main\s*\([^(){};]*\)\s*\{")
_BARE_RETURN = re.compile(r"\breturn\s*;")
_WINDOWS_HEADER = re.compile(
    r'(?im)^[ \t]*#[ \t]*include[ \t]*[<"]'
    r'((?:conio2?|windows|dos|io|process|tchar|stdafx|pch)\.h|conio\.c)[>"]'
)
_WAIT_FOR_KEY = re.compile(r"(?<=[;{}])\s*+\b(_?getche?\s*\(\s*\))\s*;")
_RETURNED_KEY = re.compile(r"\breturn\s+((_?getche?)\s*\(\s*\))\s*;")
_CONSOLE_COMMAND = re.compile(
    r'(?:\bstd::|\b)system\s*\(\s*"\s*(?i:(pause|cls|clear|color|title|chcp|mode|read))\b[^"\n]*"\s*\)'
)
_EMPTY_INPUT = re.compile(
    r"(?:\bstd::|\b)(?:(?:fflush|__fpurge|rewind)\s*\(\s*stdin|setbuf\s*\(\s*stdin\s*,\s*NULL)\s*\)"
)
_WIDE_FORMAT = re.compile(r"%[-+ 0-9]*(I64)[diux]")
_ACCENTED_CHARACTER = re.compile(r"'[\xa1-\xff]'")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_BEFORE_OTHER_LITERAL = re.compile(r"(?:\b[LuU]|\binclude\s*)\Z")
_WINDOWS_ENCODING = "cp1252"
_FORGOTTEN_RETURN = re.compile(
    r"(?m)^(.+?):(\d+):\d+: warning: (?:control reaches end|no return s)"
)
_UNDECLARED = re.compile(r"error: .(\w+). (?:was not declared|is not a member of .std)")
# From gcc 13, an unoptimised C++ function that runs off its end is made to crash.
_FALL_OFF_QUIETLY = '#if __GNUC__ >= 13\n#pragma GCC optimize("no-unreachable-traps")\n#endif\n'


def forgive(program: Program) -> Forgiven:
    language = program.language
    whole = "\n".join(language.code_of(text) for text in program.files.values())
    own_headers = {posixpath.basename(path).lower() for path in program.files}

    def edits_for(text: str) -> Iterator[Edit]:
        code, with_strings = language.code_of(text), language.code_of(text, keeps_strings=True)
        yield from _main_edits(code)
        yield from _library_edits(code, with_strings, own_headers)
        for found in _WAIT_FOR_KEY.finditer(code):
            name = found[1].partition("(")[0].strip()
            if not _is_defined(name, whole):
                yield Edit(*found.span(1), "(void)0", tips.windows_function(name))

    program, advice = edited(program, edits_for)
    header = _stand_ins(program, advice)
    if header.definitions:
        program = _with_header(program, _HEADER, c_library.PRELUDE + header.definitions)
    advice += [each for each in header.advice if each not in advice]
    if character := _accented_character(program):
        said = note(
            "habit-accented-character",
            "{character} does not fit in one `char` in UTF-8; keep accented letters in strings",
            character=character,
        )
        program = edited(program, lambda text: _narrowed_literals(text, language, said)).program
        program = replace(program, encoding=_WINDOWS_ENCODING)
        advice.append(said)
    return Forgiven(program, advice)


def remedy(program: Program, complaints: str) -> Forgiven | None:
    """Work around a missing `#include` or `return` that the compiler reports, or return None."""
    if found := _UNDECLARED.search(complaints):
        # Other compilers' <iostream> brings in <cmath> and more.
        flags = (*program.flags, "-include", "bits/stdc++.h")
        advice = note(
            "habit-missing-include",
            "include the header that declares `{name}`: only some compilers bring it in by"
            " themselves",
            name=found[1],
        )
        return Forgiven(replace(program, flags=flags), [advice])
    if found := _FORGOTTEN_RETURN.search(complaints):
        # Unoptimised, as beginners' tools build it, a function returns what it last computed.
        program = _with_header(program, _RETURNS_HEADER, _FALL_OFF_QUIETLY)
        advice = note(
            "habit-forgotten-return",
            "{file}, line {line}: a function can end without a `return`; add one, or make the"
            " function `void`",
            file=found[1],
            line=int(found[2]),
        )
        return Forgiven(replace(program, flags=(*program.flags, "-O0")), [advice])
    return None


def _main_edits(code: str) -> Iterator[Edit]:
    for found in _VOID_MAIN.finditer(code):
        yield Edit(*found.span(), "int ", tips.void_main())
    for body in bodies(code, _MAIN):
        for found in _BARE_RETURN.finditer(code, body.start, body.stop):
            yield Edit(*found.span(), "return 0;", tips.void_main())
        for found in _RETURNED_KEY.finditer(code, body.start, body.stop):
            yield Edit(*found.span(1), "0", tips.windows_function(found[2]))
    for found in _WINDOWS_MAIN.finditer(code):
        yield Edit(*found.span(), "main", tips.windows_function(found[0]))


def _library_edits(code: str, with_strings: str, own_headers: set[str]) -> Iterator[Edit]:
    for found in _WINDOWS_HEADER.finditer(with_strings):
        if found[1].lower() not in own_headers:
            yield Edit(*found.span(), "", tips.windows_header(found[1].lower()))
    for found in _SYSTEM_HEADER.finditer(with_strings):
        if (name := found[1].lower()) != found[1] and name not in own_headers:
            advice = note(
                "habit-header-case",
                "write <{name}> in lower case: only Windows finds it otherwise",
                name=name,
            )
            yield Edit(*found.span(1), name, advice)
    for found in _CONSOLE_COMMAND.finditer(with_strings):
        if code[found.start()] != " ":  # otherwise it is inside a string
            yield Edit(*found.span(), "0", tips.console_command(found[1].lower()))
    for found in _EMPTY_INPUT.finditer(code):
        advice = note(
            "habit-emptied-input",
            "emptying the input, as with `fflush(stdin)`, works only on Windows; read the rest of"
            " the line instead",
        )
        yield Edit(*found.span(), "habit_drop_line()", advice)
    for found in _WIDE_FORMAT.finditer(with_strings):
        if code[found.start()] == " ":
            advice = note("habit-wide-format", "write `%lld`: `%I64d` works only on Windows")
            yield Edit(*found.span(1), "ll", advice)


class _Header(NamedTuple):
    definitions: str
    advice: list[Note]


def _stand_ins(program: Program, advice_so_far: list[Note]) -> _Header:
    """Return definitions, and advice, for the Windows names that a program uses and lacks."""
    code = "\n".join(map(program.language.code_of, program.files.values()))
    called = set(re.findall(r"(?<![.>\w])(\w+)\s*\(", code))
    definitions, advice = [], []
    for stand_in in c_library.FUNCTIONS:
        for name in stand_in.names.split():
            if name in called and not _is_defined(name, code):
                definitions.append(stand_in.definition.replace("NAME", name))
                advice.append(stand_in.advice(name))
    if "habit_drop_line" in called:
        definitions.append(c_library.DROP_REST_OF_LINE)
    has_windows_h = tips.windows_header("windows.h") in advice_so_far
    words = c_library.BUILT_IN_WORDS | (c_library.WINDOWS_H_WORDS if has_windows_h else {})
    for word in sorted(words.keys() & re.findall(r"\w+", code)):
        if not re.search(rf"\b(?:typedef|enum|define)\b[^;\n]*\b{word}\b", code):
            definitions.append(f"#define {word} {words[word]}")
            advice.append(tips.windows_function(word))
    return _Header("".join(f"{each}\n" for each in definitions), advice)


def _is_defined(name: str, code: str) -> bool:
    definition = rf"\b{name}\s*\([^(){{}};]*\)\s*\{{|#\s*define\s+{name}\b"
    return bool(re.search(definition, code))


def _accented_character(program: Program) -> str | None:
    """Return the first accented character literal, such as 'ç', or None.

    On Windows it is one byte. In UTF-8 it is two, and so equals no `char`.
    """
    texts = (text for text in program.files.values() if not text.isascii())
    literals = (found[0] for text in texts for found in _literals(text, program.language))
    return next(filter(_ACCENTED_CHARACTER.fullmatch, literals), None)


def _narrowed_literals(text: str, language: Language, advice: Note) -> Iterator[Edit]:
    """Yield edits that write each accented letter in a literal as its single Windows byte."""
    for literal in _literals(text, language):
        for found in _NOT_ASCII.finditer(text, *literal.span()):
            (byte,) = found[0].encode(_WINDOWS_ENCODING, "replace")
            yield Edit(*found.span(), f"\\{byte:03o}", advice)


def _literals(text: str, language: Language) -> Iterator[re.Match[str]]:
    """Yield the string and character literals, except wide ones such as L'ç' and included names."""
    for found in re.finditer(f"(?P<comment>{language.comments})|{language.strings}", text):
        before = text[max(0, found.start() - 20) : found.start()]
        if not found["comment"] and not _BEFORE_OTHER_LITERAL.search(before):
            yield found


def _with_header(program: Program, name: str, text: str) -> Program:
    flags = (*program.flags, "-include", f"{{folder}}/{name}")
    return replace(program, files={**program.files, name: text}, flags=flags)
