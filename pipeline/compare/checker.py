"""Checks an output with the `check` of a problem that has several right answers."""

from typing import Any

from pipeline.compare.verdicts import Mismatch
from pipeline.errors import ProblemError
from pipeline.kit.answer import Answer, Malformed
from pipeline.kit.parser import Parser
from pipeline.kit.problem import Problem, problem_error
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.loading import file_of
from pipeline.reading.source import Source


def check(problem: Problem[Any], given: Source, got: Source) -> Mismatch | None:
    """Return why the problem's checker refuses `got` for the input `given`, or None."""
    reason = _first_fault(problem, given, got)
    return Mismatch("WA", reason) if reason else None


def _first_fault(problem: Problem[Any], given: Source, got: Source) -> Note | None:
    answer = Answer(got)
    for number, (case, _) in enumerate(Parser(problem, given), 1):
        try:
            heading = problem.heading.format(number)
            if heading and (line := answer.line()) != heading:
                return note(
                    "checker-wants-heading",
                    "case {case}: expected the line '{expected}', got '{got}'",
                    case=number,
                    expected=heading,
                    got=line,
                )
            reason = problem.check(case, answer)
        except Malformed as fault:
            return _malformed(fault, number)
        except (Exception, SystemExit) as cause:
            raise problem_error(problem.name, cause) from cause
        if reason is not None:
            if not isinstance(reason, str):  # True or False could be meant either way
                raise ProblemError(
                    Text("{file}: check must return a reason, or None", file=file_of(problem))
                )
            return note("checker", "case {case}: {reason}", case=number, reason=reason)
    extra = answer.peek()
    if extra is None:
        return None
    return note("checker-wants-end", "the output goes on after the last case: '{got}'", got=extra)


def _malformed(fault: Malformed, case: int) -> Note:
    if fault.got is None:
        return note("checker-wants-more", "case {case}: the output ends too soon", case=case)
    values = {"case": case, "got": fault.got}
    if fault.wanted == "integer":
        return note(
            "checker-wants-integer", "case {case}: expected an integer, got '{got}'", **values
        )
    return note("checker-wants-decimal", "case {case}: expected a number, got '{got}'", **values)
