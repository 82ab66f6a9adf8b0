"""Older names for what `tests.support.matching` has."""

from tests.support.matching import grading_context
from tests.support.matching import matching_of as plan_of

__all__ = ["grading_context", "plan_of"]
