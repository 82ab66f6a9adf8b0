"""Reads a whole input as a problem's cases, or says what is wrong with it."""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from math import inf
from typing import Any, NoReturn

from pipeline.errors import ProblemError
from pipeline.kit.case_reader import CaseReader
from pipeline.kit.conversion import UNREADABLE, convert, is_placeholder
from pipeline.kit.explaining import explain
from pipeline.kit.line_reader import LineReader
from pipeline.kit.problem import ClosedBy, Counted, OneCase, Problem, UntilEnd, problem_error
from pipeline.kit.quick_reader import Parsed, QuickReader
from pipeline.kit.shapes import kinds_in
from pipeline.kit.state import Fault, ParseState, StopParsing
from pipeline.kit.validation import broken_rules
from pipeline.messages.text import Text
from pipeline.reading.cursor import Cursor
from pipeline.reading.diagnostics import MOST_FAULTS, Diagnostic, Rejected, error, warning
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.numbers import NumberCursor
from pipeline.reading.source import Source
from pipeline.reading.words import WordCursor

_SMALL_CASE = 200  # tokens; after such a case, the quick reader is tried


class _Progress(IntEnum):
    """How far a pass over the input got before it ended."""

    STOPPED = 0  # inside a case
    LAST_CASE = 1  # the cases were read, but the closing line is missing or data follows
    END = 2


class Parser:
    """An iterable of an input's cases. An invalid input raises `Rejected`, maybe after some."""

    def __init__(self, problem: Problem[Any], source: Source, by_lines: bool = False) -> None:
        self._problem = problem
        self._source = source
        self._by_lines = by_lines
        self._errors: list[Diagnostic] = []
        self._progress = _Progress.STOPPED
        self.count = 0
        self._most_cases: float = 1 if isinstance(problem.cases, OneCase) else inf
        kinds, framing = kinds_in(problem.schema), problem.cases
        terminator = framing.terminator.encode().split() if isinstance(framing, ClosedBy) else []
        self._cursor: Cursor
        self._cursor = WordCursor(source) if str in kinds else NumberCursor(source, float in kinds)
        self._state = ParseState(
            self._cursor,
            has_many_cases=not isinstance(framing, OneCase),
            terminator=terminator,
            has_words=str in kinds,
        )
        self._quick = None
        if isinstance(self._cursor, NumberCursor) and not by_lines:
            self._quick = QuickReader(problem.schema, self._cursor, terminator)

    def __iter__(self) -> Iterator[Parsed]:
        if kind := binary_kind(self._source):
            hint = Text("save it as plain text")
            raise Rejected(
                [error("not-text", Text("the file is {kind}, not text", kind=kind), hint=hint)]
            )
        yield from self._cases()
        if self._errors:
            raise Rejected(_without_cascading_errors(self._likeliest_errors())[:MOST_FAULTS])

    def starts_with_clean_cases(self, cases: int) -> bool:
        """Return whether the first `cases` cases have no fault or warning. Read no further."""
        with suppress(StopParsing):
            return all(self._read_case() for _ in range(cases)) and not self._cursor.warnings
        return False

    @property
    def warnings(self) -> list[Diagnostic]:
        return sorted(self._cursor.warnings.values(), key=lambda each: each.line or 0)

    @property
    def is_whole(self) -> bool:
        """Whether the input is certainly complete: appending could not give another valid one."""
        if isinstance(self._problem.cases, UntilEnd) or self._state.is_open_ended:
            return False
        return isinstance(self._problem.cases, ClosedBy) or self._cursor.ends_cleanly

    @property
    def reads_lines(self) -> bool:
        """Whether any field was read as a whole line of text."""
        return self._state.reads_lines

    def _cases(self) -> Iterator[Parsed]:
        with suppress(StopParsing):
            if not self._cursor.peek(1):
                has_title = "title" in self._cursor.warnings
                said = Text("the file has no numbers") if has_title else Text("the file is empty")
                self._stop(None, "empty", said)
            for _ in self._case_starts():
                self.count += 1
                start = self._cursor.position
                parsed = self._read_case()
                if parsed and not self._errors:
                    yield parsed
                    is_small = self._cursor.position - start <= _SMALL_CASE
                    if self._quick and is_small and not self._state.lost_alignment:
                        for parsed in self._quick.cases(self._most_cases - self.count):
                            self.count += 1
                            yield parsed
            self._check_end()

    def _case_starts(self) -> Iterator[None]:
        """Yield whenever a case is to be read next. Consume the count or the closing line."""
        cursor, state = self._cursor, self._state
        match self._problem.cases:
            case OneCase():
                yield
            case UntilEnd():
                while cursor.peek(1):
                    yield
            case Counted(at_most):
                count = convert(cursor.peek(1)[0], int)
                cursor.take(1)
                if not isinstance(count, int) or not 1 <= count <= at_most:
                    self._stop(
                        0,
                        "out-of-bounds",
                        Text("the number of cases must be 1 to {at_most}", at_most=at_most),
                    )
                self._most_cases = count
                while self.count < count:
                    if not cursor.peek(1):
                        message = Text(
                            "the file ends after {done} of its {count} cases",
                            done=self.count,
                            count=count,
                        )
                        self._stop(None, "too-few-values", message)
                    yield
            case ClosedBy(terminator):
                while not state.at_terminator():
                    rest = cursor.peek(len(state.terminator))
                    if len(rest) < len(state.terminator) and not any(convert(t, int) for t in rest):
                        self._progress = _Progress.LAST_CASE
                        self._stop_without_terminator(terminator, is_begun=bool(rest))
                    yield
                cursor.take(len(state.terminator))
                if not self.count:
                    message = Text(
                        "there is only the closing {terminator}, so the answer is empty",
                        terminator=terminator,
                    )
                    cursor.warnings["no-cases"] = warning("no-cases", message)

    def _read_case(self) -> Parsed | None:
        """Read and validate the next case. If it is invalid, record why and return None."""
        schema, state = self._problem.schema, self._state
        self._cursor.forget()
        state.faults, state.is_case_aligned = [], True
        reader = (LineReader if self._by_lines else CaseReader)(schema, state)
        crash: BaseException | None = None
        is_complete = False
        try:
            schema.read(reader)
            is_complete = True
            if self._cursor.position == reader.start:
                raise ProblemError(Text("{schema}.read reads nothing", schema=schema.__name__))
            if not state.faults:
                return Parsed(schema.model_validate(reader.fields), reader.fields)
        except StopParsing:
            pass
        except (Rejected, OSError):
            raise
        except (Exception, SystemExit) as cause:
            crash = cause
        self._add_errors(reader, is_complete, crash)
        return None

    def _add_errors(
        self, reader: CaseReader, is_complete: bool, crash: BaseException | None
    ) -> None:
        """Record why a case is invalid. Stop the pass if the next case's start is in doubt.

        `crash` is what its `read` or its validation raised. If the input does not explain it, it is
        the problem's fault.
        """
        state = self._state
        broken = broken_rules(reader.schema, reader.fields)
        if not broken and not state.faults:
            assert crash or self._by_lines
            raise problem_error(self._problem.name, crash) if crash else StopParsing
        # A count that breaks a rule makes all that was read with it doubtful.
        counts = [rule for rule in broken if len(rule["loc"]) == 1 and type(rule["input"]) is int]
        if self._by_lines:
            counts = [rule for rule in counts if not is_placeholder(rule["input"])]
        elif counts and not (is_complete and state.is_case_aligned):
            broken, is_complete = counts, False
            state.faults = [each for each in state.faults if each.code != "too-few-values"]
        faults = explain(reader, broken, state.faults)[: MOST_FAULTS - len(self._errors)]
        case = self.count if state.has_many_cases else None
        self._errors += [state.diagnostic(fault, case) for fault in faults]
        if state.met_terminator:
            self._progress = _Progress.END
        is_lost = not is_complete or (counts and not state.is_case_aligned)
        if is_lost or len(self._errors) >= MOST_FAULTS:
            raise StopParsing

    def _check_end(self) -> None:
        self._progress = _Progress.END
        if self._cursor.take(1).ends:
            self._progress = _Progress.LAST_CASE
            framing = self._problem.cases
            if isinstance(framing, ClosedBy):
                message = Text(
                    "data follows the closing {terminator}", terminator=framing.terminator
                )
                hint = Text("if two files were joined, keep only the last closing line")
            else:
                message = Text("data follows the end of the input")
                hint = Text("check the counts above it")
            self._stop(self._cursor.position - 1, "trailing-data", message, hint)

    def _stop_without_terminator(self, terminator: str, is_begun: bool) -> NoReturn:
        message = Text("the closing {terminator} is missing", terminator=terminator)
        if is_begun:
            message = Text("the closing {terminator} is cut short", terminator=terminator)
        hint = Text("end the file with the line {terminator}", terminator=terminator)
        self._stop(None, "no-terminator", message, hint)

    def _stop(self, at: int | None, code: str, message: str, hint: str | None = None) -> NoReturn:
        self._errors.append(self._state.diagnostic(Fault(at, code, message, hint), None))
        raise StopParsing

    def _likeliest_errors(self) -> list[Diagnostic]:
        """Return the errors of this pass, or those of a pass by lines if they explain more.

        This blames the line that lacks a number, rather than its effect many lines later.
        """
        if self._progress == _Progress.END and not self._state.lost_alignment:
            return self._errors
        by_lines = Parser(self._problem, self._source, by_lines=True)
        for _ in by_lines._cases():
            pass
        state, errors = by_lines._state, by_lines._errors
        is_miscounted = [each.code in ("wrong-count", "lost-spaces") for each in errors]
        is_lost = state.doubts_counts or (
            by_lines._progress is _Progress.STOPPED and len(errors) < MOST_FAULTS
        )
        if is_lost and any(is_miscounted):  # the errors after the first such line are unreliable
            by_lines._errors = errors[: is_miscounted.index(True) + 1]
        return by_lines._errors if by_lines._explains_better_than(self) else self._errors

    def _explains_better_than(self, by_tokens: "Parser") -> bool:
        state = self._state
        if not state.miscounted_lines or not self._errors:
            return state.met_terminator
        if self._progress < _Progress.END and state.aligned_lines < state.miscounted_lines:
            return False  # the file is not laid out in lines at all
        if max(self._progress, by_tokens._progress) > _Progress.STOPPED:
            # Prefer the pass that got further, and then the one with fewer errors.
            if self._progress != by_tokens._progress:
                return self._progress > by_tokens._progress
            return len(self._errors) <= len(by_tokens._errors)
        return len(self._errors) >= MOST_FAULTS or not by_tokens._state.regained_alignment


def _without_cascading_errors(errors: list[Diagnostic]) -> list[Diagnostic]:
    """Drop the errors about counts that an unreadable token may have caused.

    Such a token may stand for any number of values.
    """
    lines = {each.line for each in errors if each.code in UNREADABLE}
    return [
        each
        for each in errors
        if not (lines and each.code in ("too-few-values", "trailing-data"))
        and not (each.code == "wrong-count" and each.line in lines)
    ]
