"""Describes a crash in words, and finds its line in the student's source."""

import re
import signal
from collections.abc import Collection

from pipeline.compare.verdicts import FailureKind, Mismatch, SourceLine
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_BAD_ADDRESS = Text("it used memory that is not its own")
_UNDEFINED = Text("it reached code whose result is undefined")
_MEANINGS: dict[int, Text] = {
    signal.SIGSEGV: _BAD_ADDRESS,
    signal.SIGBUS: _BAD_ADDRESS,
    signal.SIGFPE: Text("it divided an integer by zero"),
    signal.SIGABRT: Text("it damaged its own memory, or called `abort`"),
    signal.SIGILL: _UNDEFINED,
    signal.SIGTRAP: _UNDEFINED,
}
_SIGNAL_NAMES = {each.value: each.name for each in signal.Signals}
_ABORTS = {  # keyed by what the C library prints before it aborts
    "terminate called": Text("an exception was not caught"),
    "Assertion `": Text("an `assert` failed"),
}
_EXCEPTION = re.compile(r"^.*\b\w*(?:Error|Exception|terminate called)\b.*$", re.M)
_PYTHON_EXCEPTION = re.compile(r'^  File ".*\n(?:  .*\n){0,4}(\S.*)', re.M)  # it may have any name
# Python lists the innermost call last; all others list it first.
_PYTHON_FRAME = re.compile(r'File "(?P<file>[^"\n]+)", line (?P<line>\d{1,7})')
_FRAME = r"(?<![\w.-])(?P<file>{files})(?::| line )(?P<line>\d{{1,7}}+)(?!: \w*Warning)"
_PASCAL_FRAME = re.compile(r"line (?P<line>\d{1,7}) of (?P<file>.+)")
_OUR_FRAME = re.compile(
    r'(?m)^  File "(?:(?:.*/)?\.run\.py|<frozen .*|.*/runpy\.py)", .*\n(?:    .*\n)*'
)


def without_our_frames(errors: str) -> str:
    """Return a traceback less the frames of the script that starts a Python driver."""
    return _OUR_FRAME.sub("", errors)


def crash_of(status: int, errors: str) -> Mismatch:
    """Return why a run is `RE`. `status` is its exit status, or minus the signal that ended it."""
    if status < 0:
        meaning = _MEANINGS.get(-status, Text("the system stopped it"))
        if -status == signal.SIGABRT:
            meaning = next((text for sign, text in _ABORTS.items() if sign in errors), meaning)
        name = _SIGNAL_NAMES.get(-status, str(-status))
        said = note("signal", "it crashed: {meaning} ({signal})", meaning=meaning, signal=name)
        return Mismatch("RE", said, failure_kind=FailureKind.SIGNAL)
    named = [line for line in _EXCEPTION.findall(errors) if not line[0].isspace()]
    if lines := _PYTHON_EXCEPTION.findall(errors) or named:
        said = note(
            "exception", "it stopped on an error: {exception}", status=status, exception=lines[-1]
        )
        return Mismatch("RE", said, failure_kind=FailureKind.EXCEPTION)
    said = note("exit-status", "it ended with exit status {status}, not 0", status=status)
    return Mismatch("RE", said, failure_kind=FailureKind.EXIT_STATUS)


def line_in(errors: str, files: Collection[str]) -> SourceLine | None:
    """Return the innermost line of a trace that is in one of `files`."""
    frame = _FRAME.format(files="|".join(map(re.escape, files)))
    frames = [
        *reversed(list(_PYTHON_FRAME.finditer(errors))),
        *re.finditer(frame, errors),
        *_PASCAL_FRAME.finditer(errors),
    ]
    own = (each for each in frames if each["file"] in files)
    return next((SourceLine(file=each["file"], line=int(each["line"])) for each in own), None)
