import os
import socket
import subprocess

import pytest

from tests.support.cluster import running_cluster
from tests.support.command import PIPELINE, environment, pipeline, wait_for, write_tree
from tests.support.grading import RIGHT_C, results_in

pytestmark = pytest.mark.needs("sandbox", "gcc")

ADDS = """#include <stdio.h>
#include <unistd.h>
int main(void) {
    int n, x;
    usleep(20000);
    while (scanf("%d", &n) == 1 && n) {
        int sum = 0, most = START;
        while (n-- && scanf("%d", &x) == 1) { sum += x; if (x > most) most = x; }
        printf("%d %d\\n", sum, most);
    }
}
"""


@pytest.fixture
def cluster(tmp_path):
    with running_cluster(tmp_path / "cluster") as running:
        yield running


def grades(folder):
    return [
        (each["name"], each["score"], [test["verdict"] for test in each["tests"]])
        for each in results_in(folder)["submissions"]
    ]


def test_a_users_problem_is_graded_as_it_is_locally_though_a_worker_is_killed(tmp_path, cluster):
    victim, survivor = cluster.add_worker(), cluster.add_worker()
    pipeline("new", "soma")
    starts = {
        f"class/s{n}.c": ADDS.replace("START", f"{-99_999 * (n % 2)} /* {n} */") for n in range(8)
    }
    write_tree(tmp_path, starts)
    grade = ["grade", "--class", "class", "-p", "soma", "-o"]
    remote = subprocess.Popen(
        [PIPELINE, *grade, "remote", "--cluster", cluster.address], env=environment(shrink_time=0.2)
    )

    def has_the_problem():  # os.walk, unlike rglob, passes over a folder that has just gone
        return any("soma.py" in files for _, _, files in os.walk(victim.folder))

    wait_for(lambda: has_the_problem() or remote.poll() is not None)
    assert remote.poll() is None
    victim.kill()
    assert remote.wait(120) == 1

    pipeline(*grade, "local", status=1, shrink_time=0)
    assert grades(tmp_path / "remote") == grades(tmp_path / "local")
    assert [score == 100 for _, score, _ in grades(tmp_path / "remote")] == [False, True] * 4
    assert list(survivor.folder.rglob("soma.py")) == []


def test_unfit_workers_are_named_and_the_daemon_uses_the_rest(tmp_path, cluster):
    older = {"contest_pipeline-0.1.dist-info/METADATA": "Name: contest-pipeline\nVersion: 0.1\n"}
    cluster.add_worker(PYTHONPATH=str(write_tree(tmp_path / "older", older)))
    cluster.add_worker(PATH="/nowhere")
    write_tree(tmp_path, {"loteria.c": RIGHT_C, "inbox/loteria_ana.c": RIGHT_C})
    said = pipeline(
        "grade", "loteria.c", "-o", "out", cluster=cluster.address, shrink_time=0, status=3
    ).stderr
    assert "it has contest-pipeline 0.1" in said and "bwrap is not installed" in said
    assert "worker tcp://127.0.0.1" in said and "no worker" in said

    cluster.add_worker()
    pipeline("run", "--run-programs", "--cluster", cluster.address, settle=0, shrink_time=0)
    assert grades(tmp_path / "outbox/loteria_ana")[0][1] == 100


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    write_tree(tmp_path, {"tenta.c": RIGHT_C})
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        said = pipeline("grade", "tenta.c", "-o", "out", "--cluster", address, status=3).stderr
    assert f"no Dask scheduler answers at {address}" in said
