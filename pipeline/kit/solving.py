"""Validates and solves inputs. No part of an answer is given out before its input is valid."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from math import inf
from tempfile import SpooledTemporaryFile
from typing import Any

from pipeline.errors import ProblemError
from pipeline.kit.case import Case
from pipeline.kit.parser import Parser
from pipeline.kit.problem import Problem, defines, problem_error
from pipeline.kit.shapes import kinds_in
from pipeline.messages.display import byte_size
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import MOST_FAULTS, Diagnostic, Rejected, error
from pipeline.reading.source import BLOCK_SIZE, Source

_KEEP_CASES_UP_TO = 256 * 1024  # bytes of input
_SPOOL_IN_MEMORY = 8 << 20
_MOST_HELD = 32 << 20  # the most bytes of an answer kept in memory while its input is checked


@dataclass
class ValidatedInput:
    """An input that passed every rule."""

    problem: Problem[Any]
    source: Source
    count: int
    warnings: list[Diagnostic]
    is_whole: bool
    answer_size: int | None  # None unless the problem defines it
    _kept_cases: list[Case] | None  # None if the input is too large, and must be read again

    def cases(self) -> Iterable[Case]:
        if self._kept_cases is not None:
            return self._kept_cases
        return (parsed.case for parsed in Parser(self.problem, self.source))

    def answer(
        self, limit: int, report_progress: Callable[[int, int], None] | None = None
    ) -> Iterator[bytes]:
        """Yield the answer in blocks. Raise `Rejected` once it exceeds `limit` bytes."""
        cases = self._reported(report_progress) if report_progress else self.cases()
        return _answer_blocks(self.problem, cases, limit)

    def _reported(self, report_progress: Callable[[int, int], None]) -> Iterator[Case]:
        for done, case in enumerate(self.cases()):
            report_progress(done, self.count)
            yield case


def validate(problem: Problem[Any], source: Source, limit: float = inf) -> ValidatedInput:
    """Check a whole input, and raise `Rejected` if it is invalid.

    An answer that is known to exceed `limit` bytes is refused before any of it is made.
    """
    parser = Parser(problem, source)
    kept: list[Case] | None = [] if source.size <= _KEEP_CASES_UP_TO else None
    size = 0 if defines(problem, "answer_size") else None
    for case, _ in parser:
        if kept is not None:
            kept.append(case)
        if size is not None:
            size += len(_preamble(problem, parser.count)) + problem.answer_size(case)
            if size > limit:
                raise _too_large(
                    Text(
                        "the answer would have more than {size} by case {case}",
                        size=byte_size(limit),
                        case=parser.count,
                    )
                )
    return ValidatedInput(
        problem, source, parser.count, parser.warnings, parser.is_whole, size, kept
    )


def diagnose(problem: Problem[Any], source: Source, strict: bool) -> list[Diagnostic]:
    """Return every error and warning about an input. It is valid if none is an error."""
    from pipeline.reading.strict import irregularities

    parser = Parser(problem, source)
    try:
        for _ in parser:
            pass
    except Rejected as rejected:
        return list(rejected.diagnostics)
    if not strict:
        return parser.warnings
    found = [each.model_copy(update={"severity": "error"}) for each in parser.warnings]
    found += irregularities(source, str in kinds_in(problem.schema), parser.reads_lines)
    return sorted(found, key=lambda each: (each.line or 0, each.column or 0))[:MOST_FAULTS]


def solve(
    problem: Problem[Any], source: Source, limit: int
) -> tuple[Iterator[bytes], list[Diagnostic]]:
    """Return the answer's blocks and the warnings. Raise `Rejected` if any case is invalid."""
    if not defines(problem, "answer_size"):
        parser = Parser(problem, source)
        blocks = _answer_blocks(problem, (parsed.case for parsed in parser), limit)
        return _spooled(blocks), parser.warnings
    if source.size > _KEEP_CASES_UP_TO and limit > 2 * _MOST_HELD:
        return _solve_while_reading(problem, source, limit)
    valid = validate(problem, source, limit)
    return valid.answer(limit), valid.warnings


def _solve_while_reading(
    problem: Problem[Any], source: Source, limit: int
) -> tuple[Iterator[bytes], list[Diagnostic]]:
    """Solve while validating, reading the input once unless the answer is too large to hold."""
    parser = Parser(problem, source)
    valid: ValidatedInput | None = None

    def cases() -> Iterator[Case]:
        nonlocal valid
        size = 0
        for case, _ in parser:
            size += problem.answer_size(case)
            if size > _MOST_HELD and valid is None:
                valid = validate(problem, source, limit)
            yield case

    blocks, held = _answer_blocks(problem, cases(), limit), []
    try:
        while valid is None and (block := next(blocks, None)) is not None:
            held.append(block)
    except ProblemError:
        validate(problem, source, limit)  # a fault in the input is reported before the solver's
        raise
    return chain(held, blocks), (valid or parser).warnings


def small_answer(problem: Problem[Any], source: Source) -> bytes | None:
    """Return the whole answer, or None if the input causes a warning.

    Raise `Rejected` if the input is invalid, or if the answer is too large to hold in memory.
    """
    parser = Parser(problem, source)
    answer = b"".join(_answer_blocks(problem, (parsed.case for parsed in parser), _MOST_HELD))
    return None if parser.warnings else answer


def _answer_blocks(problem: Problem[Any], cases: Iterable[Case], limit: int) -> Iterator[bytes]:
    pending: list[bytes] = []
    size = sent = 0
    for number, case in enumerate(cases, 1):
        for piece in _answer_to_case(problem, case, number):
            pending.append(piece)
            size += len(piece)
            if size > limit:
                raise _too_large(Text("the answer has more than {size}", size=byte_size(limit)))
            if size - sent >= BLOCK_SIZE:
                yield b"".join(pending)
                pending, sent = [], size
    yield b"".join(pending)


def _answer_to_case(problem: Problem[Any], case: Case, number: int) -> Iterator[bytes]:
    try:
        if problem.heading or problem.blank_line_between_cases:
            yield _preamble(problem, number)
        result = problem.solve(case)
        if result is None:
            raise ProblemError(
                Text("{problem}'s solve must return or yield its answer", problem=problem.name)
            )
        is_one = isinstance(result, (str, bytes)) or not hasattr(result, "__iter__")
        lines: Any = [result] if is_one else result
        for line in lines:
            yield line if isinstance(line, bytes) else f"{line}\n".encode()
    except (Exception, SystemExit) as cause:
        raise problem_error(problem.name, cause) from cause


def _preamble(problem: Problem[Any], number: int) -> bytes:
    """Return the blank line and the heading that come before a case's answer, if any do."""
    gap = "\n" if number > 1 and problem.blank_line_between_cases else ""
    heading = problem.heading.format(number) + "\n" if problem.heading else ""
    return (gap + heading).encode()


def _spooled(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Run `blocks` to the end and then replay them, since the last case may be invalid."""
    first, second = next(blocks), next(blocks, None)
    if second is None:
        return iter([first])
    spool = SpooledTemporaryFile(_SPOOL_IN_MEMORY)  # noqa: SIM115  (`replay` closes it)
    for block in chain([first, second], blocks):
        spool.write(block)

    def replay() -> Iterator[bytes]:
        with spool:
            spool.seek(0)
            yield from iter(lambda: spool.read(BLOCK_SIZE), b"")

    return replay()


def _too_large(how_large: str) -> Rejected:
    message = Text("{how_large}, which is past the limit", how_large=how_large)
    hint = Text("split the input, or raise the setting max_answer_size")
    return Rejected([error("answer-too-large", message, hint=hint)])
