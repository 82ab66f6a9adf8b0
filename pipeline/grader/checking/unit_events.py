"""The protocol between the judge and a runner of unit tests in the sandbox.

The request, on stdin, is lines: a random token; `list` or `run`; and then the files or the classes
to list, or the keys of the tests to run. Each event is a line on stdout: the token, and then JSON.
So what a student's code prints is no event, and belongs to the test that is running.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from pipeline.reading.source import Source


class Frame(BaseModel):
    """A line of the teacher's code at which a test failed."""

    model_config = ConfigDict(defer_build=True)

    file: str
    line: int
    values: dict[str, str] = {}  # of its variables, as they would be written


class Event(BaseModel):
    """One thing that a runner says. A listing has `test` and `broken`; a run, `start` and `end`."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    event: Literal["test", "broken", "start", "end", "done"]
    key: str = ""  # `FILE::Class::function` or `Class::method`, with `#2` for its second run
    # "faulty" means that the test itself is at fault, and not the student's code.
    outcome: Literal["passed", "failed", "error", "skipped", "faulty"] = "error"
    seconds: float | None = None  # of CPU, since the runner started
    label: str = ""  # its parameters, as the runner shows them
    file: str = ""  # this and the next two say where a listed test is defined
    owner: str = ""
    function: str = ""
    trace: str = ""  # an error, with only the student's frames
    frames: list[Frame] = []  # the innermost first
    parameters: dict[str, str] = {}
    message: str = ""  # of a failed assertion
    own_words: str = ""  # the part of that message that the teacher wrote
    first: str | None = None  # the values that it compared, in the order in which it was given them
    operator: str = ""
    second: str | None = None


class EventWithOutput(NamedTuple):
    """A runner's event, with what the tests printed between the previous event and this one."""

    event: Event
    printed: bytes


class RunnerRequest:
    """A request to list or to run tests. It knows its own events by their token."""

    def __init__(self, action: Literal["list", "run"], words: Sequence[str]) -> None:
        self._token = secrets.token_hex(16)
        self.stdin = Source("\n".join([self._token, action, *words]).encode())

    def events_in(self, output: Source) -> list[EventWithOutput]:
        """Return the events in a run's output, less a last one that was cut short."""
        printed, *pieces = output.read(0, output.size).split(f"\n{self._token}".encode())
        events = []
        for line, _, rest in (each.partition(b"\n") for each in pieces):
            with suppress(ValidationError):
                events.append(EventWithOutput(Event.model_validate_json(line), printed))
            printed = rest
        return events
