"""Supplies the C names that only Windows has, and hides those that only glibc has."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pipeline.grader.programs.editing import Correction, with_header
from pipeline.grader.programs.habits import tips
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Kind
from pipeline.messages.notes import Note, note

WINDOWS_HEADERS = (
    *("conio.h", "conio2.h", "conio.c", "windows.h", "dos.h", "io.h", "process.h", "tchar.h"),
    *("stdafx.h", "pch.h"),
)
# What glibc declares beyond the standard, by the header that brings it in.
_GLIBC_NAMES = {
    "stdio.h": "getline getdelim getw putw dprintf fileno popen",
    "math.h": "y0 y1 yn j0 j1 jn gamma drem finite significand scalb signgam exp10 pow10 sincos"
    " fadd fsub fmul fdiv dadd dsub dmul ddiv",
    "string.h": "index rindex bcopy bzero bcmp ffs strdup strndup strnlen strsep strcasecmp"
    " strncasecmp strcasestr stpcpy basename strlcpy strlcat",
    "stdlib.h": "random srandom initstate setstate select uint ulong ushort valloc ecvt fcvt gcvt",
    "ctype.h": "isascii toascii",
    "time.h": "daylight timezone tzname timegm dysize getdate",
    "unistd.h": "read write link unlink pipe pause sleep access sync nice alarm dup close crypt",
}
_HEADER_OF = {name: header for header, names in _GLIBC_NAMES.items() for name in names.split()}
_COLLISION = re.compile(r"error: .*(?:conflicting|redeclared|ambiguating|follows non-static).*")
# Include no other header: the student may have an `index` or a `strlen` of their own.
_PRELUDE = "#include <stdio.h>\n"

_READ_LINE = """
static inline char *habit_gets(char *line) {
    char *end = line;
    int c;
    while ((c = getchar()) != EOF && c != '\\n') *end++ = c;
    if (c == EOF && end == line) return NULL;
    *end = 0;
    return line;
}
#define NAME(line, ...) habit_gets(line)
"""
# A console gives a program one line at a time, so emptying its buffer drops the rest of a line.
DROP_LINE = """#include <stdio.h>
static inline int habit_drop_line(void) {
    int c = stdin->_IO_read_ptr > stdin->_IO_read_base ? stdin->_IO_read_ptr[-1] : '\\n';
    while (c != '\\n' && c != EOF) c = getchar();
    return 0;
}
"""
_READ_KEY = """
static inline int NAME(void) {
    int c;
    while ((c = getchar()) == '\\n') {}
    return c;
}
"""
_CHANGE_CASE = """
static inline char *NAME(char *text) {
    char *at;
    for (at = text; *at; at++) *at = __builtin_%s((unsigned char)*at);
    return text;
}
"""
_REVERSE = """
static inline char *NAME(char *text) {
    size_t i, size = __builtin_strlen(text);
    for (i = 0; i < size / 2; i++) {
        char c = text[i];
        text[i] = text[size - 1 - i];
        text[size - 1 - i] = c;
    }
    return text;
}
"""
_IN_BASE = """
static inline char *NAME(int number, char *text, int base) {
    char digits[33], *at = text;
    int count = 0, is_negative = base == 10 && number < 0;
    unsigned rest = is_negative ? -(unsigned)number : (unsigned)number;
    do digits[count++] = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    if (is_negative) *at++ = '-';
    while (count) *at++ = digits[--count];
    *at = 0;
    return text;
}
"""
_DOES_NOTHING = "#define NAME(...) 0"


class _Shim(NamedTuple):
    """A C definition for one or more missing functions, and the advice for using one."""

    names: str  # separated by spaces
    definition: str  # in which NAME stands for each of the names
    advice: Callable[[str], Note] = tips.windows_function


_SHIMS = (
    _Shim("gets", _READ_LINE, tips.gets),
    _Shim("gets_s", _READ_LINE.replace("habit_gets", "habit_gets_s")),
    _Shim("getch _getch getche _getche", _READ_KEY),
    _Shim("kbhit _kbhit", "#define NAME() 1"),
    _Shim("clrscr gotoxy textcolor textbackground Sleep Beep", _DOES_NOTHING),
    _Shim("SetConsoleOutputCP SetConsoleCP GetConsoleOutputCP GetConsoleCP", _DOES_NOTHING),
    _Shim("SetConsoleTitle SetConsoleTextAttribute GetStdHandle", _DOES_NOTHING),
    _Shim("scanf_s", "#define NAME scanf"),
    _Shim("printf_s", "#define NAME printf"),
    _Shim("stricmp _stricmp strcmpi", "#define NAME __builtin_strcasecmp"),
    _Shim("strupr _strupr", _CHANGE_CASE % "toupper"),
    _Shim("strlwr _strlwr", _CHANGE_CASE % "tolower"),
    _Shim("strrev _strrev", _REVERSE),
    _Shim("itoa _itoa", _IN_BASE),
    _Shim("strcpy_s", "#define NAME(to, ...) __builtin_strcpy(to, (__VA_ARGS__))"),
    _Shim("strcat_s", "#define NAME(to, ...) __builtin_strcat(to, (__VA_ARGS__))"),
    _Shim("_countof", "#define NAME(array) (sizeof(array) / sizeof *(array))"),
)
# Types and constants. Those of windows.h are common words, so they are defined only for a
# program that includes it.
_BUILT_IN_WORDS = {"__int64": "long long", "_TCHAR": "char"}
_WINDOWS_H_WORDS = {
    "HANDLE": "void *",
    "UINT": "unsigned",
    "DWORD": "unsigned",
    "BOOL": "int",
    "TRUE": "1",
    "FALSE": "0",
}


def own_names(program: Program) -> set[str]:
    """Return the names of a program's own functions, macros, types and constants."""
    definitions = (each for outline in program.outlines().values() for each in outline.definitions)
    return {each.name for each in definitions if each.kind is not Kind.VARIABLE}


def windows_names(program: Program) -> Correction:
    """Define the functions, types and constants of Windows that a program uses and lacks."""
    outlines, own = program.outlines().values(), own_names(program)
    calls = (each for outline in outlines for each in outline.mentions if each.call)
    called = {each.name for each in calls if each.qualifiers in ((), ("std",))} - own
    definitions, advice = [], []
    for shim in _SHIMS:
        for name in filter(called.__contains__, shim.names.split()):
            definitions.append(shim.definition.replace("NAME", name))
            advice.append(shim.advice(name))
    headers = {each.module.lower() for outline in outlines for each in outline.imports}
    words = _BUILT_IN_WORDS | (_WINDOWS_H_WORDS if "windows.h" in headers else {})
    for word in (each for each in words if each not in own):
        holders = (outline for outline in outlines if word in outline.text)
        if any(node.text == word for each in holders for node in each.all_nodes):
            definitions.append(f"#define {word} {words[word]}")
            advice.append(tips.windows_function(word))
    if not definitions:
        return Correction(program, [])
    return Correction(
        with_header(program, ".habits.h", "\n".join([_PRELUDE, *definitions, ""])), advice
    )


def colliding_names(program: Program, symptoms: Symptoms) -> Correction | None:
    """Hide glibc's own `getline`, `y1` and their like from a program that takes those names.

    Their headers are included first, with the names changed; the program's `#include` then adds
    nothing.
    """
    errors = _COLLISION.findall(symptoms.compiler_output)
    words = {word for each in errors for word in re.findall(r"\w+", each)}
    names = sorted(words & _HEADER_OF.keys() & _outer_names(program))
    if not names or ".names.h" in program.files:
        return None
    lines = [
        *(f"#define {name} libc_{name}" for name in names),
        *(f"#include <{_HEADER_OF[name]}>" for name in names),
        *(f"#undef {name}" for name in names),
    ]
    hidden = with_header(program, ".names.h", "\n".join([*lines, ""]), is_first=True)
    advice = note(
        "habit-colliding-name",
        "give `{name}` another name: on Linux, the C library has that one",
        name="`, `".join(names),
    )
    return Correction(hidden, [advice])


def _outer_names(program: Program) -> set[str]:
    definitions = (each for outline in program.outlines().values() for each in outline.definitions)
    return {each.name for each in definitions if each.scope is None or each.is_member}
