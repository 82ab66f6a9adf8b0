"""The failures that end a command with a message, and never with a traceback."""

import errno


class PipelineError(Exception):
    """The pipeline, or something that it depends on, failed. Exit status 3."""


class UsageError(PipelineError):
    """The request or the settings are wrong. Exit status 2."""


class ProblemError(PipelineError):
    """A problem's own code raised, or returned something unusable. Exit status 3."""


def is_want_of_room(fault: BaseException) -> bool:
    """Return whether the disk is full or read-only.

    Such a failure must stop the work, and never become a verdict.
    """
    return isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
