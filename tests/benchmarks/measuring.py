import os
import subprocess
import time
from statistics import median
from typing import NamedTuple

from tests.support.command import PIPELINE, environment

ROUNDS = 5


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None
    detail: str = ""
    seconds: tuple[float, ...] = ()

    @property
    def is_missed(self):
        return self.target is not None and self.value > self.target

    def __str__(self):
        goal = "" if self.target is None else f"at most {self.target:g}"
        mark = "MISSED" if self.is_missed else ""
        return f"{self.name:54}{self.value:8.2f}  {goal:13}{self.detail}  {mark}".rstrip()


def timed(script, folder):
    """Whole-process wall time of a bash script, in which `pipeline` is the installed command."""
    variables = environment()
    variables.pop("PYTHONUNBUFFERED", None)  # it would slow a baseline down
    variables["PATH"] = f"{os.path.dirname(PIPELINE)}:{variables['PATH']}"
    os.sync()  # or one side would pay for writing the other's files
    began = time.perf_counter()
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=variables, capture_output=True)
    elapsed = time.perf_counter() - began
    assert done.returncode == 0, done.stderr.decode()[-2000:]
    return elapsed


def ratio(name, target, folder, ours, baseline, before="", after="true", rounds=ROUNDS):
    """The two sides run in turn, and their medians are compared. `after` checks the answers."""
    times = []
    for number in range(rounds):
        # A new folder each round: ext4 is slow to reuse the inodes of files just deleted.
        here = folder / f"round-{number}-{len(os.listdir(folder))}"
        here.mkdir()
        timed(before, here)
        times.append((timed(ours, here), timed(baseline, here)))
        timed(after, here)
    mine, theirs = map(median, zip(*times, strict=True))
    return Figure(name, mine / theirs, target, f"{mine:.2f} s over {theirs:.2f} s", (mine, theirs))


def peak_megabytes(script, folder):
    timed(f"/usr/bin/time -f %M -o peak {script}", folder)
    return int((folder / "peak").read_text()) * 1024 / 1e6
