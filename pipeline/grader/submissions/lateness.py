"""How many days late work is, once the grace and any extension are allowed for."""

from dataclasses import replace
from datetime import datetime, timedelta
from math import ceil

from pipeline.grader.submissions.student import Student


def days_begun(delay: timedelta) -> int:
    """Return a delay in days, rounded up: one minute late is one day."""
    return max(0, ceil(delay / timedelta(days=1)))


def with_allowances(student: Student, grace: timedelta, extension: datetime | None) -> Student:
    """Return a download's student with the lateness that counts.

    If nothing says when the work came, an extension leaves its lateness unknown.
    """
    if student.delay and extension and student.handed_in_at:
        delay = min(student.delay, student.handed_in_at - extension)
        return replace(student, days_late=days_begun(delay - grace))
    if extension and student.days_late:
        return replace(student, days_late=None, is_lateness_a_minimum=False)
    if student.delay:
        return replace(student, days_late=days_begun(student.delay - grace))
    return student
