"""A Dask scheduler and one worker on loopback, from the same installation as the command."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
LONGEST_WAIT = 90


@contextmanager
def running_cluster(scratch):
    """Yield the scheduler's address once its worker has joined."""
    file = scratch.folder / "scheduler/address.json"
    with ExitStack() as stack:
        stack.enter_context(_dask(scratch, "scheduler", "--port", "0", "--scheduler-file", file))
        _wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", "."]
        log = stack.enter_context(_dask(scratch, "worker", address, *flags))
        _wait_for(lambda: "Registered to" in log.read_text())
        yield address


@contextmanager
def _dask(scratch, role, *arguments):
    """Run one process in an empty folder of its own, and yield the path of its log."""
    folder = scratch.folder / role
    folder.mkdir()
    command = [scratch.command.with_name("dask"), role, *arguments, *ON_LOOPBACK]
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(command, cwd=folder, env=scratch.environment({}), stderr=log)
    try:
        yield folder / "log"
    finally:
        process.kill()
        process.wait()


def _wait_for(condition):
    deadline = time.monotonic() + LONGEST_WAIT
    while not condition():
        assert time.monotonic() < deadline, "the cluster did not start"
        time.sleep(0.05)
