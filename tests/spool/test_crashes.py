import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tests.support.command import (
    LOTERIA,
    PIPELINE,
    pipeline,
    wait_for,
    write_tree,
)
from tests.support.daemon import Site, numbered_input
from tests.support.grading import TWO_TESTS, zipped


def assert_no_record_lacks_its_result(outbox):
    """Return how many records there are: a kill can come before the first."""
    paths = list(outbox.glob("*.json"))
    for path in paths:
        record = json.loads(path.read_text())
        assert (outbox / record["original"]).exists()
        if record["status"] == "solved":
            number = (outbox / record["original"]).read_text().split()[1]
            assert path.with_suffix(".out").read_text() == f"{number}\n"
        else:
            assert path.with_suffix(".err" if record["status"] == "rejected" else "").exists()
    return len(paths)


@pytest.mark.parametrize("parent", [None, "/dev/shm"], ids=["one filesystem", "two"])
def test_a_kill_before_each_step_of_claim_and_commit(tmp_path, parent):
    """The new input supersedes a rejection, so every kind of rename is met."""
    old, new = b"", numbered_input(7)[0]
    write_tree(tmp_path, {"inbox/tenta.in": old})
    pipeline("run", settle=0, status=1)
    for step in count(1):
        (root := tmp_path / str(step)).mkdir()
        shutil.copytree(tmp_path / "outbox", root / "outbox")
        with Site(root) as site, tempfile.TemporaryDirectory(dir=parent or root) as inbox:
            site.inbox = write_tree(Path(inbox), {"tenta.in": new})
            run = ["run", "--inbox", site.inbox, "--outbox", site.outbox]
            status = pipeline(*run, kill_at=step, status=None).returncode
            assert status in (0, -signal.SIGKILL)
            assert_no_record_lacks_its_result(site.outbox)
            pipeline(*run)
            assert site.answer("tenta") == b"7\n"
            assert [p.parent.suffix for p in site.outbox.rglob("tenta.err")] == [".superseded"]
            site.assert_one_outcome_each([old, new])
        if status == 0:
            break
    assert step > 20


def test_a_storm_of_kills(site):
    random = Random(1)
    contents = {
        f"tenta_{n}.in": numbered_input(n)[0] if n % 9 else b"%d" % n for n in range(1, 900)
    }
    contents["loteria_tests.zip"] = zipped(TWO_TESTS)
    waiting = list(contents.items())
    random.shuffle(waiting)
    while waiting:
        daemon = site.start(settle=0)
        for name, content in waiting[:90]:
            site.drop(name, content)
        del waiting[:90]
        left = random.randrange(90)
        wait_for(lambda left=left: len(os.listdir(site.inbox)) <= left)
        if (workers := daemon.children()) and random.random() < 0.5:
            random.choice(workers).kill()
            wait_for(lambda left=left: len(os.listdir(site.inbox)) <= left // 2)
        daemon.kill()
        daemon.wait()
        assert_no_record_lacks_its_result(site.outbox)
    pipeline("run", settle=0, status=None)
    site.assert_one_outcome_each(contents.values())
    assert assert_no_record_lacks_its_result(site.outbox) == len(contents)
    assert "failed" not in {job["status"] for job in site.jobs()}


@pytest.mark.needs("strace")
def test_everything_is_on_disk_before_what_depends_on_it(site):
    site.drop("loteria.in", LOTERIA)
    trace = ["strace", "-f", "-y", "-o", "trace", "-e", "trace=fsync,rename,renameat,renameat2"]
    subprocess.run([*trace, PIPELINE, "run"], check=True, capture_output=True)
    calls = Path("trace").read_text()

    def when(pattern, after=0):
        return re.compile(pattern).search(calls, after).start()

    claimed = when(r'rename.*/in/loteria\.in"')
    planned = when(r"fsync.*/plan\.json>")
    for synced in (r"/in/loteria\.in", "/in", "/staged", r"\w\.out", r"staged/\w+\.json", "/inbox"):
        assert when(f"fsync.*{synced}>", claimed) < planned
    answered = when(r'rename.*outbox/loteria\.out"', planned)
    recorded = when(r'rename.*outbox/loteria\.json"')
    assert when("fsync.*/outbox>", answered) < recorded < when("fsync.*/outbox>", recorded)
    assert planned < when(r"fsync.*/_archive/[\d-]+>") < recorded
