"""The bubblewrap command line, which decides what a program sees and which user it runs as."""

import ctypes
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.sandbox import seccomp
from pipeline.grader.sandbox.cures import cure_for
from pipeline.messages.text import Text

BOX = "/box"
SCRATCH_BYTES = 64 << 20
_NOBODY = 65534
_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL = 47, 4
_TOOLCHAIN = [
    *(f"/usr/{name}" for name in ("bin", "sbin", "include", "libexec", "share")),
    *(f"/usr/local/{name}" for name in ("bin", "include", "lib", "libexec")),
    *(f"{top}/{name}" for top in ("/usr", "") for name in ("lib", "lib32", "lib64")),
    *("/bin", "/sbin", "/etc/alternatives", "/etc/ld.so.cache"),
]
_libc = ctypes.CDLL(None)
_PACKAGE = Path(__file__).resolve().parents[2]


class LauncherPython(NamedTuple):
    path: str
    folders: list[str]  # that it needs beyond the system's


class Walls(NamedTuple):
    """What sets one sandbox apart from another."""

    folder: str  # it is mounted at `BOX`
    is_writable: bool
    toolchain: list[str]  # paths that are shown read-only, beside the system's
    allows_tracing: bool


class NoSandbox(PipelineError):
    """The sandbox cannot start on this machine. The message says why, and how to fix it."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            Text(
                "the sandbox does not work: {cause}. {cure}. `pipeline doctor` tests it."
                " For code of your own there is --no-sandbox",
                cause=cause,
                cure=cure_for(cause),
            )
        )


def command(walls: Walls, filter_fd: int) -> list[str]:
    """Return the bwrap command line, up to and including the Python that runs the launcher."""
    bwrap = _installed("bwrap")
    if not seccomp.is_supported():
        raise NoSandbox(Text("it supports only x86-64 and 64-bit Arm"))
    python, home = launcher_python()
    arguments = [*_dropping_root(), bwrap]
    arguments += ["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
    arguments += ["--as-pid-1", "--cap-drop", "ALL", "--uid", str(_NOBODY), "--gid", str(_NOBODY)]
    arguments += ["--hostname", "sandbox", "--seccomp", str(filter_fd)]
    size = ["--size", str(SCRATCH_BYTES)] if _has_size_option(bwrap) else []
    arguments += ["--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/tmp"]
    visible = [path for path in (*_TOOLCHAIN, *home, *walls.toolchain) if os.path.exists(path)]
    for path in visible:
        is_alias = path in _TOOLCHAIN and os.path.islink(path)
        arguments += (
            ["--symlink", os.readlink(path), path] if is_alias else ["--ro-bind", path, path]
        )
    if any(map(_PACKAGE.is_relative_to, visible)):  # hide it: it holds the solvers
        arguments += ["--tmpfs", str(_PACKAGE), "--remount-ro", str(_PACKAGE)]
    arguments += ["--bind" if walls.is_writable else "--ro-bind", walls.folder, BOX]
    return [*arguments, "--remount-ro", "/", "--remount-ro", "/dev", "--chdir", "/tmp", python]


def _installed(tool: str) -> str:
    if path := shutil.which(tool):
        return path
    raise NoSandbox(Text("{tool} is not installed", tool=tool))


def _dropping_root() -> list[str]:
    """Return the words that switch to `unprivileged_id`, if there is one.

    `subprocess` could switch too, but only by copying our whole process, which is far slower.
    """
    if (user := unprivileged_id()) is None:
        return []
    return [_installed("setpriv"), f"--reuid={user}", f"--regid={user}", "--clear-groups"]


@cache
def unprivileged_id() -> int | None:
    """Return the user id to switch to before starting the sandbox, or None to stay as we are.

    Only root switches, because the limit on processes does not apply to root.
    """
    if os.geteuid() != 0:
        return None
    ranges = (
        map(int, line.split()) for line in Path("/proc/self/uid_map").read_text().splitlines()
    )
    return _NOBODY if any(start <= _NOBODY < start + size for start, _, size in ranges) else None


def keep_capabilities_from_children() -> None:
    """Clear this process's ambient capabilities, so that its children do not inherit them.

    The service holds some in order to empty the inbox, and bubblewrap refuses to start with any.
    """
    _libc.prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0)


@cache
def _has_size_option(bwrap: str) -> bool:
    """Return whether bwrap has `--size` (since 0.7). Without it, only the launcher limits /tmp."""
    keep_capabilities_from_children()
    probe = [bwrap, "--size", "1", "--tmpfs", "/tmp", "--version"]
    return subprocess.run(probe, capture_output=True).returncode == 0


@cache
def launcher_python() -> LauncherPython:
    """Return the Python that runs the launcher: the system's, if there is one."""
    ours = os.path.realpath(sys.executable)
    if ours.startswith(("/usr/bin/", "/usr/local/bin/")):
        return LauncherPython(ours, [])
    if os.path.exists("/usr/bin/python3"):
        return LauncherPython("/usr/bin/python3", [])
    return LauncherPython(ours, [os.path.realpath(sys.base_prefix)])
