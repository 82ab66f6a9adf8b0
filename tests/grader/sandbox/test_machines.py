"""Machines unlike this one. Scripts in front of the real tools refuse what theirs refuse."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from pipeline import grade
from pipeline.grader.sandbox.cures import cure_for
from tests.support.command import pipeline, write_tree
from tests.support.grading import c_program, results_in
from tests.support.needs import tool_in_sandbox

TESTS = {"t/1.in": "", "t/1.out": "42"}
OLD_BUBBLEWRAP = """case " $* " in *" --size "*) echo "Unknown option --size" >&2; exit 1; esac
exec %s "$@"
"""
NEW_GCC = """case " $* " in *" -fpermissive "*) exec {gcc} "$@"; esac
exec {gcc} -Werror=implicit-function-declaration -Werror=implicit-int "$@"
"""
FILLS_SCRATCH = """import time
for number in range(30):
    with open(str(number), "wb") as file:
        file.write(bytes(4 << 20))
    time.sleep(0.01)
print(42)
"""


@pytest.fixture
def tools():
    """A folder that the sandbox's user can reach too."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def install(path, script):
    path.write_text(f"#!/bin/sh\n{script}")
    path.chmod(0o755)


@pytest.mark.needs("sandbox")
def test_a_bubblewrap_with_no_size_option_works_and_scratch_is_still_bounded(
    tmp_path, tools, monkeypatch
):
    install(tools / "bwrap", OLD_BUBBLEWRAP % shutil.which("bwrap"))
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    write_tree(tmp_path, TESTS | {"a.py": "print(42)", "b.py": FILLS_SCRATCH})
    pipeline("grade", "a.py", "b.py", "--tests", "t", "-o", "out", status=1)
    right, greedy = results_in(tmp_path / "out")["submissions"]
    assert (right["verdict"], greedy["verdict"]) == ("AC", "RE")
    assert greedy["tests"][0]["message"] == "it wrote more than 64 MiB of files"


@pytest.mark.needs("sandbox", "gcc")
def test_old_c_is_graded_where_the_compiler_makes_errors_of_it(tmp_path, tools):
    install(tools / "gcc", NEW_GCC.format(gcc=tool_in_sandbox("gcc")))
    settings = f'[languages.c]\nfolders = ["{tools}"]\n'
    write_tree(tmp_path, TESTS | {"a.c": 'main() { puts("42"); }', "pipeline.toml": settings})
    assert grade(["a.c"], tests="t").submissions[0].verdict == "AC"
    write_tree(tmp_path, {"pipeline.toml": settings + "fallbacks = []"})
    assert grade(["a.c"], tests="t").submissions[0].verdict == "CE"


@pytest.mark.needs("sandbox", "gcc")
def test_a_teachers_own_build_command_is_the_only_one(tmp_path):
    settings = '[languages.c]\nbuild = ["gcc", "-o", "{folder}/.program", "{sources}"]'
    old = c_program('int restrict = 42; printf("%d", restrict);')
    write_tree(tmp_path, TESTS | {"a.c": old, "pipeline.toml": settings})
    assert grade(["a.c"], tests="t").submissions[0].verdict == "CE"


@pytest.mark.parametrize(
    ("state", "cure"),
    [
        ({"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"}, "/etc/apparmor.d/bwrap"),
        ({".dockerenv": ""}, "--security-opt seccomp=unconfined"),
        ({"proc/sys/user/max_user_namespaces": "0\n"}, "sysctl user.max_user_namespaces="),
        ({"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "0\n"}, "apt install"),
    ],
)
def test_the_cure_fits_the_machine(tmp_path, state, cure):
    write_tree(tmp_path, state)
    assert cure in cure_for("bwrap: setting up uid map: Permission denied", tmp_path)
    assert "apt install" in cure_for("bwrap is not installed", tmp_path)
