"""Identifies the authors of submissions, for the class's insights."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from pipeline.grader.judging.results import SubmissionResult


class AuthorFields(TypedDict):
    """The fields by which an insight names its exercise and its students."""

    problem: str | None
    names: list[str]
    student_ids: list[str | None]


def author_fields(problem: str | None, submissions: Sequence[SubmissionResult]) -> AuthorFields:
    """Return the fields that name the exercise and the authors of these submissions."""
    names, ids = [each.name for each in submissions], [each.student_id for each in submissions]
    return AuthorFields(problem=problem, names=names, student_ids=ids)


def one_for_each_author(submissions: Iterable[SubmissionResult]) -> list[SubmissionResult]:
    """Return one submission for each student or group: a group hands in one piece of work."""
    by_author: dict[object, SubmissionResult] = {}
    for each in submissions:
        by_author.setdefault(each.group or (each.name, each.student_id), each)
    return list(by_author.values())
