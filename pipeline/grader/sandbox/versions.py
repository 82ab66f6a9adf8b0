"""Asks a language's tools what is installed: their version, and a runner of unit tests."""

import glob
import os
import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from pipeline.grader.sandbox.languages import Language
from pipeline.messages.text import Text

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
    if not language.version:
        return None
    found = _NUMBER.search(_once_said_by(tuple(language.version), language.search_path()) or "")
    if found is None:
        return None
    return Version(os.path.basename(language.version[0]), tuple(map(int, found[0].split("."))))


def missing_runner(language: Language) -> Text | None:
    """Return what to install if this machine cannot run a language's unit tests, or else None."""
    check, libraries = tuple(language.test_check), language.test_libraries[:1]
    # It is asked anew each time, since a daemon must notice that it has been installed.
    has_tool = not check or _said_by(check, language.search_path()) is not None
    if has_tool and all(map(glob.glob, libraries)):
        return None
    pip = shutil.which("pip", path=os.pathsep.join(f"{e}/bin" for e in language.toolchain()))
    command = (
        f"{pip} install pytest" if check and pip else f"sudo apt install {language.test_package}"
    )
    return Text(
        "{runner} is not installed, and unit tests need it; run `{command}`",
        runner=language.test_runner,
        command=command,
    )


def _said_by(command: tuple[str, ...], search_path: str) -> str | None:
    """Run a tool outside the sandbox, and return what it prints; or None if it fails."""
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
    return said.decode(errors="replace")


_once_said_by = cache(_said_by)
