"""The folder in which a scenario writes its files and runs the command, step by named step."""

import json
import os
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.releases.varying import shortened, steady, steady_text

TIMEOUT = 280
# A search for a counterexample that ran out of time would end somewhere else on each run.
SETTINGS = {"workers": 2, "settle": 0, "shrink_time": 120, "probe_time": 120}


class Scratch:
    """Each method that runs the command keeps what it gave in `steps`, under the step's name."""

    def __init__(self, folder, command):
        self.folder, self.command = folder, command
        self.steps = {}
        self._outbox = {}

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def grade(self, step, arguments, out=None, **settings):
        """Run `grade` into a folder named after the step, and keep its results and files' names."""
        reports = self.folder / (out or step)
        done = self._execute(f"grade {arguments} -o {reports.name}", settings)
        names = _names_in(reports)
        gave = {"status": done.returncode, "files": names}
        if "results.json" in names:
            gave["results"] = json.loads((reports / "results.json").read_bytes())
        if "worksheet.csv" in names:
            gave["worksheet"] = (reports / "worksheet.csv").read_bytes().decode().split("\n")
        if "results.json" not in names or done.returncode == 2:
            gave["stderr"] = done.stderr.splitlines()
        self._keep(step, gave)

    def call(self, step, arguments, stdin="", out=None, **settings):
        """Run any command, and keep what it printed and the files that it wrote in `out`."""
        done = self._execute(arguments, settings, stdin)
        gave = {"status": done.returncode}
        gave |= {"stdout": done.stdout.split("\n"), "stderr": done.stderr.split("\n")}
        if out:
            folder = self.folder / out
            gave["files"] = [
                _entry(name, (folder / name).read_bytes()) for name in _names_in(folder)
            ]
        self._keep(step, gave)

    def drop(self, step, files, flags="", **settings):
        """Put files in the inbox and empty it with `run`. Keep what is new in the outbox."""
        self.write({f"inbox/{name}": content for name, content in files.items()})
        done = self._execute(f"run {flags}", settings)
        outbox, earlier = self.folder / "outbox", self._outbox
        self._outbox = {name: (outbox / name).read_bytes() for name in _names_in(outbox)}
        new = {name: each for name, each in self._outbox.items() if earlier.get(name) != each}
        outcomes = [
            _entry(name, content)
            for name, content in new.items()
            if name.endswith((".json", ".out")) and not name.startswith(("_archive/", ".work/"))
        ]
        gave = {
            "status": done.returncode,
            "inbox": _names_in(self.folder / "inbox"),
            "files": sorted(steady_text(name, self.folder) for name in new),
            "gone": [name for name in earlier if name not in self._outbox],
            "outbox": outcomes,
        }
        self._keep(step, gave)

    def environment(self, settings):
        """Return the variables of a command that sees none of the developer's settings."""
        own = {f"PIPELINE_{name.upper()}": str(value) for name, value in settings.items()}
        return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC"} | own

    def _execute(self, arguments, settings, stdin=""):
        return subprocess.run(
            [self.command, *shlex.split(arguments)],
            cwd=self.folder,
            env=self.environment(SETTINGS | settings),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )

    def _keep(self, step, gave):
        assert step not in self.steps, f"two steps are named {step}"
        self.steps[step] = steady(gave, self.folder)


@contextmanager
def scratch_folder(command):
    with tempfile.TemporaryDirectory(prefix="pipeline-compare-") as folder:
        os.chmod(folder, 0o755)  # Root's programs run as another user.
        yield Scratch(Path(folder).resolve(), command)


def _names_in(folder):
    """Return the files' paths, less those in which a report folder keeps its own state."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(str(path) for path in paths if ".grading" not in path.parts)


def _entry(name, content):
    if name.endswith(".json"):
        return {"name": name, "is": json.loads(content)}
    return {"name": name, "is": shortened(content.decode(errors="backslashreplace"))}
