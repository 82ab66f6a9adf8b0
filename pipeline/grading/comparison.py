"""Is this output right? If not: where does it first differ, and how?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import isfinite
from typing import Any, NamedTuple

from pipeline.errors import ProblemError
from pipeline.grading.messages import Note, note
from pipeline.grading.options import Comparison
from pipeline.grading.results import Excerpt, Verdict
from pipeline.grading.views import (
    Spot,
    TokenBlock,
    first_difference,
    spacing,
    spot_at,
    tidy_lines,
    token_blocks,
)
from pipeline.kit.answer import Answer, Malformed
from pipeline.kit.conversion import DECIMAL
from pipeline.kit.parser import Parser
from pipeline.kit.problem import Problem, defines, failure_of
from pipeline.problems.loading import file_of
from pipeline.reading.source import Source

_View = Callable[[Source], Iterator[bytes]]


class Mismatch(NamedTuple):
    verdict: Verdict
    note: Note
    expected: Excerpt | None = None
    got: Excerpt | None = None


def comparison_for(problem: Problem[Any] | None, chosen: Comparison | None) -> Comparison:
    tolerance = problem.tolerance if problem else None
    if chosen is None:
        chosen = Comparison("lines" if tolerance is None else "tokens")
    if chosen.absolute_tolerance is None and chosen.relative_tolerance is None:
        return replace(chosen, absolute_tolerance=tolerance, relative_tolerance=tolerance)
    return chosen


def assess(
    problem: Problem[Any] | None, given: Source, expected: Source, got: Source, how: Comparison
) -> Mismatch | None:
    """By the problem's own checker if it has one, and otherwise against the key."""
    if problem and defines(problem, "check"):
        reason = _checked(problem, given, got)
        start = spot_at(tidy_lines(got), 0).excerpt()
        return Mismatch("WA", reason, None, start) if reason else None
    return compare(expected, got, how, bool(problem and problem.blank_line_between_cases))


def compare(
    expected: Source, got: Source, how: Comparison, blank_between_cases: bool = False
) -> Mismatch | None:
    if expected.size == got.size and not first_difference(expected.blocks(), got.blocks()):
        return None
    view: _View = tidy_lines if how.mode == "lines" else Source.blocks
    difference = first_difference(view(expected), view(got))
    if difference is None:
        return None
    offset, token_start = difference
    tokens = (token_blocks(view(each), token_start) for each in (expected, got))
    if offsets := _first_wrong_token(*tokens, how=how):
        return _wrong_answer(spot_at(view(expected), offsets[0]), spot_at(view(got), offsets[1]))
    if how.mode == "tokens":
        view = spacing
        respaced = how.space_change_sensitive and first_difference(view(expected), view(got))
        if not respaced:
            return None
        offset = respaced[0]
    ours, theirs = spot_at(view(expected), offset), spot_at(view(got), offset)
    kind = _layout_fault(ours, theirs)
    if kind == "missing-blank-line" and blank_between_cases:
        kind = "missing-blank-between-cases"
    excerpts = () if how.mode == "tokens" else (ours.excerpt(), theirs.excerpt())
    return Mismatch("PE", note(kind, line=theirs.line), *excerpts)


def _first_wrong_token(
    expected: Iterator[TokenBlock], got: Iterator[TokenBlock], *, how: Comparison
) -> tuple[int | None, int | None] | None:
    """Its offset in each output; None for an output that has ended."""
    ours, theirs = next(expected, None), next(got, None)
    i = j = 0
    while ours and theirs:
        count = min(len(ours.tokens) - i, len(theirs.tokens) - j)
        left, right = ours.tokens[i : i + count], theirs.tokens[j : j + count]
        if left != right:
            for step, (key, answer) in enumerate(zip(left, right, strict=True)):
                if key != answer and not (how.mode == "tokens" and _is_alike(key, answer, how)):
                    return ours.offset_of(i + step), theirs.offset_of(j + step)
        i, j = i + count, j + count
        if i == len(ours.tokens):
            ours, i = next(expected, None), 0
        if j == len(theirs.tokens):
            theirs, j = next(got, None), 0
    if ours or theirs:
        return ours.offset_of(i) if ours else None, theirs.offset_of(j) if theirs else None
    return None


def _is_alike(key: bytes, answer: bytes, how: Comparison) -> bool:
    absolute, relative = how.absolute_tolerance, how.relative_tolerance
    if (absolute is not None or relative is not None) and DECIMAL.fullmatch(key):
        if not DECIMAL.fullmatch(answer) or not isfinite(float(key)):
            return False
        allowed = max(absolute or 0, (relative or 0) * abs(float(key)))
        return abs(float(answer) - float(key)) <= allowed
    return not how.case_sensitive and key.lower() == answer.lower()


def _wrong_answer(ours: Spot, theirs: Spot) -> Mismatch:
    expected, got = (b"".join(s.after.split()[:1]).decode(errors="replace") for s in (ours, theirs))
    if not expected:
        reason = note("extra-output", line=theirs.line, token=theirs.token, got=got)
    elif got:
        reason = note(
            "wrong-token", line=theirs.line, token=theirs.token, expected=expected, got=got
        )
    elif theirs.before.strip():
        reason = note("output-ends", line=ours.line, token=ours.token, expected=expected)
    else:
        reason = note("output-empty", expected=expected)
    return Mismatch("WA", reason, ours.excerpt(), theirs.excerpt())


def _layout_fault(ours: Spot, theirs: Spot) -> str:
    """The tokens agree, so the two spots lie in gaps that differ."""
    wanted, found = (
        s.before[len(s.before.rstrip()) :] + s.after[: len(s.after) - len(s.after.lstrip())]
        for s in (ours, theirs)
    )
    if (b"\r" in wanted) != (b"\r" in found):
        return "line-ends"
    breaks, their_breaks = wanted.count(b"\n"), found.count(b"\n")
    at_start, at_end = not ours.before.strip(), not ours.after.strip() and not theirs.after.strip()
    if their_breaks < breaks:
        if their_breaks or at_start:
            return "missing-blank-line"
        return "missing-final-newline" if at_end else "missing-line-break"
    if their_breaks > breaks:
        if at_end:
            return "extra-final-newline"
        return "extra-blank-line" if breaks or at_start else "extra-line-break"
    if at_end or wanted.rpartition(b"\n")[0] != found.rpartition(b"\n")[0]:
        return "trailing-space"
    return "leading-space" if breaks or at_start else "inner-space"


def _checked(problem: Problem[Any], given: Source, got: Source) -> Note | None:
    answer = Answer(got)
    for number, (case, _) in enumerate(Parser(problem, given), 1):
        try:
            heading = problem.heading.format(number)
            if heading and (line := answer.line()) != heading:
                return note("checker-wants-heading", case=number, expected=heading, got=line)
            reason = problem.check(case, answer)
        except Malformed as fault:
            if fault.got is None:
                return note("checker-wants-more", case=number)
            return note(f"checker-wants-{fault.wanted}", case=number, got=fault.got)
        except (Exception, SystemExit) as cause:
            raise failure_of(problem.name, cause) from cause
        if reason is not None:
            if not isinstance(reason, str):  # True or False could be meant either way
                raise ProblemError(f"{file_of(problem)}: check must return a reason, or None")
            return note("checker", case=number, reason=reason)
    extra = answer.peek()
    return None if extra is None else note("checker-wants-end", got=extra)
