"""Real `pipeline` processes that start quickly, because they are forked after the imports.

The tests of the manual, of the wheel and of the service start the installed command instead.
"""

import atexit
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import psutil


def _read_at_start(variables):
    return {k: v for k, v in variables.items() if not k.startswith(("PIPELINE_", "PYTEST_"))}


_USUAL_VARIABLES = _read_at_start(os.environ)


def can_fork(variables):
    """Return False if a test has changed a variable that Python or an import might read."""
    return _read_at_start(variables) == _USUAL_VARIABLES


class Forked(psutil.Process):
    """A running command. `streams` are the paths of its stdin, stdout and stderr."""

    def __init__(self, arguments, cwd, variables, streams, kill_at=None):
        assert can_fork(variables)
        self.returncode = None
        where = {"cwd": os.path.abspath(cwd), "streams": streams}
        what = {"arguments": arguments, "variables": variables, "kill_at": kill_at}
        super().__init__(_ask("start", **where, **what))

    def poll(self):
        return self._status(os.WNOHANG)

    def wait(self):
        return self._status(0)

    def _status(self, options):
        if self.returncode is None:
            self.returncode = _ask("wait", pid=self.pid, options=options)
        return self.returncode


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "tests.support.fork_server"]
    server = subprocess.Popen(command, cwd=Path(__file__).parents[2], env=_USUAL_VARIABLES, **pipes)
    atexit.register(server.communicate)
    return server


def _ask(action, **values):
    print(json.dumps([action, values], default=os.fspath), file=_server().stdin, flush=True)
    return json.loads(_server().stdout.readline())
