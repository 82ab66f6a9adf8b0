"""Checks an output with the `check` of a problem that has several right answers."""

from typing import Any

from pipeline.checking.verdicts import Mismatch
from pipeline.checking.views import spot_at, tidy_lines
from pipeline.errors import ProblemError
from pipeline.kit.answer import Answer, Malformed
from pipeline.kit.parser import Parser
from pipeline.kit.problem import Problem, failure_of
from pipeline.messages.notes import Note, note
from pipeline.problems.loading import file_of
from pipeline.reading.source import Source


def check(problem: Problem[Any], given: Source, got: Source) -> Mismatch | None:
    reason = _objection(problem, given, got)
    if reason is None:
        return None
    return Mismatch("WA", reason, got=spot_at(tidy_lines(got), 0).excerpt())


def _objection(problem: Problem[Any], given: Source, got: Source) -> Note | None:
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
