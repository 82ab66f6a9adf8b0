"""What this machine is. Off Linux, inputs can be solved, checked and generated, and no more."""

import os
import sys

from pipeline.errors import UsageError
from pipeline.messages.text import Text

IS_LINUX = sys.platform == "linux"


def cores() -> int:
    """Return how many processes may work at once. Off Linux, none is forked."""
    return len(os.sched_getaffinity(0)) if IS_LINUX else 1


def require_linux(subject: str) -> None:
    """Raise `UsageError` unless this is Linux."""
    if not IS_LINUX:
        raise UsageError(
            Text(
                "{subject} needs Linux; on Windows, install the pipeline in WSL"
                " (https://learn.microsoft.com/windows/wsl/install). solve, check and generate"
                " work here",
                subject=subject,
            )
        )
