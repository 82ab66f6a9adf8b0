"""Pauses the daemon while its folders cannot be used, and logs that once."""

import time
from collections.abc import Callable

from structlog.typing import FilteringBoundLogger

from pipeline.messages.display import printable

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 5


class Pause:
    """The daemon's pause after a failure. A failure is ignored while `is_expected()`."""

    def __init__(self, log: FilteringBoundLogger, is_expected: Callable[[], bool]) -> None:
        self._log = log
        self._is_expected = is_expected
        self._seconds = 0.0
        self.reason: str | None = None
        self.paused_until = 0.0  # on the monotonic clock

    @property
    def is_paused(self) -> bool:
        return time.monotonic() < self.paused_until

    def note_failure(self, reason: str, pauses: bool = True) -> None:
        """Record a failure. With `pauses`, also pause, for longer each time up to a bound."""
        if self._is_expected():
            return
        if self.reason is None:
            self._log.error("paused", reason=printable(reason), hint="inputs are kept")
        self.reason = printable(reason)
        if pauses and not self.is_paused:
            self._seconds = min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, 2 * self._seconds))
            self.paused_until = time.monotonic() + self._seconds

    def note_success(self, is_over: bool) -> None:
        """End the pause, since something was written.

        The failure is forgotten only if it `is_over`, which means that no job still waits for room.
        """
        self._seconds = self.paused_until = 0
        if is_over and self.reason:
            self._log.info("resumed")
            self.reason = None
