"""Names the tests that a probe suggests. They join an exercise's tests, and replace none."""

import hashlib
import re
from typing import NamedTuple

_NAME = re.compile(r"(.*/)?(probe|majority)-[0-9a-f]{6}")


class AcceptedTest(NamedTuple):
    """A suggested test that the teacher wants to count, though it is not among their files."""

    exercise: str | None
    name: str
    input: str
    answer: str
    group: str  # the one that it joins, if the exercise has groups


def suggested_name(given: bytes, is_by_majority: bool) -> str:
    """Name a suggested test after a digest of its input, so that it replaces no other test."""
    prefix = "majority" if is_by_majority else "probe"
    return f"{prefix}-{hashlib.sha256(given).hexdigest()[:6]}"


def is_suggested(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def is_by_majority(name: str) -> bool:
    """Return whether a suggested test's answer is that of the accepted programs."""
    return name.startswith("majority-")
