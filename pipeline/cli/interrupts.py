"""Makes Ctrl-C end a command, whatever code it lands in."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer


@contextmanager
def ending_at_ctrl_c() -> Iterator[None]:
    """Raise `KeyboardInterrupt` from the block after Ctrl-C, even if it became another error.

    That happens while Python builds a class, or pydantic a model. A command whose usual end is
    Ctrl-C sets a handler of its own.
    """
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # a shell's background job ignores it
        signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = _repeat_a_dropped_interrupt
    try:
        yield
    finally:
        if was_pressed:
            raise KeyboardInterrupt


def _repeat_a_dropped_interrupt(dropped: "sys.UnraisableHookArgs") -> None:
    """Send Ctrl-C again if it landed in a finalizer, whose errors Python drops.

    It is sent a moment later, since an error in this hook would be dropped too.
    """
    if dropped.exc_type is KeyboardInterrupt:
        Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    else:
        sys.__unraisablehook__(dropped)
