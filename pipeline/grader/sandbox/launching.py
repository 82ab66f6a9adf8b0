"""Starts and ends the process of `launcher.py`, inside bubblewrap or with no walls."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pipeline.grader.sandbox import bubblewrap, seccomp
from pipeline.grader.sandbox.bubblewrap import NoSandbox, Walls
from pipeline.grader.sandbox.memory_files import memory_file
from pipeline.grader.sandbox.scratch import scratch_folder
from pipeline.messages.text import Text

# Compiling the launcher would be a quarter of its start, so each one is given the bytecode.
_COMPILE = "import marshal, sys; marshal.dump(compile(sys.argv[1], '', 'exec'), sys.stdout.buffer)"
_EXECUTE = "import marshal, sys; exec(marshal.loads(sys.stdin.buffer.read()))"
_BARE = ("-I", "-S", "-c")
_SECONDS_TO_EXIT = 0.25


@dataclass
class Launcher:
    """A launcher's process, and the channel on which it takes requests."""

    process: subprocess.Popen[bytes]
    channel: socket.socket
    is_ready: bool = False

    def wait_until_ready(self) -> None:
        """Return once it can take a request, or raise `NoSandbox` with its last words."""
        if not self.is_ready and not self.channel.recv(16):
            raise _failure(self.process.communicate()[1])
        self.is_ready = True


@contextmanager
def started_launcher(walls: Walls | None) -> Iterator[Launcher]:
    """Start a launcher, and yield it without waiting until it is ready."""
    channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with channel, ExitStack() as resources:
        with theirs, ExitStack() as passed:

            def in_memory(content: bytes) -> int:
                descriptor = memory_file([content], sealed=True)
                passed.callback(os.close, descriptor)
                return descriptor

            descriptors, scratch = [theirs.fileno()], "/"
            if walls:
                bubblewrap.keep_capabilities_from_children()
                is_supported = seccomp.is_supported()
                rules = seccomp.compiled_filter(walls.allows_tracing) if is_supported else b""
                descriptors.append(in_memory(rules))
                command = bubblewrap.command(walls, descriptors[1])
            else:
                command = [sys.executable]
                scratch = str(resources.enter_context(scratch_folder("scratch")))
            process = subprocess.Popen(
                [*command, *_BARE, _EXECUTE, str(descriptors[0])],
                stdin=in_memory(_bytecode_for(os.path.realpath(command[-1]))),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=descriptors,
                cwd=scratch,
                env={},
                start_new_session=True,
            )
        with process:
            try:
                yield Launcher(process, channel)
            finally:
                _end(process, channel)


@cache
def _bytecode_for(python: str) -> bytes:
    """Return the launcher as that Python compiles it, since its version may not be ours."""
    source = Path(__file__).with_name("launcher.py").read_text(encoding="utf-8")
    done = subprocess.run([python, *_BARE, _COMPILE, source], capture_output=True, env={})
    if done.returncode:
        raise _failure(done.stderr)
    return done.stdout


def _failure(stderr: bytes) -> NoSandbox:
    said = stderr.decode(errors="replace").strip().splitlines()
    return NoSandbox(said[-1] if said else Text("it ended without a word"))


def _end(process: subprocess.Popen[bytes], channel: socket.socket) -> None:
    """Let the launcher exit by itself before killing it: a killed one is left for init to reap."""
    channel.close()
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=_SECONDS_TO_EXIT)
    process.kill()
