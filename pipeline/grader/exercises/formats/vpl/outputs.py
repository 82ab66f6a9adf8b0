"""Reads a VPL `output=`, whose form decides how it is compared."""

import re

from pipeline.compare.options import Comparison
from pipeline.compare.vpl import numbers, pattern
from pipeline.grader.checking.setups import Accepted
from pipeline.grader.exercises.contents import VPL_CASES
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.messages.display import shortened
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded


def accepted_by(root: PackageRoot, title: str, output: bytes) -> Accepted:
    """Return what an `output=` accepts: a "quoted" text, a /pattern/, numbers, or words."""
    text = output.strip()
    if found := re.fullmatch(rb'(?s)"(.*)"|\*"(.+)"', text):
        return Accepted(found[2] or found[1], Comparison("quoted", at_end=bool(found[2])))
    if len(text) > 2 and (found := re.fullmatch(rb"(?s)/(.*)/([^/]*)", text)):
        source, flags = found.groups()
        how = Comparison("pattern", case_sensitive=b"i" not in flags, by_lines=b"m" in flags)
        if flags.strip(b"im ") or not pattern.is_valid(source, how):
            why = Text(
                "in the case {title}, {pattern} is not a POSIX pattern with the flags i or m",
                title=title,
                pattern=shortened(decoded(text), 100),
            )
            raise root.fault(VPL_CASES, why)
        return Accepted(source, how)
    if all(map(numbers.is_number, text.replace(b"*", b" ").split())):
        at_end = text.startswith(b"*")
        return Accepted(text.removeprefix(b"*").strip(), Comparison("numbers", at_end=at_end))
    return Accepted(text, Comparison("words"))
