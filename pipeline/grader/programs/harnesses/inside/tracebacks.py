"""Formats an exception with only the student's own frames."""

from __future__ import annotations

import traceback
from types import FrameType

_MOST_FRAMES, _LONGEST_ERROR = 12, 1000


def own_traceback(error: BaseException, folder: str) -> str:
    """Return the traceback's frames that lie in `folder`, and then the error itself."""
    own = [each for each in traceback.walk_tb(error.__traceback__) if _is_in(each[0], folder)]
    frames = traceback.StackSummary.extract(iter(own[-_MOST_FRAMES:])).format()
    heading = ["Traceback (most recent call last):\n"] if frames else []
    return "".join([*heading, *frames, last_line(error)]).replace(folder, "")


def last_line(error: BaseException) -> str:
    """Return an error's type and message, as a traceback ends."""
    try:
        message = str(error)[:_LONGEST_ERROR]
    except Exception:  # the student's own class may have a broken __str__
        message = ""
    return ": ".join(filter(None, [type(error).__name__, message]))


def _is_in(frame: FrameType, folder: str) -> bool:
    return frame.f_code.co_filename.startswith(folder)
