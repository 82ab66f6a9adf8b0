"""Reads and writes the numbers and grades of a teacher's sheet, with either decimal mark."""

import re

from pipeline.errors import UsageError
from pipeline.grader.judging.scales import Scale
from pipeline.messages.text import Text, english_number, joined

NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")


def decimal_mark_of(number: str) -> str:
    return "," if number.rfind(",") > number.rfind(".") else "."


def value_of(number: str) -> float:
    """Return the value of a text that matches `NUMBER`. Its last mark is the decimal one."""
    whole, mark, fraction = number.rpartition(decimal_mark_of(number))
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}" if mark else number)


def with_two_decimals(grade: float, decimal_mark: str) -> str:
    return f"{grade:.2f}".replace(".", decimal_mark)


def step_name(scale: Scale, grade: float) -> str:
    """Return the name of a grade on a scale of steps, which are numbered from 1."""
    return scale.steps[int(grade) - 1]


def written_grade(score: float | None, scale: Scale) -> str:
    """Return a score as the grade that `score_in` reads back, unrounded; "" if there is none."""
    if score is None:
        return ""
    if scale.steps:
        return step_name(scale, scale.grade_for(score))
    return english_number(score * scale.maximum / 100)


def score_in(grade: str, scale: Scale, where: str = "") -> float | None:
    """Return the score for a written grade, or None for a blank. A bad one is a `UsageError`."""
    try:
        return scale.score_for(grade) if grade else None
    except ValueError as wanted:
        said = Text("the grade {grade!r} is not {wanted}", grade=grade, wanted=wanted)
        raise UsageError(joined(": ", where, said)) from None
