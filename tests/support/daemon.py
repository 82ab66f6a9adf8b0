import hashlib
import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.command import LOTERIA, PIPELINE, environment, wait_for
from tests.support.forking import Forked, can_fork

# Ends a process's power over other people's files, so that permissions bind root too.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)

# A problem whose input says how its solver, or its reader, behaves.
TRICKS = """
import os, pathlib, time
from pipeline import Case, Problem

class Order(Case):
    action: str

    @classmethod
    def read(cls, reader):
        if reader.values("action") == "die-reading":
            os._exit(9)

class Trick(Problem):
    name = "trick"
    schema = Order

    def solve(self, case):
        pathlib.Path(f"started-{case.action}").write_text(str(os.getpid()))
        if case.action == "die":
            os.kill(os.getpid(), 9)
        if case.action == "raise":
            return 1 / 0
        while case.action.startswith("wait") and not os.path.exists("go"):
            time.sleep(0.01)
        return case.action
"""


class Site:
    """An inbox, an outbox, and the real daemons that are started on them.

    With `may_fork`, a daemon is forked after the imports, unless it is given a command or flags.
    """

    def __init__(self, root, may_fork=False):
        self._may_fork = may_fork
        self.root, self.inbox, self.outbox = root, root / "inbox", root / "outbox"
        self.inbox.mkdir()
        self.daemons = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for daemon in self.daemons:
            with suppress(psutil.NoSuchProcess):
                daemon.kill()
            daemon.wait()
        assert "Traceback" not in self.console() and "internal error" not in self.console()

    def start(self, *flags, command=None, wait=True, **settings):
        starts = len(self.events("started"))
        variables = environment(**{"settle": 0.3, "workers": 2} | settings)
        if self._may_fork and can_fork(variables) and not command and not flags:
            streams = [os.devnull, os.devnull, self.root / "console"]
            daemon = Forked(["watch"], self.root, variables, streams)
        else:
            with open(self.root / "console", "a") as console:
                daemon = psutil.Popen(
                    [*(command or [PIPELINE]), "watch", *map(str, flags)],
                    cwd=self.root,
                    env=variables,
                    stderr=console,
                    start_new_session=True,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
        self.daemons.append(daemon)
        if wait:
            wait_for(lambda: len(self.events("started")) > starts or daemon.poll() is not None)
            assert daemon.poll() is None, self.console()
        return daemon

    def add_tricks(self):
        (self.root / "problems").mkdir()
        (self.root / "problems/trick.py").write_text(TRICKS)

    def drop(self, name, content=LOTERIA):
        staged = self.root / "staged"
        staged.write_bytes(content if isinstance(content, bytes) else content.encode())
        (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
        staged.rename(self.inbox / name)

    def record(self, stem):
        path = self.outbox / f"{stem}.json"
        wait_for(path.exists)
        return json.loads(path.read_text())

    def answer(self, stem):
        assert self.record(stem)["status"] == "solved", self.record(stem)
        return (self.outbox / f"{stem}.out").read_bytes()

    def pass_a_scan(self):
        """Returns once the daemon has had every chance to take what is in the inbox."""
        name = f"marker-{len(self.events('job'))}"
        self.drop(f"{name}.txt", "invalid, so it takes a whole settling time")
        wait_for(lambda: any(e["input"] == f"{name}.txt" for e in self.events("job")))

    def wait_until_idle(self):
        """A record appears before its job is logged and its batch removed."""
        wait_for(lambda: sorted(os.listdir(self.outbox / ".work")) == ["format", "lock"])

    def console(self):
        path = self.root / "console"
        return path.read_text() if path.exists() else ""

    def events(self, kind):
        lines = [line for line in self.console().split("\n")[:-1] if line.startswith("{")]
        return [event for event in map(json.loads, lines) if event["event"] == kind]

    def jobs(self):
        """The log's job events."""
        lines = (self.outbox / "pipeline.jsonl").read_text().splitlines()
        return [event for event in map(json.loads, lines) if event["event"] == "job"]

    def assert_one_outcome_each(self, contents):
        """Every content is archived once, with one record and one event; nothing is left over."""
        paths = [
            p for p in self.outbox.rglob("*.json") if p.name not in ("results.json", "files.json")
        ]
        records = [json.loads(path.read_text()) for path in paths]
        assert sorted(job["id"] for job in self.jobs()) == sorted(r["id"] for r in records)
        records = [each for each in records if not is_of_a_member(each)]
        digests = sorted(hashlib.sha256(content).hexdigest() for content in contents)
        assert sorted(record["sha256"] for record in records) == digests
        for record in records:
            original = (self.outbox / record["original"]).read_bytes()
            assert hashlib.sha256(original).hexdigest() == record["sha256"]
        originals = [
            p for p in self.outbox.glob("_archive/*/*/**/*") if ".superseded" not in str(p)
        ]
        assert sum(path.is_file() for path in originals) == len(contents)
        assert [path for path in self.inbox.rglob("*") if path.is_file()] == []
        assert sorted(os.listdir(self.outbox / ".work")) == ["format", "lock"]


@contextmanager
def own_filesystem(site, megabytes):
    """For the outbox, in a mount namespace. Yields the command that enters it."""
    site.outbox.mkdir()
    script = f"mount -t tmpfs -o size={megabytes}m tmpfs outbox && echo ready && exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": site.root}
    # Root keeps its other user ids, as which it runs programs.
    made, entered = (
        (["-m"], []) if os.geteuid() == 0 else (["-Urm"], ["-U", "--preserve-credentials"])
    )
    with subprocess.Popen(["unshare", *made, "sh", "-c", script], **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n"
        site.outbox = Path(f"/proc/{holder.pid}/root{site.outbox}")
        yield ["nsenter", "-t", str(holder.pid), "-m", "-w", *entered]


def is_of_a_member(record):
    """Return whether a record, or a job's event, is of a member of a zip of inputs."""
    return ".zip/" in record["input"]


def numbered_input(number):
    """A Figurinhas input, and its answer, that no other number gives."""
    return f"1 {number}\n0\n".encode(), f"{number}\n".encode()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
