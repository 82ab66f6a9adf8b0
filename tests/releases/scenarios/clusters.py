"""Grading on a Dask cluster, by the command and by the daemon."""

from tests.releases.cluster import running_cluster
from tests.releases.samples import (
    ADDS,
    CHECKER,
    MULTIPLIES,
    NEARLY_ADDS,
    PROBLEM_PY,
    SUMS,
    TWO_EXERCISES,
    c,
)
from tests.releases.trees import under, zipped


def cluster_on_loopback(scratch):
    students = {"ana/ex1.c": c("a + b"), "ana/vezes.py": MULTIPLIES, "bia/ex1.py": "print(0)\n"}
    scratch.write(under("turma", students) | {"problems/soma.py": PROBLEM_PY, "a.py": NEARLY_ADDS})
    scratch.write(under("lista", TWO_EXERCISES | {"ex1/checker.py": CHECKER}))
    dropped = zipped({"ana/a.py": ADDS, "bia/a.py": MULTIPLIES} | under("tests", SUMS))
    with running_cluster(scratch) as address:
        scratch.grade("on_a_list", f"--class turma --tests lista --cluster {address}")
        scratch.grade("own_problem", f"a.py -p soma --cluster {address}")
        scratch.drop("dropped", {"turma.zip": dropped}, f"--run-programs --cluster {address}")
