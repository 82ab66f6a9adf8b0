"""Checks expected outputs against a problem's solver, and the solver against its own tests."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pipeline.compare.assessing import assess, comparison_for
from pipeline.compare.verdicts import Verdict
from pipeline.errors import ProblemError
from pipeline.kit.generating import generate
from pipeline.kit.problem import Problem
from pipeline.kit.solving import solve, validate
from pipeline.messages.text import Text, joined
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source


class Verification(NamedTuple):
    """How many tests a solver was tried on, and what is wrong with the problem."""

    tests_tried: int
    faults: list[str]


class _Refusal(NamedTuple):
    """Why the solver's answer, or an expected output, is not accepted."""

    verdict: Verdict
    message: Text


def contradiction(problem: Problem[Any], given: Source, expected: Source, limit: int) -> str | None:
    """Return how the solver's answer and an expected output differ beyond layout, or None.

    An error from solving the input is passed on.
    """
    answer = Source(b"".join(solve(problem, given, limit)[0]))
    found = _refusal(problem, given, answer, expected)
    return found.message if found and found.verdict == "WA" else None


def contradicted_sample(problem: Problem[Any], limit: int) -> str | None:
    """Describe the first sample on which the solver gives another answer, or return None.

    Such a solver must not grade anyone.
    """
    for number, sample in enumerate(problem.samples, 1):
        with suppress(Rejected, ProblemError):  # these show on the tests that they affect
            given, expected = (Source(text.encode()) for text in sample)
            if fault := contradiction(problem, given, expected, limit):
                return Text("sample {number}: {fault}", number=number, fault=fault)
    return None


def verify(problem: Problem[Any], limit: int) -> Verification:
    """Check the solver against the problem's samples and generated tests."""
    faults: list[str] = []
    if not problem.samples:
        faults.append(Text("it has no sample to check the solver against"))
    try:
        for number, sample in enumerate(problem.samples, 1):
            text, output = sample.input.encode(), sample.output.encode()
            faults += _faults(problem, Text("sample {number}", number=number), text, output, limit)
        if faults:
            return Verification(len(problem.samples), faults)
        tests = list(generate(problem, seed=1))
        if tests != list(generate(problem, seed=1)):
            faults.append(Text("one seed gave two test sets: take all randomness from `random`"))
        for name, text in tests:
            faults += _faults(problem, Text("test {name}", name=name), text, None, limit)
    except ProblemError as fault:
        return Verification(0, [*faults, str(fault)])
    return Verification(len(tests), faults)


def _faults(
    problem: Problem[Any], name: str, text: bytes, output: bytes | None, limit: int
) -> Iterator[str]:
    try:
        valid = validate(problem, Source(text))
        answer = b"".join(valid.answer(limit))
    except (Rejected, ProblemError) as fault:
        yield joined(": ", name, fault)
        return
    if valid.answer_size not in (None, len(answer)):
        yield Text(
            "{name}: answer_size gives {answer_size}, but it is {count} bytes",
            name=name,
            answer_size=valid.answer_size,
            count=len(answer),
        )
    expected = Source(answer if output is None else output)
    if found := _refusal(problem, Source(text), Source(answer), expected):
        yield joined(": ", name, found.message)


def _refusal(
    problem: Problem[Any], given: Source, answer: Source, expected: Source
) -> _Refusal | None:
    """Assess both the solver's answer and the expected one, as a checker may refuse either."""
    how = comparison_for(problem, None)
    for whose, got in ((Text("the solver's answer"), answer), (Text("its output"), expected)):
        if mismatch := assess(problem, given, expected, got, how):
            said = Text("{whose} is not accepted: {reason}", whose=whose, reason=mismatch.note)
            return _Refusal(mismatch.verdict, said)
    return None
