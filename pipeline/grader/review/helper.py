"""A process of its own for work that forks, since forking is not safe among a server's threads."""

import threading
from collections.abc import Callable
from typing import Generic, NamedTuple, Self, TypeVar

from pipeline.errors import PipelineError, UsageError
from pipeline.messages.foreign import cause_of
from pipeline.pool.local import Lost, Workers

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class _Refused(NamedTuple):
    reason: str


class Helper(Generic[_Task, _Result]):
    """Calls `function` on one task at a time. Enter it before any thread starts."""

    def __init__(
        self, function: Callable[[_Task], _Result], finish: Callable[[], None] | None = None
    ) -> None:
        self._function, self._turn = function, threading.Lock()
        self._workers = Workers[_Task, _Result | _Refused](self._answer, finish)

    def __enter__(self) -> Self:
        self._workers.keep_one_ready()
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def call(self, task: _Task) -> _Result:
        """Return the function's result. Raise `UsageError`, with the cause, if it has none."""
        with self._turn:
            self._workers.start(task)
            while not (finished := self._workers.collect(3600)):
                pass
        ((_, result),) = finished
        if isinstance(result, Lost | _Refused):
            raise UsageError(result.reason)
        return result

    def _answer(self, task: _Task) -> _Result | _Refused:
        try:
            return self._function(task)
        except (PipelineError, OSError) as fault:
            return _Refused(cause_of(fault))
