import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.command import environment, wait_for

DASK = str(Path(sys.executable).with_name("dask"))


class Cluster:
    """A real scheduler and worker processes on loopback, each in an empty folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        file = folder / "scheduler.json"
        self.scheduler = self._start(
            ["scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0"],
            ["--scheduler-file", file],
        )
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **variables):
        worker = self._start(
            ["worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", "."],
            ["--dashboard-address", "127.0.0.1:0"],
            **variables,
        )
        wait_for(lambda: "Registered to" in (worker.folder / "log").read_text())
        return worker

    def _start(self, command, more, **variables):
        folder = self.folder / f"process-{len(self.processes)}"
        folder.mkdir()
        with open(folder / "log", "w") as log:
            process = subprocess.Popen(
                [DASK, *command, *more, "--host", "127.0.0.1", "--no-dashboard"],
                cwd=folder,
                env=environment() | variables,
                stderr=log,
            )
        process.folder = folder
        self.processes.append(process)
        return process


@contextmanager
def running_cluster(folder):
    folder.mkdir()
    cluster = Cluster(folder)
    try:
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()
