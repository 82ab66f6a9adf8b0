import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.support.command import LOTERIA_ANSWER, environment, pipeline, wait_for, write_tree
from tests.support.grading import RIGHT_C

pytestmark = pytest.mark.needs("systemd-analyze")

# A real user manager, in namespaces of its own: the host's /run and cgroups are never touched.
MANAGER = """
mount -t tmpfs tmpfs /run && mount -t tmpfs tmpfs /sys/fs/cgroup || exit
mkdir -p /run/systemd/system
for group in . init.scope app.slice app.slice/pipeline.service; do
  mkdir -p /sys/fs/cgroup/systemd/$group; : > /sys/fs/cgroup/systemd/$group/cgroup.procs
done
"$1" --user --unit=empty.target &
while read -r command; do sh -c "$command" 2>&1 </dev/null; echo "--end"; done
"""
NAMESPACES = ["unshare", "-Urmpfniu", "-C", "--kill-child", "--mount-proc"]


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--run-programs"],
        ["--inbox", '/srv/a "b" 100% $x/in', "--outbox", "/srv/out", "--poll", "--settle", "9"],
    ],
)
def test_the_system_unit_is_valid_and_hardened(tmp_path, flags):
    unit = tmp_path / "pipeline.service"
    unit.write_text(pipeline("service", *flags, job_timeout=9).stdout)
    assert "Environment=PIPELINE_JOB_TIMEOUT=9\n" in unit.read_text()
    for check in (
        ["verify", "--recursive-errors=no"],
        ["security", "--offline=true", "--threshold=25"],
    ):
        done = subprocess.run(["systemd-analyze", *check, unit], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.needs("namespaces", "sandbox", "gcc")
def test_readiness_the_watchdog_and_stop_under_a_real_manager(site):
    unit = pipeline("service", "--user", "--run-programs", "--settle", "0.2").stdout
    # Without real cgroups, systemd can signal only the main process.
    faster = (
        "[Service]\nKillMode=process\nWatchdogSec=4\nRestartSec=0\nTimeoutAbortSec=1\nLimitCORE=0\n"
    )
    files = {
        "pipeline.service": unit,
        "pipeline.service.d/test.conf": faster,
        "empty.target": "[Unit]",
    }
    tools = subprocess.check_output(["systemd-path", "systemd-util"], text=True).strip()
    systemd = shutil.which("systemd", path=tools)
    with tempfile.TemporaryDirectory(dir="/tmp") as runtime:
        write_tree(Path(runtime, "systemd/user"), files)
        with subprocess.Popen(
            [*NAMESPACES, "sh", "-c", MANAGER, "sh", systemd],
            env=environment() | {"XDG_RUNTIME_DIR": runtime, "HOME": runtime},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as manager:

            def systemctl(arguments):
                print(f"systemctl --user {arguments}", file=manager.stdin, flush=True)
                return "".join(iter(manager.stdout.readline, "--end\n")).strip()

            def show(name):
                return systemctl(f"show pipeline --value -p {name}")

            def daemons():
                family = psutil.Process(manager.pid).children(recursive=True)
                return [p for p in family if p.status() != "zombie" and "watch" in p.cmdline()]

            wait_for(lambda: systemctl("is-active empty.target") == "active")
            assert systemctl("start pipeline") == ""
            assert (site.outbox / ".work/lock").exists(), "READY came before it was ready"
            site.drop("loteria_1.in")
            site.drop("tenta_ana.c", RIGHT_C.replace("int draws", "return 0; int draws"))
            assert site.record("tenta_ana")["verdict"] == "WA"
            wait_for(lambda: re.fullmatch(r"0 waiting, \d done", show("StatusText")))

            restarts = int(show("NRestarts"))
            os.kill(daemons()[0].pid, signal.SIGSTOP)
            site.drop("loteria_2.in")
            assert site.answer("loteria_2") == LOTERIA_ANSWER
            assert int(show("NRestarts")) > restarts

            restarts = int(show("NRestarts"))
            site.inbox.rmdir()
            wait_for(lambda: int(show("NRestarts")) > restarts and show("SubState") == "running")
            assert site.inbox.exists()

            systemctl("reload pipeline")
            wait_for(lambda: '"reloaded"' in (site.outbox / "pipeline.jsonl").read_text())

            systemctl("stop pipeline")
            assert (show("ActiveState"), show("Result"), daemons()) == ("inactive", "success", [])

            write_tree(site.root, {"pipeline.toml": "workers = 0"})
            systemctl("start pipeline")
            wait_for(lambda: show("ActiveState") == "failed")
            assert (show("ExecMainStatus"), show("NRestarts")) == ("2", "0")
