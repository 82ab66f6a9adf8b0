"""Stand-ins for the library functions and types that Windows compilers have and Linux lacks."""

from collections.abc import Callable
from typing import NamedTuple

from pipeline.grader.programs.habits import tips
from pipeline.messages.notes import Note

# Include no other header: the student may have an `index` or a `strlen` of their own.
PRELUDE = "#include <stdio.h>\n"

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
DROP_REST_OF_LINE = """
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


class StandIn(NamedTuple):
    """A C definition for one or more missing functions, and the advice for using one."""

    names: str  # separated by spaces
    definition: str  # in which NAME stands for each of the names
    advice: Callable[[str], Note] = tips.windows_function


FUNCTIONS = (
    StandIn("gets", _READ_LINE, tips.gets),
    StandIn("gets_s", _READ_LINE.replace("habit_gets", "habit_gets_s")),
    StandIn("getch _getch getche _getche", _READ_KEY),
    StandIn("kbhit _kbhit", "#define NAME() 1"),
    StandIn("clrscr gotoxy textcolor textbackground Sleep Beep", _DOES_NOTHING),
    StandIn("SetConsoleOutputCP SetConsoleCP GetConsoleOutputCP GetConsoleCP", _DOES_NOTHING),
    StandIn("SetConsoleTitle SetConsoleTextAttribute GetStdHandle", _DOES_NOTHING),
    StandIn("scanf_s", "#define NAME scanf"),
    StandIn("printf_s", "#define NAME printf"),
    StandIn("stricmp _stricmp strcmpi", "#define NAME __builtin_strcasecmp"),
    StandIn("strupr _strupr", _CHANGE_CASE % "toupper"),
    StandIn("strlwr _strlwr", _CHANGE_CASE % "tolower"),
    StandIn("strrev _strrev", _REVERSE),
    StandIn("itoa _itoa", _IN_BASE),
    StandIn("strcpy_s", "#define NAME(to, ...) __builtin_strcpy(to, (__VA_ARGS__))"),
    StandIn("strcat_s", "#define NAME(to, ...) __builtin_strcat(to, (__VA_ARGS__))"),
    StandIn("_countof", "#define NAME(array) (sizeof(array) / sizeof *(array))"),
)
# Types and constants. Those of windows.h are common words that may be the student's own, so they
# are defined only for a program that includes it.
BUILT_IN_WORDS = {"__int64": "long long", "_TCHAR": "char"}
WINDOWS_H_WORDS = {
    "HANDLE": "void *",
    "UINT": "unsigned",
    "DWORD": "unsigned",
    "BOOL": "int",
    "TRUE": "1",
    "FALSE": "0",
}
