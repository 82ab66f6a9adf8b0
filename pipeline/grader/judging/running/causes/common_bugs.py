"""Recognises three bugs of beginners: `scanf` with no `&`, integer division, and overflow.

Each needs evidence from the failed test as well as from the source.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from pipeline.compare.verdicts import Excerpt, SourceLine
from pipeline.grader.judging.run_results import Cause, CompilerWarning, TestResult
from pipeline.grader.judging.running.causes.arithmetic import (
    integer_divisions,
    is_taken_as_decimal,
    narrow_products,
)
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node

_NUMBER = re.compile(r"-?\d{1,40}(?:[.,]\d{1,40})?")
_NO_ADDRESS = re.compile(r"expects argument of type .[\w ]+ \*., but .* has type [^*]*$")
_LARGEST_INT, _MODULUS = 2**31 - 1, 2**32
_WITH_32_BIT_INT = ("c", "cpp", "java")


class NumberDifference(NamedTuple):
    """The numbers that only the answer has, and those that only the output has."""

    missing: set[Decimal]
    wrong: set[Decimal]

    @classmethod
    def of(cls, result: TestResult, answer: str) -> "NumberDifference":
        """Compare a wrong output with the same lines of the answer, or else with its start."""
        if result.verdict != "WA" or result.got is None:
            return cls(set(), set())
        wanted = _numbers_in(_text_of(result.expected) if result.expected else answer)
        printed = _numbers_in(_text_of(result.got))
        return cls(wanted - printed, printed - wanted)

    @property
    def suggest_overflow(self) -> bool:
        """Whether a number too large for `int` is missing, or a large negative one is wrong."""
        lacks_large = any(abs(each) > _LARGEST_INT for each in self.missing) and bool(self.wrong)
        is_never_negative = all(each >= 0 for each in self.missing)
        return lacks_large or (is_never_negative and any(each < -(2**15) for each in self.wrong))

    @property
    def are_wrapped(self) -> bool:
        """Whether a wrong number is what 32 bits keep of a right one."""
        large = (int(each) for each in self.missing if abs(each) > _LARGEST_INT)
        return any((right - int(each)) % _MODULUS == 0 for right in large for each in self.wrong)


def common_bug_in(
    result: TestResult,
    numbers: NumberDifference,
    program: Program,
    warnings: Sequence[CompilerWarning],
) -> Cause | None:
    """Return the bug that explains a failed test, or None if there is no evidence of one."""
    if result.verdict not in ("WA", "RE"):
        return None
    with suppress(RecursionError):  # from an expression with a thousand terms
        return (
            _no_ampersand(program, warnings)
            or _overflow(result, numbers, program)
            or _integer_division(numbers, program)
        )
    return None


def _no_ampersand(program: Program, warnings: Sequence[CompilerWarning]) -> Cause | None:
    for each in warnings:
        line = "".join(program.files[each.file].split("\n")[each.line - 1 : each.line])
        if "scanf" in line and _NO_ADDRESS.search(each.message):
            return Cause(kind="no-ampersand", place=SourceLine(file=each.file, line=each.line))
    return None


def _overflow(result: TestResult, numbers: NumberDifference, program: Program) -> Cause | None:
    if "signed integer overflow" in (result.memory_error or ""):  # the sanitizer saw it
        return Cause(kind="overflow", place=result.crashed_at)
    if program.language.name in _WITH_32_BIT_INT and numbers.are_wrapped:
        return Cause(kind="overflow", place=_only(_places(program, narrow_products)))
    return None


def _integer_division(numbers: NumberDifference, program: Program) -> Cause | None:
    fractional = [each for each in numbers.missing if each != int(each)]
    if not fractional or all(each != int(each) for each in numbers.wrong):
        return None

    def taken_as_decimal(source: Outline) -> Iterable[Node]:
        return (each for each in integer_divisions(source) if is_taken_as_decimal(each, source))

    is_cut = any(int(each) in numbers.wrong for each in fractional)
    places = _places(program, taken_as_decimal)[:1]
    places = places or (_places(program, integer_divisions) if is_cut else [])
    return Cause(kind="integer-division", place=_only(places)) if places else None


def _places(program: Program, find: Callable[[Outline], Iterable[Node]]) -> list[SourceLine]:
    return [
        SourceLine(file=path, line=line)
        for path, source in program.used_outlines().items()
        for line in dict.fromkeys(each.line for each in find(source))
    ]


def _only(places: list[SourceLine]) -> SourceLine | None:
    return places[0] if len(places) == 1 else None


def _text_of(excerpt: Excerpt) -> str:
    return excerpt.before + excerpt.after


def _numbers_in(text: str) -> set[Decimal]:
    return {Decimal(each.replace(",", ".")) for each in _NUMBER.findall(text)}
