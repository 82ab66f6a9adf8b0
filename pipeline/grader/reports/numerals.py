"""Reads the numbers in a teacher's sheet, which may have either decimal mark."""

import re

NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")


def decimal_mark_of(number: str) -> str:
    return "," if number.rfind(",") > number.rfind(".") else "."


def value_of(number: str) -> float:
    """Return the value of a text that matches `NUMBER`. Its last mark is the decimal one."""
    whole, mark, fraction = number.rpartition(decimal_mark_of(number))
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}" if mark else number)
