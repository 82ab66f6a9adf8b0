"""Backs off while the folders cannot be used, and says so once."""

import time
from collections.abc import Callable

from structlog.typing import FilteringBoundLogger

from pipeline.messages.display import printable

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 5


class Pause:
    """The daemon's pause after a failure. There is none while `is_excused` returns True."""

    def __init__(self, log: FilteringBoundLogger, is_excused: Callable[[], bool]) -> None:
        self._log = log
        self._is_excused = is_excused
        self._pause = 0.0
        self.reason: str | None = None
        self.paused_until = 0.0

    @property
    def is_paused(self) -> bool:
        return time.monotonic() < self.paused_until

    def met(self, reason: str, pauses: bool = True) -> None:
        """Record a failure. With `pauses`, also pause, for longer each time up to a bound."""
        if self._is_excused():
            return
        if self.reason is None:
            self._log.error("paused", reason=printable(reason), hint="inputs are kept")
        self.reason = printable(reason)
        if pauses and not self.is_paused:
            self._pause = min(_LONGEST_PAUSE, max(_SHORTEST_PAUSE, 2 * self._pause))
            self.paused_until = time.monotonic() + self._pause

    def eased(self, is_over: bool) -> None:
        """End the pause, since something was written.

        The failure is forgotten only if it `is_over`, which means that no job still waits for room.
        """
        self._pause = self.paused_until = 0
        if is_over and self.reason:
            self._log.info("resumed")
            self.reason = None
