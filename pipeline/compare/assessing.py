"""Picks the comparison or the checker that applies, and applies it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from pipeline.compare import checker, exact, lines, relaxed, spaced, tokens
from pipeline.compare.options import Comparison, Mode, PackageMode
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import is_same, tidy_lines
from pipeline.compare.vpl import numbers, pattern, quoted, words
from pipeline.kit.problem import Problem, defines
from pipeline.messages.notes import note
from pipeline.reading.source import Source

_NO_INPUT = Source(b"")
_Compare = Callable[[Source, Source, Source, Comparison], Mismatch | None]
_COMPARISONS: dict[Mode | PackageMode, _Compare] = {
    "lines": lines.compare,
    "exact": exact.compare,
    "tokens": tokens.compare,
    "relaxed": relaxed.compare,
    "spaced": spaced.compare,
    "quoted": quoted.compare,
    "numbers": numbers.compare,
    "words": words.compare,
    "pattern": pattern.compare,
}
_Normalize = Callable[[Source, Source, Source, Comparison], list[bytes]]
_NORMALIZERS: dict[Mode | PackageMode, _Normalize] = {
    "tokens": tokens.normalized,
    "relaxed": relaxed.normalized,
    "numbers": numbers.normalized,
    "words": words.normalized,
}


def comparison_for(problem: Problem[Any] | None, chosen: Comparison | None) -> Comparison:
    """Return the teacher's comparison, or else the default one.

    It takes the problem's tolerance if it has none of its own.
    """
    tolerance = problem.tolerance if problem else None
    if chosen is None:
        chosen = Comparison("lines" if tolerance is None else "tokens")
    if not chosen.has_tolerance:
        return replace(chosen, absolute_tolerance=tolerance, relative_tolerance=tolerance)
    return chosen


def assess(
    problem: Problem[Any] | None, given: Source, expected: Source, got: Source, how: Comparison
) -> Mismatch | None:
    """Return why an output is wrong, or None if it is accepted.

    The problem's own checker decides if it has one. Otherwise `got` is compared with `expected`.
    """
    if problem and defines(problem, "check"):
        return checker.check(problem, given, got)
    return compare(expected, got, how, bool(problem and problem.blank_line_between_cases), given)


def normalized_output(
    given: Source, expected: Source, got: Source, how: Comparison
) -> Iterable[bytes]:
    """Return an output without what the comparison ignores.

    Two outputs with the same normalized output give the same answer.
    """
    normalized = _NORMALIZERS.get(how.mode)
    is_small = max(expected.size, got.size) <= relaxed.LARGEST
    pieces = normalized(given, expected, got, how) if normalized and is_small else []
    return [b" ".join(pieces)] if pieces else tidy_lines(got)


def compare(
    expected: Source,
    got: Source,
    how: Comparison,
    blank_between_cases: bool = False,
    given: Source = _NO_INPUT,
) -> Mismatch | None:
    """Return how the output `got` differs from `expected`, or None if it is accepted.

    `given` is the test's input, which the relaxed comparison needs.
    """
    if how.mode != "pattern" and is_same(expected, got):
        return None
    mismatch = _COMPARISONS[how.mode](given, expected, got, how)
    if mismatch and blank_between_cases and mismatch.note.id == "missing-blank-line":
        return mismatch._replace(
            note=note(
                "missing-blank-between-cases",
                "line {line}: a blank line is missing between cases",
                **mismatch.note.values,
            )
        )
    return mismatch
