"""Starts `pipeline` commands in processes forked from this one, which saves them the imports.

Each line of stdin is a request from `tests.support.forking`, and each line of stdout its answer.
Both are JSON.
"""

import fcntl
import json
import os
import signal
import sys
from importlib import import_module

from pipeline.cli import main
from pipeline.grader.sandbox.memory_files import memory_file

MOST_SECONDS = 280


def kill_before_change(limit):
    """Have every process of the command killed just before their Nth change to the disk."""
    counter = memory_file([], sealed=False)
    fcntl.fcntl(counter, fcntl.F_SETFL, os.O_APPEND)

    def count_changes(event, arguments):
        is_write = event == "open" and arguments[2] & os.O_CREAT
        if is_write or event in ("os.rename", "os.mkdir", "os.remove", "os.rmdir"):
            os.write(counter, b".")
            if os.fstat(counter).st_size == limit:
                os.killpg(0, signal.SIGKILL)

    sys.dont_write_bytecode = True
    sys.addaudithook(count_changes)


def start(arguments, cwd, variables, streams, kill_at):
    """Return the id of a new process, in a session of its own, that runs the command."""
    if child := os.fork():
        return child
    os.setsid()
    for descriptor, (path, mode) in enumerate(zip(streams, "raa", strict=True)):
        with open(path, mode) as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.update(variables)
    sys.argv = ["pipeline", *arguments]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.alarm(MOST_SECONDS)
    if kill_at:
        kill_before_change(kill_at)
    return main()


def wait(pid, options):
    """Return the exit status, or None if the process still runs."""
    ended, status = os.waitpid(pid, options)
    return os.waitstatus_to_exitcode(status) if ended else None


os.environ.update(OPENBLAS_NUM_THREADS="1", PYDANTIC_DISABLE_PLUGINS="1")  # as `main` does
import_module("tests.support.warming").warm_up()
with open(os.dup(0)) as requests:
    for action, values in map(json.loads, requests):
        answer = {"start": start, "wait": wait}[action](**values)
        print(json.dumps(answer), flush=True)
