"""The command, on a Python from which what other systems lack has been removed."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import LOTERIA, LOTERIA_ANSWER, environment, write_tree
from tests.support.grading import zipped
from tests.support.lab import PROBLEMS, SUM

# The standard library and click have chosen their ways by the time that these are removed.
LIKE_WINDOWS = """
import os
os.supports_dir_fd.clear()  # so shutil removes folders as it does on Windows
import multiprocessing.connection, signal, subprocess, sys, tempfile, shutil, click
sys.platform, linux = "win32", sys.platform
import pipeline.machine
sys.platform = linux
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "pty"]))
for name in ("fork", "pread", "pwrite", "sched_getaffinity", "sysconf", "statvfs", "geteuid",
             "memfd_create", "pipe2", "posix_fadvise", "O_DIRECTORY", "O_NOFOLLOW", "O_NONBLOCK"):
    vars(os).pop(name, None)
for name in ("SIGPIPE", "SIGHUP", "SIGKILL", "setitimer", "pthread_sigmask"):
    delattr(signal, name)
"""
LIKE_CONDA = """
import fcntl, os
for module in (os, fcntl):
    for name in dir(module):
        if name.startswith(("memfd_", "MFD_", "F_SEAL_", "F_ADD_SEALS", "F_GET_SEALS", "F_OFD_")):
            delattr(module, name)
"""


def pipeline_on(machine, *arguments, status=0):
    command = [sys.executable, "-c", f"{machine}\nimport pipeline.cli\npipeline.cli.main()"]
    done = subprocess.run([*command, *arguments], env=environment(), capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_off_linux_inputs_are_solved_checked_and_generated(tmp_path):
    large = LOTERIA.removesuffix(b"0 0 0\n") * 9000 + b"0 0 0\n"
    files = {"loteria.in": large, "tenta.zip": zipped({"1.in": "1 7\n0\n"}), "ex1.in": "1 1\n"}
    write_tree(tmp_path, files | {f"problems/{name}": text for name, text in PROBLEMS.items()})
    assert pipeline_on(LIKE_WINDOWS, "solve", "loteria.in").encode() == LOTERIA_ANSWER * 9000
    pipeline_on(LIKE_WINDOWS, "generate", "terraformacao", "-o", "terraformacao")
    assert " valid" in pipeline_on(LIKE_WINDOWS, "check", "terraformacao", "--workers", "2")
    pipeline_on(LIKE_WINDOWS, "solve", "tenta.zip", "loteria.in", "-o", "out")
    assert Path("out/1.out").read_text() == "7\n"
    assert "problems folder needs Linux" in pipeline_on(LIKE_WINDOWS, "solve", "ex1.in", status=2)


@pytest.mark.parametrize("command", ["watch", "grade", "doctor"])
def test_off_linux_the_rest_point_to_wsl(command):
    said = pipeline_on(LIKE_WINDOWS, command, status=2)
    assert f"pipeline {command} needs Linux" in said and "WSL" in said


@pytest.mark.needs("sandbox", "gcc")
def test_programs_are_graded_by_a_python_without_files_in_memory(site):
    write_tree(site.root / "problems", PROBLEMS)
    site.drop("ana/ex1.c", SUM)
    pipeline_on(LIKE_CONDA, "run", "--run-programs")
    assert site.record("ana/ex1")["verdict"] == "AC"
