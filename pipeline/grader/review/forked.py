"""Runs work that forks in a process of its own, since a server with threads cannot fork safely."""

import threading
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

from pipeline.errors import PipelineError, UsageError
from pipeline.messages.foreign import cause_of
from pipeline.pool.local import Lost, Workers

_Object = TypeVar("_Object")
_Result = TypeVar("_Result")


class _Refused(NamedTuple):
    reason: str


class ForkedObject(Generic[_Object]):
    """Holds an object in another process. Enter it before any thread starts."""

    def __init__(self, held: _Object, finish: Callable[[], None] | None = None) -> None:
        self._object, self._turn = held, threading.Lock()
        self._workers = Workers(self._answer, finish)

    def __enter__(self) -> Self:
        self._workers.keep_one_ready()
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def call(self, function: Callable[[_Object], _Result]) -> _Result:
        """Call a function on the object, one at a time. Raise `UsageError` if it fails."""
        with self._turn:
            self._workers.start(function)
            while not (finished := self._workers.collect(3600)):
                pass
        ((_, result),) = finished
        if isinstance(result, Lost | _Refused):
            raise UsageError(result.reason)
        return cast(_Result, result)

    def _answer(self, function: Callable[[_Object], Any]) -> Any:
        try:
            return function(self._object)
        except (PipelineError, OSError) as fault:
            return _Refused(cause_of(fault))
