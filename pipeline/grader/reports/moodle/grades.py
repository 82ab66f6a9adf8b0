"""Grades as a worksheet writes them: numbers in its language's form, or the steps of a scale."""

import re
from dataclasses import dataclass

from pipeline.errors import UsageError
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.moodle.sheet import Column, WorksheetRow
from pipeline.grader.reports.numerals import (
    NUMBER,
    decimal_mark_of,
    step_name,
    value_of,
    with_two_decimals,
)
from pipeline.messages.text import Text

_BETWEEN_STEPS = re.compile(r"\s*(?:\n|   )\s*")


@dataclass(frozen=True)
class GradeFormat:
    """The scale and the number format in which a worksheet's row takes its grade."""

    scale: Scale
    decimal_mark: str = "."
    decimals: int = 2  # how many Moodle shows

    def written(self, score: float) -> str:
        """Return the text of the grade cell for a score out of 100."""
        grade = self.scale.grade_for(score)
        if self.scale.steps:
            return step_name(self.scale, grade)
        return with_two_decimals(grade, self.decimal_mark)

    def are_equal(self, one: str, other: str) -> bool:
        """Return whether two grades are equal to Moodle's precision: it may show 6.67 as 6,7."""
        if self.scale.steps or not (NUMBER.fullmatch(one) and NUMBER.fullmatch(other)):
            return one == other
        return abs(value_of(one) - value_of(other)) <= 0.501 * 10.0**-self.decimals


def format_of(row: WorksheetRow, where: str) -> GradeFormat:
    """Infer a row's grade form from its scale or its maximum grade. `where` is for errors."""
    if Column.GRADE not in row.columns:
        return GradeFormat(Scale())
    if steps := row[Column.SCALE]:
        return GradeFormat(Scale(steps=tuple(_BETWEEN_STEPS.split(steps))))
    maximum = row[Column.MAXIMUM]
    if not NUMBER.fullmatch(maximum):
        raise UsageError(
            Text("{where}: the maximum grade {value!r} is not a number", where=where, value=maximum)
        )
    mark = decimal_mark_of(maximum)
    # A spreadsheet drops the zeros of 10,00, so a whole number says nothing of the precision.
    decimals = len(maximum.rpartition(mark)[2]) if mark in maximum else 2
    return GradeFormat(Scale(value_of(maximum)), mark, decimals)
