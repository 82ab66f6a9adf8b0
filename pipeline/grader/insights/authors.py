"""Whose submissions these are."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from pipeline.grader.judging.results import SubmissionResult


class Named(TypedDict):
    problem: str | None
    names: list[str]
    student_ids: list[str | None]


def named(problem: str | None, submissions: Sequence[SubmissionResult]) -> Named:
    names, ids = [each.name for each in submissions], [each.student_id for each in submissions]
    return Named(problem=problem, names=names, student_ids=ids)


def one_for_each_author(submissions: Iterable[SubmissionResult]) -> list[SubmissionResult]:
    """The members of a group handed in one piece of work."""
    by_author: dict[object, SubmissionResult] = {}
    for each in submissions:
        by_author.setdefault(each.group or (each.name, each.student_id), each)
    return list(by_author.values())
