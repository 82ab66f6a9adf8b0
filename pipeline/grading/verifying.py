"""Checks a problem against its own samples and generator."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pipeline.errors import ProblemError
from pipeline.grading.comparison import assess, comparison_for
from pipeline.kit.problem import Problem
from pipeline.kit.solving import generate, validate
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source


def verify(problem: Problem[Any], max_answer_size: int) -> tuple[int, list[str]]:
    """How many tests were tried, and what is wrong."""
    faults = [] if problem.samples else ["it has no sample to check the solver against"]
    try:
        for number, sample in enumerate(problem.samples, 1):
            text, key = sample.input.encode(), sample.output.encode()
            faults += _faults(problem, f"sample {number}", text, key, max_answer_size)
        if faults:
            return len(problem.samples), faults
        tests = list(generate(problem, seed=1))
        if tests != list(generate(problem, seed=1)):
            faults.append("one seed gave two test sets: take all randomness from `random`")
        for name, text in tests:
            faults += _faults(problem, f"test {name}", text, None, max_answer_size)
    except ProblemError as fault:
        return 0, [*faults, str(fault)]
    return len(tests), faults


def contradictions(problem: Problem[Any], max_answer_size: int) -> Iterator[str]:
    """Samples on which the solver gives another answer. Such a solver must grade no one."""
    how = comparison_for(problem, None)
    for number, sample in enumerate(problem.samples, 1):
        with suppress(Rejected, ProblemError):  # these show on the tests that they affect
            given, key = (Source(text.encode()) for text in sample)
            answer = Source(b"".join(validate(problem, given).answer(max_answer_size)))
            mismatch = assess(problem, given, key, answer, how)
            if mismatch and mismatch.verdict == "WA":
                yield f"sample {number}: the solver's answer is not accepted: {mismatch.note}"


def _faults(
    problem: Problem[Any], name: str, text: bytes, key: bytes | None, limit: int
) -> Iterator[str]:
    try:
        valid = validate(problem, Source(text))
        answer = b"".join(valid.answer(limit))
    except (Rejected, ProblemError) as fault:
        yield f"{name}: {fault}"
        return
    if valid.answer_size not in (None, len(answer)):
        yield f"{name}: answer_size gives {valid.answer_size}, but it is {len(answer)} bytes"
    how = comparison_for(problem, None)
    for whose, got in (("the solver's answer", answer), ("its output", key)):
        if got is not None and (
            mismatch := assess(problem, Source(text), Source(key or answer), Source(got), how)
        ):
            yield f"{name}: {whose} is not accepted: {mismatch.note}"
