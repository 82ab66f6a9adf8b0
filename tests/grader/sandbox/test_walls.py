"""What a program cannot do. Each is small and bounded, and aims only at what the test set up."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from pipeline.grader.sandbox.building import build
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.languages import language_of, load_languages
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.reading.source import Source
from tests.support.command import ROOT, environment, write_tree

pytestmark = pytest.mark.needs("sandbox", "gcc")
LIMITS = RunLimits(cpu_seconds=20, wall_seconds=60, memory_kb=256 << 10, output_bytes=100 << 20)
TRY = """
import ctypes, os, resource, socket, subprocess, sys, time
def attempt(action):
    try:
        action()
        print("done")
    except OSError:
        print("refused")
"""


def runs(source, name="main.py", times=1, is_sandboxed=True):
    program = Program.of_one_file(language_of(name, load_languages({})), source)
    results = []
    with build(program, is_sandboxed) as built:
        for _ in range(times):
            with built.run(Source(b"input\n"), LIMITS) as run:
                results.append((run, run.output.read(0, 9999).decode().split()))
    return results


def said(source, **options):
    ((run, words),) = runs(TRY + source, **options)
    assert run.status == 0, run.errors
    return words


def test_it_has_no_network():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = f"attempt(lambda: socket.create_connection({listener.getsockname()}, 5))"
        assert (said(source), said(source, is_sandboxed=False)) == (["refused"], ["done"])


def test_it_sees_no_file_or_variable_of_the_host(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    (tmp_path / "key.out").write_text("42")
    source = f"attempt(lambda: open({str(tmp_path / 'key.out')!r}))"
    assert (said(source), said(source, is_sandboxed=False)) == (["refused"], ["done"])
    seen = set(
        said("print(*os.listdir('/'), *os.listdir('/etc'), *os.listdir('/tmp'), *os.environ)")
    )
    assert not seen & {"home", "root", "var", "run", "passwd", "SECRET"} and "usr" in seen


def test_the_compiler_is_inside_too(tmp_path):
    (tmp_path / "key.h").write_text("int main(void) {}")
    with pytest.raises(BuildFailed) as failure:
        runs(f'#include "{tmp_path}/key.h"', "main.c")
    assert "No such file" in failure.value.output


def test_it_can_write_only_a_little_and_only_in_its_scratch_folder():
    paths = ["/x", "/box/x", "/box/main.py", "/dev/shm/x", "/tmp/x"]
    source = f"for path in {paths}: attempt(lambda: open(path, 'a'))\n"
    source += "attempt(lambda: open('big', 'wb').write(bytes(70 << 20)))\n"
    source += "attempt(lambda: os.write(0, b'x'))"
    assert said(source) == ["refused"] * 4 + ["done", "refused", "refused"]


@pytest.mark.parametrize(
    "trace",
    [
        "print(os.path.exists('x')); os.mkdir('x', 0)",
        "print(os.stat('.').st_mtime == 5); os.utime('.', (5, 5))",
        "c = ctypes.CDLL(None); print(c.shmget(7, 1, 0) >= 0); c.shmget(7, 1, 0o1666)",
        "print(os.getpriority(0, 0) > NICE); attempt(lambda: os.setpriority(0, 1, NICE + 1))",
    ],
)
def test_it_keeps_nothing_between_tests(trace):
    source = TRY + trace.replace("NICE", str(os.nice(0)))
    assert [words[0] for _, words in runs(source, times=3)] == ["False"] * 3


def test_it_cannot_reach_the_launcher_or_forge_a_reply():
    source = """
attempt(lambda: os.listdir("/proc/1/fd"))
attempt(lambda: open("/proc/1/mem", "rb"))
attempt(lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (4, 4)))
for descriptor in range(3, 20):
    attempt(lambda: os.write(descriptor, b'{"cpu_seconds": 0}'))
assert os.getppid() == 1
for signal in (2, 9, 15, 19):
    os.kill(os.getppid(), signal)
while time.process_time() < 0.3:
    pass
"""
    ((run, words),) = runs(TRY + source)
    assert set(words) == {"refused"} and run.status == 0 and run.cpu_seconds >= 0.3


def test_processes_are_bounded():
    source = """#include <stdio.h>
#include <unistd.h>
int main(void) {
    int made = 0;
    for (int i = 0; i < 200; i++) { int pid = fork(); if (!pid) return sleep(20); made += pid > 0; }
    printf("%d", made);
}"""
    ((run, words),) = runs(source, "main.c")
    assert run.stopped_for == "processes" or 10 < int(words[0]) < LIMITS.processes


@pytest.mark.parametrize("is_sandboxed", [True, False])
def test_nothing_outlives_its_run(is_sandboxed):
    mark = uuid.uuid4().hex
    source = f"subprocess.Popen(['sh', '-c', 'sleep 30; : {mark}'], start_new_session=True)"
    said(source, is_sandboxed=is_sandboxed)
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in str(p.info["cmdline"])]


def test_measurements_are_the_programs_own_children_included():
    source = """#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <sys/wait.h>
int main(void) {
    if (fork()) return wait(0), 0;
    volatile char *block = malloc(SIZE + 1);
    for (long at = 0; at < SIZE; at += 1024) block[at] = 1;
    while (clock() < TICKS) {}
}"""
    ((small, _),) = runs("#define SIZE 0\n#define TICKS 0\n" + source, "main.c")
    ((large, _),) = runs("#define SIZE (100<<20)\n#define TICKS 300000\n" + source, "main.c")
    assert small.memory_kb < 4096 and small.cpu_seconds < 0.1
    assert 100 << 10 < large.memory_kb < 110 << 10 and large.cpu_seconds >= 0.3


def test_it_cannot_read_the_solvers_though_a_toolchain_folder_holds_them(tmp_path):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:  # the sandbox's user can reach it
        os.chmod(folder, 0o755)
        shutil.copytree(ROOT / "pipeline", f"{folder}/pipeline")
        write_tree(Path(folder), {"beside.txt": ""})
        paths = [f"{folder}/beside.txt", f"{folder}/pipeline/problems/loteria.py"]
        files = {
            "pipeline.toml": f'[languages.python]\nfolders = ["{folder}"]',
            "a.py": f"import os\nprint(*map(os.path.exists, {paths}))",
            "t/1.in": "",
            "t/1.out": "True False\n",
        }
        write_tree(tmp_path, files)
        command = [sys.executable, "-m", "pipeline", "grade", "a.py", "--tests", "t", "-o", "out"]
        subprocess.run(command, env=environment() | {"PYTHONPATH": folder}, check=True)
