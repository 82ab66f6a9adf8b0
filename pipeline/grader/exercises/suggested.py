"""The names of the tests that a probe suggests. Such a test adds to an exercise's others."""

import hashlib
import re

from pipeline.grader.exercises.test_cases import TestCase

_NAME = re.compile(r"(.*/)?(probe|majority)-[0-9a-f]{6}")


def suggested_name(given: bytes, is_by_majority: bool) -> str:
    """Name a suggested test after a digest of its input, so that it replaces no other test."""
    prefix = "majority" if is_by_majority else "probe"
    return f"{prefix}-{hashlib.sha256(given).hexdigest()[:6]}"


def is_suggested(test_case: TestCase) -> bool:
    return _NAME.fullmatch(test_case.name) is not None
