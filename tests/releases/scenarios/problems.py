"""What lies in `problems/`, and the built-in problems, through every command."""

from operator import add

from tests.releases.samples import (
    ADDS,
    GENERATOR_C,
    LOTERIA,
    MULTIPLIES,
    NEARLY_ADDS,
    PROBLEM_PY,
    PRODUCTS,
    SUMS,
    TERRAFORMACAO,
    TWO_EXERCISES,
    c,
    cases,
)
from tests.releases.trees import under


def _through_every_command(scratch, name):
    scratch.write({f"{name}_03.txt": "4 5\n", f"{name}_04.txt": "4 x\n"})
    scratch.write({"turma/ana/ex1.py": ADDS, "turma/ana/ex2.py": MULTIPLIES})
    scratch.write({"turma/bia/a.py": NEARLY_ADDS} | under("other", cases(add, names="2")))
    scratch.call("listed", "problems")
    scratch.call("shown", f"problems {name}")
    scratch.call("verified", f"problems --verify {name}")
    scratch.call("solved", f"solve {name}_03.txt")
    scratch.call("checked", f"check {name}_03.txt {name}_04.txt")
    scratch.call("generated", f"generate {name} -o made", out="made")
    scratch.grade("graded", f"--class turma -p {name}")
    scratch.grade("on_other_tests", f"--class turma -p {name} --tests other")


def problems_with_one_exercise(scratch):
    rules = 'title = "Soma"\naliases = ["mais"]\ngenerated_tests = 2\n'
    programs = {"solution.c": c("a + b"), "generator.c": GENERATOR_C, "exercise.toml": rules}
    tests = cases(add, key=None, names="1") | under("hidden", cases(add, names="2"))
    scratch.write(under("problems/ex1", tests | programs))
    _through_every_command(scratch, "ex1")
    scratch.call("by_alias", "solve -p mais", stdin="1 1\n")
    scratch.grade("by_vote", "turma/ana/ex1.py")


def problems_with_a_list(scratch):
    rules = {"exercise.toml": "time_limit = 1\n", "ex1/solution.py": ADDS}
    scratch.write(under("problems/lista1", TWO_EXERCISES | rules))
    _through_every_command(scratch, "lista1")
    scratch.write(under("more", TWO_EXERCISES))
    scratch.grade("on_another_list", "--class turma -p lista1 --tests more")
    scratch.grade("by_vote", "--class turma")
    scratch.grade("a_member", "--class turma -p ex1")
    scratch.call("a_member_solved", "solve -p ex1", stdin="1 1\n")


def problems_with_a_broken_folder(scratch):
    scratch.write(under("problems/ex1", SUMS | {"exercise.toml": "time_limt = 1\n"}))
    scratch.write(under("problems/ex2", PRODUCTS) | {"problems/ex3/notas.md": "Falta fazer.\n"})
    _through_every_command(scratch, "ex1")
    scratch.grade("its_neighbour", "--class turma -p ex2")
    scratch.call("an_empty_one", "problems --verify ex3")


def problems_with_a_python_file(scratch):
    scratch.write({"problems/soma.py": PROBLEM_PY})
    _through_every_command(scratch, "soma")


def problems_with_a_problem_py(scratch):
    scratch.write(under("problems/ex1", SUMS | {"problem.py": PROBLEM_PY}))
    _through_every_command(scratch, "ex1")


def problems_that_are_new(scratch):
    scratch.call("file", "new maior", out="problems")
    scratch.call("folder", "new ex1 --language python", out="problems/ex1")
    scratch.call("taken", "new ex1 --language c")
    scratch.call("verified", "problems --verify ex1")


def problems_that_are_built_in(scratch):
    inputs = {
        "loteria_1.txt": LOTERIA,
        "semana/Terraformação.in": "\ufeff" + TERRAFORMACAO.replace("\n", "\r\n"),
        "semana/figurinhas.dat": "3 1 1 2\n0\n",
        "mistério.txt": "1\n",
    }
    scratch.write(under("in", inputs))
    scratch.call("shown", "problems loteria")
    scratch.call("from_stdin", "solve -p figurinhas", stdin="2 2 1\n0\n")
    scratch.call("solved", "solve in -o answers --workers 1", out="answers")
    scratch.call("checked", "check in --strict --workers 1", lang="pt")
    scratch.call("generated", "generate terraformacao --seed 7 -o made", out="made")
