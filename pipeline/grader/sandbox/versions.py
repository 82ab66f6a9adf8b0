"""Asks a language's compiler or interpreter for its version."""

import os
import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from pipeline.grader.sandbox.languages import Language

_NUMBER = re.compile(r"(?<![^\sv])\d+(?:\.\d+)*(?![\w.])")
_SECONDS = 20


class Version(NamedTuple):
    """A tool and its version, such as gcc and `(12, 2, 0)`."""

    tool: str
    numbers: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.tool} {'.'.join(map(str, self.numbers))}"


def version_of(language: Language) -> Version | None:
    """Return the version of a language's tool on this machine, or None if it does not say."""
    return _asked(tuple(language.version), language.search_path()) if language.version else None


@cache
def _asked(command: tuple[str, ...], search_path: str) -> Version | None:
    tool = shutil.which(command[0], path=search_path)
    if tool is None:
        return None
    try:
        said = subprocess.run(
            [tool, *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={"PATH": search_path},
            timeout=_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    found = _NUMBER.search(said.decode(errors="replace"))
    if found is None:
        return None
    return Version(os.path.basename(command[0]), tuple(map(int, found[0].split("."))))
