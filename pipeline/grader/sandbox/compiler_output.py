"""Filters a compiler's messages, in the format that gcc and javac share."""

import re
from collections.abc import Collection

_WARNING = re.compile(r"\S.*?: warning: ")
_NOTE = re.compile(r"\S.*?: note: ")
_CONTEXT = re.compile(r"\S.*: (In .*|At top level|At global scope):$|In file included from ")
_ERROR = re.compile(
    r"(?m)(?:\berror: |\b(?:Error|Fatal): |^(?=\w+Error: )|(?=undefined reference))(?P<error>.*)"
)


def first_error_in(said: str) -> str:
    """Return the words of a compiler's or a linker's first error, less its place; or else ""."""
    found = _ERROR.search(said)
    return found["error"] if found else ""


def without_warnings(output: str) -> str:
    """Remove the warnings, so that the first lines of a failed build show why it failed."""
    kept: list[str] = []
    context: list[str] = []  # such as "In function 'main':"; a later error may need it
    is_warning = False
    for line in output.splitlines():
        if _CONTEXT.match(line) or (context and line.lstrip().startswith("from ")):
            context = [*context, line] if line[0].isspace() else [line]
            continue
        if line[:1].strip() and not _NOTE.match(line):
            is_warning = bool(_WARNING.match(line))
        if not is_warning:
            kept += [*context, line]
            context = []
    return "\n".join(kept) or output


def without_messages_on(files: Collection[str], output: str) -> str:
    """Remove each message that names one of these files, with the lines that it quotes."""
    if not files:
        return output
    messages = re.split(r"(?m)^(?=\S[^\n]*?:\d|\S[^\n]*: |\d+ errors?$|In file)", output)
    names = re.compile(rf"(?:^|\s)(?:{'|'.join(map(re.escape, files))}):(?:\d| In )|^\d+ errors?$")
    return "".join(each for each in messages if not names.search(each.partition("\n")[0]))


def errors_in(output: str) -> set[str]:
    return {line for line in output.splitlines() if ": error: " in line}
