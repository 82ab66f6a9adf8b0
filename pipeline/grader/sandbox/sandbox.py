"""Controls a sandbox from the host. One sandbox serves many runs, until a run leaves a trace."""

import ast
import marshal
import os
import re
import select
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.sandbox import bubblewrap
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.launching import Launcher, started_launcher
from pipeline.grader.sandbox.memory_files import memory_file
from pipeline.grader.sandbox.program import Sanitizer
from pipeline.messages.text import Text
from pipeline.reading.source import Source

_LAUNCHER_GRACE = 60  # seconds
_MARSHAL_VERSION = 4  # the launcher's Python may be older than ours


@dataclass(frozen=True)
class RunLimits:
    """What one run of a program may use."""

    cpu_seconds: float
    wall_seconds: float
    memory_kb: int
    output_bytes: int
    processes: int = 64
    scratch_bytes: int = bubblewrap.SCRATCH_BYTES
    error_bytes: int = 4096  # kept from each end of stderr


@dataclass(frozen=True)
class Run:
    """The outcome and the measurements of one run of a program."""

    status: int  # the exit status, or minus the signal
    stopped_for: str | None  # the limit for which the launcher killed it
    cpu_seconds: float
    wall_seconds: float
    queued_seconds: float
    memory_kb: int
    output: Source
    errors: str
    kept_files: dict[str, bytes]  # each requested file that exists, cut at the limit on output
    before_last_line: int = 0  # on a terminal: bytes shown before the input's last line was typed
    left_early: bool = False  # it ended before the statements of its test did


class Pipes(NamedTuple):
    """The descriptors of a run's stdin and stdout, when another program is at their other ends."""

    reads: int
    writes: int


class Sandbox:
    """A launcher process that runs commands on one folder; in bubblewrap, if `is_sandboxed`."""

    def __init__(
        self,
        folder: str,
        language: Language,
        is_sandboxed: bool,
        is_writable: bool,
        sanitizer: Sanitizer = Sanitizer.NONE,
    ):
        self.folder = bubblewrap.BOX if is_sandboxed else folder  # as the program sees it
        self.python = bubblewrap.launcher_python().path if is_sandboxed else sys.executable
        self._host_folder = folder
        self._language = language
        self._is_sandboxed = is_sandboxed
        self._is_writable = is_writable
        self._sanitizer = sanitizer
        self._launcher: Launcher | None = None
        self._resources = ExitStack()

    def close(self) -> None:
        self._resources.close()
        self._launcher = None

    def launch(self) -> Launcher:
        """Start the launcher, if need be, without waiting for it: the first run waits."""
        if self._launcher is None:
            self._launcher = self._resources.enter_context(started_launcher(self._walls()))
        return self._launcher

    @contextmanager
    def run(
        self,
        command: list[str],
        stdin: Source | Pipes,
        limits: RunLimits,
        folders: Sequence[str] = (),
        kept_files: Sequence[str] = (),
    ) -> Iterator[Run]:
        """Run a command and yield the run, whose output can be read until the block ends.

        The contents of `folders` are first copied into the command's working folder.
        """
        channel = self._ready_channel()
        request = {
            "command": list(map(os.fsencode, command)),
            "environment": self._environment,
            "folders": list(folders),
            "kept_files": list(kept_files),
            **vars(limits),
        }
        request["stack_mb"] = self._language.stack_limit
        request["caps_allocations"] = self._sanitizer is Sanitizer.NONE
        with ExitStack() as opened:
            # Files in memory, so that the program holds no descriptor of the host's filesystem.
            blocks = stdin.blocks() if isinstance(stdin, Source) else []
            given, output = memory_file(blocks, sealed=True), memory_file([], sealed=False)
            streams = [given, output] if isinstance(stdin, Source) else stdin
            copies = memory_file([], sealed=False)
            errors, errors_in = os.pipe()
            for descriptor in (given, output, copies, errors, errors_in):
                opened.callback(os.close, descriptor)
            os.fchmod(errors_in, 0o666)  # for programs that open /dev/stderr
            try:
                message = marshal.dumps(request, _MARSHAL_VERSION)
                socket.send_fds(channel, [message], [*streams, errors_in, copies])
                text = _drain(errors, channel, limits)
                reply = ast.literal_eval(channel.recv(1 << 16, socket.MSG_DONTWAIT).decode())
            except (OSError, SyntaxError, ValueError):
                self.close()
                raise PipelineError(Text("the sandbox stopped in the middle of a run")) from None
            left_files, left_traces = reply.pop("left_files"), reply.pop("left_traces")
            # A compiler removes its temporary files, so its sandbox can serve again.
            if left_files or (left_traces and not self._is_writable):
                self.close()
            # Drop the sandbox's folder from paths, so that files have the student's names.
            said = re.sub(rf"(\.\.)?{re.escape(self.folder)}/", "", text)
            kept = _split(Source(copies), reply.pop("kept_files"))
            yield Run(**reply, output=Source(output), errors=said, kept_files=kept)

    @cached_property
    def _environment(self) -> dict[str, str]:
        environment = {"PATH": self._language.search_path(), "LANG": "C.UTF-8", "HOME": "."}
        environment |= {"PYTHONHASHSEED": "0"}  # or the order of a set could change a grade
        environment |= {"OPENBLAS_NUM_THREADS": "1"}  # or numpy starts a thread for each core
        if self._sanitizer is Sanitizer.WITHOUT_LEAKS:  # it is run to explain a crash
            environment |= {"ASAN_OPTIONS": "detect_leaks=0:handle_abort=1"}
            environment |= {"UBSAN_OPTIONS": "print_stacktrace=1"}
        return environment

    def _ready_channel(self) -> socket.socket:
        launcher = self.launch()
        try:
            launcher.wait_until_ready()
        except bubblewrap.NoSandbox:
            self.close()
            raise
        return launcher.channel

    def _walls(self) -> bubblewrap.Walls | None:
        if not self._is_sandboxed:
            return None
        return bubblewrap.Walls(
            self._host_folder,
            self._is_writable,
            self._language.toolchain(),
            allows_tracing=self._sanitizer is Sanitizer.WITH_LEAKS,
        )


def _split(copies: Source, sizes: dict[str, int]) -> dict[str, bytes]:
    """Return the files that the launcher copied one after another, by their names."""
    files, start = {}, 0
    for name, size in sizes.items():
        files[name], start = copies.read(start, size), start + size
    return files


def _drain(pipe: int, channel: socket.socket, limits: RunLimits) -> str:
    """Read stderr until the launcher replies, keeping its start and its end."""
    deadline = time.monotonic() + limits.wall_seconds + _LAUNCHER_GRACE
    poller = select.poll()
    poller.register(pipe, select.POLLIN)
    poller.register(channel, select.POLLIN)
    kept = b""
    while pipe in dict(poller.poll(1000 * max(0, deadline - time.monotonic()))):
        kept += os.read(pipe, 1 << 16)
        if len(kept) > 2 * limits.error_bytes + 8:
            kept = kept[: limits.error_bytes] + "\n…\n".encode() + kept[-limits.error_bytes :]
    return kept.decode(errors="replace")
