"""Describes why a pytest or unittest test failed, as the fields of an `end` event."""

from __future__ import annotations

import linecache
import re
import traceback
from types import FrameType
from typing import Any, NamedTuple

from .student import MissingName, StudentModules
from .tracebacks import last_line, own_traceback

LONGEST_VALUE = 600
_PLAIN = (int, float, complex, str, bytes, type(None), list, tuple, dict, set, frozenset, range)
_MOST_VALUES = 30


class ComparedValues(NamedTuple):
    """Two values that a test compared, each as Python shows it."""

    first: str
    operator: str
    second: str


# For each of unittest's assertions: its names for the values, or Python's own for a constant.
_ASSERTIONS = {
    "assertEqual": ComparedValues("first", "==", "second"),
    "assertAlmostEqual": ComparedValues("first", "==", "second"),
    "assertCountEqual": ComparedValues("first", "==", "second"),
    "assertNotEqual": ComparedValues("first", "!=", "second"),
    "assertListEqual": ComparedValues("list1", "==", "list2"),
    "assertTupleEqual": ComparedValues("tuple1", "==", "tuple2"),
    "assertSetEqual": ComparedValues("set1", "==", "set2"),
    "assertDictEqual": ComparedValues("d1", "==", "d2"),
    "assertSequenceEqual": ComparedValues("seq1", "==", "seq2"),
    "assertMultiLineEqual": ComparedValues("first", "==", "second"),
    "assertIs": ComparedValues("expr1", "is", "expr2"),
    "assertIn": ComparedValues("member", "in", "container"),
    "assertNotIn": ComparedValues("member", "not in", "container"),
    "assertLess": ComparedValues("a", "<", "b"),
    "assertLessEqual": ComparedValues("a", "<=", "b"),
    "assertGreater": ComparedValues("a", ">", "b"),
    "assertGreaterEqual": ComparedValues("a", ">=", "b"),
    "assertTrue": ComparedValues("expr", "==", "True"),
    "assertFalse": ComparedValues("expr", "==", "False"),
    "assertIsNone": ComparedValues("obj", "is", "None"),
}


def shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:  # the student's own class may have a broken __repr__
        text = f"<{type(value).__name__}>"
    return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…"


def plain_values(variables: dict[str, Any]) -> dict[str, str]:
    """Return how each variable would be written, for those of Python's own types."""
    names = [name for name, value in variables.items() if isinstance(value, _PLAIN)]
    return {name: shown(variables[name]) for name in names[:_MOST_VALUES] if name.isidentifier()}


def failure_of(
    error: BaseException,
    student: StudentModules,
    compared: ComparedValues | None = None,
    parameters: dict[str, str] | None = None,
) -> dict[str, Any]:
    """Describe an error. `parameters` are the test's, from before any call could change them."""
    places = list(traceback.walk_tb(error.__traceback__))
    frames = [frame for frame, _ in places]
    is_students = any(each.f_code.co_filename.startswith(student.folder) for each in frames)
    is_assertion = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    in_tests = [
        {
            "file": frame.f_code.co_filename[len(student.tests) :],
            "line": line,
            "values": plain_values(frame.f_locals),
        }
        for frame, line in reversed(places)
        if student.is_in_tests(frame.f_code)
    ]
    found: dict[str, Any] = {"frames": in_tests[:_MOST_VALUES], "parameters": parameters or {}}
    if isinstance(error, MissingName):
        return {**found, "outcome": "error", "trace": f"NameError: {error}"}
    if not is_students and _is_fault_of_test(error, frames[-1:], student):
        return {**found, "outcome": "faulty", "trace": type(error).__name__}
    if is_students or not is_assertion:
        return {**found, "outcome": "error", "trace": own_traceback(error, student.folder)}
    message = last_line(error).partition(": ")[2]
    own_words = f"\n{message}".partition("\nassert ")[0].strip()
    if asserting := next((each for each in frames if _is_of_unittest(each)), None):
        compared = _compared_in(asserting)
        own_words = _own_words(message, asserting)
    found.update(outcome="failed", message=message, own_words=own_words[:LONGEST_VALUE])
    return {**found, **compared._asdict()} if compared else found


def _is_fault_of_test(
    error: BaseException, innermost: list[FrameType], student: StudentModules
) -> bool:
    """Return whether no student could mend an error: an unknown fixture, or a test's own typo."""
    if type(error) is NameError and innermost and student.is_in_tests(innermost[0].f_code):
        source = "".join(linecache.getlines(innermost[0].f_code.co_filename))
        return not re.search(r"\b(?:exec|globals)\(", source)  # which may bring in the student's
    return type(error).__name__ == "FixtureLookupError"


def _is_of_unittest(frame: FrameType) -> bool:
    return frame.f_code.co_name in _ASSERTIONS and "__unittest" in frame.f_globals


def _own_words(message: str, assertion: FrameType) -> str:
    """Return the teacher's part of unittest's message, which follows its own and a ` : `."""
    given = str(assertion.f_locals.get("msg") or "")
    is_rewritten = given == message  # some assertions put the whole message in `msg`
    return message.partition(" : ")[2] if is_rewritten else given


def _compared_in(frame: FrameType) -> ComparedValues:
    first, operator, second = _ASSERTIONS[frame.f_code.co_name]
    values = frame.f_locals
    return ComparedValues(
        shown(values.get(first)), operator, shown(values[second]) if second in values else second
    )
