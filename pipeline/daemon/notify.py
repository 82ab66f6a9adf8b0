"""Tells systemd that the daemon is ready, alive and stopping. Without systemd it does nothing."""

import os
import socket
import time
from contextlib import suppress


class Notifier:
    """The daemon's end of sd_notify. It `is_supervised` if systemd would restart it."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self.is_supervised = bool(address) and "INVOCATION_ID" in os.environ
        microseconds = int(os.environ.get("WATCHDOG_USEC", 0))
        self.interval = min(1.0, microseconds / 4e6) if microseconds else 1.0
        self._next_beat = 0.0

    def send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message.encode(errors="replace"), socket.MSG_DONTWAIT, self._address)

    def heartbeat(self, status: str) -> None:
        """Feed systemd's watchdog and report the status, at most once per interval.

        Only the main loop calls this, so a loop that is stuck gets the daemon restarted.
        """
        if time.monotonic() >= self._next_beat:
            self._next_beat = time.monotonic() + self.interval
            self.send(f"WATCHDOG=1\nSTATUS={status}")
