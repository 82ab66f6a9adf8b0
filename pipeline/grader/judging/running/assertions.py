"""Turns the end of a unit test into its result: the call, and the expected and actual values."""

import re

from pipeline.compare.verdicts import Excerpt, FailureKind
from pipeline.compare.views import ending_of
from pipeline.grader.checking.crashes import line_in
from pipeline.grader.checking.runs import compiler_words, out_of_memory, unbuilt
from pipeline.grader.checking.unit_events import Event, EventWithOutput
from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.grader.judging.run_results import Assertion, TestResult, judge_error, outcome
from pipeline.grader.judging.running.missing_names import missing_name
from pipeline.grader.judging.running.outputs import output_digest_of
from pipeline.grader.programs.harnesses import test_outline
from pipeline.grader.programs.harnesses.call_sites import CallSite, call_at
from pipeline.grader.sandbox.calls import UNBUILT
from pipeline.grader.sandbox.program import Program
from pipeline.messages.display import shortened
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.reading.source import Source

_ADDRESS = re.compile(r" at 0x[0-9a-f]+|@[0-9a-f]{5,8}\b")
_LONGEST, _LONGEST_IN_NOTE = 1000, 80
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_EXPECTATIONS = {
    "!=": Text("anything but {value}"),
    "is not": Text("anything but {value}"),
    "<": Text("less than {value}"),
    "<=": Text("at most {value}"),
    ">": Text("more than {value}"),
    ">=": Text("at least {value}"),
    "in": Text("one of {value}"),
    "not in": Text("none of {value}"),
}
_CONTAINER_EXPECTATIONS = {
    "in": Text("something with {value}"),
    "not in": Text("something without {value}"),
}


def unit_test_result(
    name: str, end: EventWithOutput, job: EvaluationJob, built: Program
) -> TestResult:
    """Return a unit test's result, from the runner's event and what the test printed."""
    event, own = end.event, job.program
    if event.outcome == "passed":
        return outcome(name, "AC")
    if event.outcome == "skipped":
        return outcome(name, "WA", note("test-skipped", "the test was skipped, so it did not pass"))
    if event.outcome == "faulty":
        said = Text("the test itself has a mistake ({error})", error=event.trace)
        return outcome(name, "JE", judge_error(said))
    printed = ending_of(Source(end.printed)) if end.printed.strip() else None
    if UNBUILT in event.trace:
        words = compiler_words(event.trace)
        missing = missing_name(words, own)
        kind = FailureKind.MISSING_NAME if missing else None
        return outcome(
            name, "CE", missing or unbuilt(event.trace).note, failure_kind=kind, stderr=words
        )
    site = _call_site(event, own, built)
    if event.outcome == "error":
        return _result_of_error(name, event.trace, site.call, printed, job)
    assertion = _assertion(event, site, is_expected_first=own.language.names_by_class)
    digest = output_digest_of([(assertion.actual or assertion.message).encode()])
    return outcome(
        name, "WA", _note_on(assertion), assertion=assertion, got=printed, output_digest=digest
    )


def _call_site(event: Event, own: Program, built: Program) -> CallSite:
    """Return the call of the student's code that failed, trying the innermost frame first."""
    names = {
        e.name
        for outline in own.outlines().values()
        for e in outline.definitions
        if e.is_member or not e.scope
    }
    sites = (
        call_at(outline, frame.line, names, frame.values, event.parameters, event.label)
        for frame in event.frames
        if (outline := test_outline(built, frame.file))
    )
    return next((each for each in sites if each.call), CallSite())


def _result_of_error(
    name: str, trace: str, call: str, printed: Excerpt | None, job: EvaluationJob
) -> TestResult:
    own, trace = job.program, shortened(trace, 3 * _LONGEST)
    if own.language.out_of_memory and re.search(own.language.out_of_memory, trace):
        said = out_of_memory(job.exercise.limits.memory_mb(own.language))
        return outcome(name, "MLE", said, failure_kind=FailureKind.MEMORY_LIMIT)
    line = line_in(trace, own.files)
    missing = None if line else missing_name(trace, own)
    exception = next((e for e in trace.splitlines() if e[:1].strip() and "Traceback" not in e), "")
    said = note("exception", "it stopped on an error: {exception}", exception=exception)
    if call:
        said = note(
            "call-raised",
            "`{call}` stopped on an error: {exception}",
            call=_short(call),
            exception=exception,
        )
    return outcome(
        name,
        "RE",
        missing or said,
        failure_kind=FailureKind.MISSING_NAME if missing else FailureKind.EXCEPTION,
        assertion=Assertion(call=call) if call and not missing else None,
        got=printed,
        stderr="" if missing else trace,
        crashed_at=line,
    )


def _assertion(event: Event, site: CallSite, is_expected_first: bool) -> Assertion:
    """Return what a failed assertion checked. The actual value is on the side of the call."""
    message = _shown(event.message)
    if event.first is None or event.second is None or not site.compares:
        return Assertion(call=site.call, message=message)
    first, second, operator = (_shown(event.first), _shown(event.second), event.operator)
    is_actual_first = not is_expected_first if site.is_first is None else site.is_first
    actual, wanted = (first, second) if is_actual_first else (second, first)
    expectations = _EXPECTATIONS if is_actual_first else _EXPECTATIONS | _CONTAINER_EXPECTATIONS
    words = expectations.get(operator if is_actual_first else _MIRRORED.get(operator, operator))
    are_values_enough = max(len(first), len(second)) <= _LONGEST_IN_NOTE and first != second
    return Assertion(
        call=site.call,
        expected=Text(words.template, value=wanted) if words else wanted,
        actual=actual,
        message=_shown(event.own_words) if are_values_enough else message,
    )


def _note_on(assertion: Assertion) -> Note:
    call = _short(assertion.call)
    if assertion.actual is None or assertion.expected is None:
        message = assertion.message.partition("\n")[0] or Text("an assertion is false")
        if call:
            return note(
                "check-failed", "a check on `{call}` fails: {message}", call=call, message=message
            )
        return note("assertion-failed", "a check fails: {message}", message=message)
    expected = assertion.expected
    wanted = expected.with_strings(_short) if isinstance(expected, Text) else _short(expected)
    values = {"wanted": wanted, "actual": _short(assertion.actual)}
    if call:
        return note(
            "wrong-value", "with `{call}`, expected {wanted}, but got {actual}", call=call, **values
        )
    return note("other-value", "expected {wanted}, but got {actual}", **values)


def _short(text: str) -> str:
    return shortened(text, _LONGEST_IN_NOTE)


def _shown(text: str) -> str:
    """Return a text without objects' addresses, which tell nothing and differ between students."""
    return shortened(_ADDRESS.sub("", text), _LONGEST)
