"""Turns the reports of AddressSanitizer and UBSan into words that a beginner understands."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pipeline.compare.verdicts import SourceLine
from pipeline.grader.checking.crashes import line_in
from pipeline.messages.display import printable, shortened
from pipeline.messages.text import Text, joined

_REPORT = re.compile(
    r"(?m)^.+?:\d+:\d+: runtime error: (?P<undefined>.*)"
    r"|ERROR: AddressSanitizer: (?:attempting )?(?P<address>[\w-]+)|ERROR: LeakSanitizer"
)
_MEANINGS = {  # each key is a pattern for the sanitizer's own wording
    "out of bounds|buffer-(over|under)flow|insufficient space": Text(
        "it read or wrote outside an array"
    ),
    "null pointer": Text("it used a null pointer"),
    "SEGV|misaligned": Text("it used an address that is not valid"),
    "stack-overflow": Text("the stack ran out, as in a recursion that never ends"),
    "use-after-free": Text("it used memory that it had freed"),
    "use-after-(return|scope)": Text("it used a variable that no longer exists"),
    "double-free": Text("it freed the same memory twice"),
    "^free|mismatch": Text("it freed memory that was not allocated in that way"),
    "memory leak": Text("it did not free memory that it allocated"),
    "division by zero|FPE": Text("it divided by zero"),
    "integer overflow|cannot be represented": Text("a number grew too large for its type"),
    "array bound|allocation-size|negative-size": Text("it asked for a size that is not possible"),
    "reached the end of a value-returning": Text("a function ended without a `return`"),
}


class Diagnosis(NamedTuple):
    """The error that a sanitizer found, and the source line where it happened."""

    error: str | None  # None if there is none, or the program aborted, as on a failed assert
    line: SourceLine | None


def diagnosis_of(report: str, files: Collection[str]) -> Diagnosis:
    """Explain the first error in a sanitizer's report, at its innermost line in one of `files`."""
    found = _REPORT.search(report)
    if found is None:
        return Diagnosis(None, None)
    line = line_in(report[found.start() :], files)
    term = found["undefined"] or found["address"] or "memory leak"
    if term == "ABRT":
        return Diagnosis(None, line)
    meaning = next((text for sign, text in _MEANINGS.items() if re.search(sign, term)), None)
    term = shortened(term, 200)
    words = joined(" ", meaning, f"({term})") if meaning else term
    return Diagnosis(printable(joined(": ", line, words)), line)
