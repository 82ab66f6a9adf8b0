"""What students drop in a lab, and the gradebook that `grade --dropped` makes of it."""

from datetime import UTC, datetime

from tests.releases.samples import (
    ABSENT,
    ADDS,
    DIFFERENCES,
    MULTIPLIES,
    NEARLY_ADDS,
    PDF,
    PRODUCTS,
    SUBTRACTS,
    SUMS,
    THREE_EXERCISES,
    TWO_EXERCISES,
    c,
    python,
    worksheet,
)
from tests.releases.trees import under, zipped


def _drop(scratch, step, files):
    """Files of one step arrive in no fixed order, so none of them may outdate another."""
    scratch.drop(step, files, "--run-programs")


def lab_with_a_deadline(scratch):
    hidden = {"ex1/hidden/1.in": "7 7\n", "ex1/hidden/1.out": "14\n"}
    scratch.write(under("problems/lista1", TWO_EXERCISES | hidden))
    first = {
        "ana/ex1.py": MULTIPLIES,
        "bia/lista.zip": zipped({"ex1.py": ADDS, "ex2.py": ADDS}),
        "caio/main.py": MULTIPLIES,
        "davi/ex1.pdf": PDF,
    }
    _drop(scratch, "first", first)
    _drop(
        scratch,
        "second",
        {"ana/ex1.py": ADDS, "bia/Questão 2 final.py": MULTIPLIES, "caio/main.py": ADDS},
    )
    deadline = datetime.now(UTC).isoformat()
    _drop(
        scratch, "third", {"ana/ex1.py": NEARLY_ADDS, "ana/ex2.py": MULTIPLIES, "eva/ex1.py": ADDS}
    )
    (scratch.folder / "inbox/fabio").mkdir()
    names = ("Ana", "Bia", "Caio", "Davi", "Eva", "Gabi")
    rows = [(number, name, ABSENT, "") for number, name in enumerate(names, 1)]
    scratch.write({"sheet.csv": worksheet(*rows), "adjust.csv": "student,grade\ndavi,6\n"})
    scratch.grade("all", "--dropped")
    scratch.grade("on_time", f"--dropped -p lista1 --deadline {deadline}")
    scratch.grade("late", f"--dropped --deadline {deadline} --late 20 --worksheet sheet.csv")
    scratch.grade("adjusted", "--dropped --max-grade 10 --adjust adjust.csv")


def lab_with_odd_drops(scratch):
    scratch.write(under("problems", THREE_EXERCISES))
    first = {
        "ana/semana 1/ex1/main.py": ADDS,
        "ana/semana 1/ex2/main.c": c("a * b"),
        "bia/contas.py": "def soma(a, b):\n    return a + b\n",
        "caio/tudo.zip": zipped({"a.py": SUBTRACTS, "b.py": ADDS, "ex2.pdf": PDF}),
        "davi/ex1.zip": zipped({"solution.py": MULTIPLIES} | under("tests", PRODUCTS)),
        "eva/programa.py": "print(99)\n",
        "eva/ex9.py": SUBTRACTS,
        "fabio/ex2.zip": zipped({"a.py": MULTIPLIES})[:40],
        "gabi/ex1.c.txt": c("a + b"),
        "gabi/ex1_03.txt": "4 5\n",
        "gabi/loteria.txt": "1 1 3\n2\n0 0 0\n",
    }
    _drop(scratch, "first", first)
    _drop(scratch, "second", {"bia/ex1.py": "from contas import soma\n" + python("soma(a, b)")})
    scratch.write({"inbox/eva/ex2.py": MULTIPLIES} | under("t", TWO_EXERCISES))
    scratch.grade("all", "--dropped")
    scratch.grade("one_exercise", "--dropped -p ex2")
    scratch.grade("on_other_tests", "--dropped --tests t")


def lab_with_two_lists(scratch):
    scratch.write(under("problems/lista1", TWO_EXERCISES))
    scratch.write(under("problems/lista2", under("ex1", PRODUCTS) | under("ex3", DIFFERENCES)))
    drops = {
        "ana/lista1/ex1.py": ADDS,
        "ana/lista2/ex1.py": MULTIPLIES,
        "bia/ex1.py": ADDS,
        "caio/lista1.zip": zipped({"ex1.py": NEARLY_ADDS}),
    }
    _drop(scratch, "dropped", drops)
    scratch.grade("first_list", "--dropped -p lista1")
    scratch.grade("all", "--dropped")
    for original in scratch.folder.glob("outbox/_archive/*/*/bia/ex1.py"):
        original.unlink()
    scratch.grade("with_an_original_gone", "--dropped -p lista2")


def lab_with_odd_exercises(scratch):
    scratch.write(under("problems/lista1/ex1", SUMS))
    scratch.write(under("problems/ex5", SUMS | {"exercise.toml": "wieght = 1\n"}))
    _drop(scratch, "dropped", {"ana/ex1.py": ADDS, "bia/lista1.py": ADDS, "bia/ex5.py": ADDS})
    scratch.grade("a_list_of_one", "--dropped -p lista1")
    scratch.grade("with_a_broken_one", "--dropped")
