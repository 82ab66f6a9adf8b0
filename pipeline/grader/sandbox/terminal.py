"""Runs a command on a terminal, and types the standard input there. It runs inside the sandbox.

Everything that the command shows goes to stdout. Stderr gets the end of that output, and then a
line with the number of bytes that were shown before the last line of input was typed.
"""

from __future__ import annotations

import os
import select
import signal
import sys
import termios

POLL_SECONDS = 0.002
END_OF_INPUT = b"\x04"
KEPT_END = 4000
OUTPUT_MODES, LOCAL_MODES = 1, 3


class Terminal:
    """A pseudo-terminal that neither echoes its input nor changes its output."""

    def __init__(self) -> None:
        self.ours, self.theirs = os.openpty()
        modes = termios.tcgetattr(self.theirs)
        modes[OUTPUT_MODES] &= ~termios.OPOST
        modes[LOCAL_MODES] &= ~termios.ECHO
        termios.tcsetattr(self.theirs, termios.TCSANOW, modes)
        os.set_blocking(self.ours, False)
        self.shown = 0
        self.end = b""

    def start(self, command: list[str]) -> int:
        copies = [(os.POSIX_SPAWN_DUP2, self.theirs, stream) for stream in range(3)]
        usual = (signal.SIGPIPE, signal.SIGXFSZ)
        return os.posix_spawnp(
            command[0], command, os.environ, file_actions=copies, setsigdef=usual
        )

    def relay(self, seconds: float) -> bool:
        """Copy the command's output to stdout, waiting up to `seconds`; return if there was any."""
        if not is_readable(self.ours, seconds):
            return False
        block = os.read(self.ours, 1 << 16)
        sys.stdout.buffer.write(block)
        sys.stdout.buffer.flush()
        self.shown, self.end = self.shown + len(block), (self.end + block)[-KEPT_END:]
        return True

    def type(self, text: bytes) -> bytes:
        """Type as much of the text as the terminal has room for, and return the rest."""
        try:
            return text[os.write(self.ours, text) :]
        except BlockingIOError:
            return text


def is_readable(descriptor: int, seconds: float = 0) -> bool:
    return bool(select.select([descriptor], [], [], seconds)[0])


def is_asleep(pid: int) -> bool:
    """Return whether every thread of a process is sleeping, as when it waits for input."""
    try:
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/stat", "rb") as stat:
                if stat.read().rpartition(b")")[2].split()[0] != b"S":
                    return False
    except (OSError, IndexError):
        return False
    return True


def main(command: list[str]) -> None:
    lines = sys.stdin.buffer.readlines()
    last = lines.pop() if len(lines) > 1 else b""  # it is held until the command waits for it
    waiting = b"".join(lines)
    terminal = Terminal()
    pid = terminal.start(command)
    shown_before = 0
    while not (ended := os.waitpid(pid, os.WNOHANG))[0]:
        if waiting:
            waiting = terminal.type(waiting)
        elif not is_readable(terminal.theirs):
            if not last:
                terminal.type(END_OF_INPUT)
            elif is_asleep(pid) and not terminal.relay(POLL_SECONDS) and is_asleep(pid):
                shown_before, waiting, last = terminal.shown, last, b""
        terminal.relay(POLL_SECONDS)
    while terminal.relay(0):
        pass
    os.write(2, terminal.end + b"\n%d" % shown_before)
    status = os.waitstatus_to_exitcode(ended[1])
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
