"""Reads what AddressSanitizer and UBSan report."""

import re
from collections.abc import Collection

from pipeline.messages.display import printable, shortened

_ADDRESS = re.compile(r"ERROR: (?:AddressSanitizer: (?:attempting )?([\w-]+)|LeakSanitizer)")
_UNDEFINED = re.compile(r"(?m)^(.+?):(\d+):\d+: runtime error: (.*)")
_FRAME = re.compile(r"(?m)^ +#\d+ 0x[0-9a-f]+ in (.*):(\d+)(?::\d+)?$")


def memory_error_in(report: str, files: Collection[str]) -> str | None:
    """The fault in the sanitizer's words, at the innermost line that is in one of `files`."""
    if undefined := _UNDEFINED.search(report):
        return printable(shortened(f"{undefined[1]}:{undefined[2]}: {undefined[3]}", 300))
    found = _ADDRESS.search(report)
    if found is None:
        return None
    kind = found[1] or "memory leak"
    for place, line in _FRAME.findall(report, found.end()):
        if file := next((each for each in files if place.endswith(f" {each}")), None):
            return printable(f"{file}:{line}: {kind}")
    return kind
