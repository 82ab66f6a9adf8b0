"""The failures that end a command with a message, and never with a traceback."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

OUT_OF_DESCRIPTORS = (errno.EMFILE, errno.ENFILE)
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, *OUT_OF_DESCRIPTORS)


class PipelineError(Exception):
    """The pipeline, or something that it depends on, failed. Exit status 3."""


class UsageError(PipelineError):
    """The request or the settings are wrong. Exit status 2."""


class ProblemError(PipelineError):
    """A problem's own code raised, or returned something unusable. Exit status 3."""


def exit_status_of(fault: PipelineError) -> int:
    return 2 if isinstance(fault, UsageError) else 3


def is_shortage(fault: BaseException) -> bool:
    """Return whether the machine lacks room, descriptors or its temporary folder.

    Such a failure must stop the work, and never become a verdict.
    """
    if not isinstance(fault, OSError):
        return False
    from tempfile import gettempdir

    return fault.errno in _SHORTAGES or not os.access(gettempdir(), os.W_OK | os.X_OK)


@contextmanager
def name_in_errors(path: object) -> Iterator[None]:
    """Add `path` to any `OSError` of the block that names no file, such as a failed write's."""
    try:
        yield
    except OSError as fault:
        fault.filename = fault.filename or path
        raise
