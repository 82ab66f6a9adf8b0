"""`grade --tests` with no submission, which judges the keys."""

from tests.releases.samples import (
    ADDS,
    FIGURINHAS_TESTS,
    LOTERIA_TESTS,
    PROBLEM_PY,
    SUMS,
    TWO_EXERCISES,
)
from tests.releases.trees import under, zipped


def audit_against_a_solver(scratch):
    faults = {
        "2.out": "1\n",
        "3.in": "1 1 3\n7\n0 0 0\n",
        "3.out": "1\n",
        "4.in": "1 1 2\n1\n0 0 0\n",
    }
    mixed = under("loteria", LOTERIA_TESTS) | under("figurinhas", FIGURINHAS_TESTS)
    package = under("data/secret", LOTERIA_TESTS) | {"problem.yaml": ""}
    scratch.write(under("loteria", LOTERIA_TESTS | faults) | under("t", LOTERIA_TESTS))
    scratch.write({"mixed.zip": zipped(mixed | under("somar", SUMS))})
    scratch.write({"loteria_icpc.zip": zipped(package)})
    scratch.grade("with_faults", "--tests loteria")
    scratch.grade("named", "--tests t -p loteria")
    scratch.grade("unnamed", "--tests t")
    scratch.grade("several", "--tests mixed.zip")
    scratch.grade("in_a_package", "--tests loteria_icpc.zip")


def audit_against_a_solution(scratch):
    wrong = SUMS | {"2.out": "15\n"}
    scratch.write(
        under("a", SUMS | {"solution.py": ADDS}) | under("b", wrong | {"solution.py": ADDS})
    )
    scratch.write(under("c", wrong | {"problem.py": PROBLEM_PY}) | under("d", wrong))
    scratch.write(under("lista", TWO_EXERCISES | {"ex2/solution.py": ADDS}))
    scratch.grade("right", "--tests a")
    scratch.grade("wrong", "--tests b")
    scratch.grade("problem_py", "--tests c")
    scratch.grade("in_a_list", "--tests lista")
    scratch.write(under("problems/ex7", SUMS | {"solution.py": ADDS}))
    scratch.grade("from_problems", "--tests d -p ex7")
