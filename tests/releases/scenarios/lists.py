"""Lists: how their exercises are settled, and how each student's files are matched to them."""

from operator import add, mul, sub

from tests.releases.samples import (
    ADDS,
    DIFFERENCES,
    FIGURINHAS_TESTS,
    LOTERIA_C,
    LOTERIA_TESTS,
    MULTIPLIES,
    NEARLY_ADDS,
    PDF,
    PRODUCTS,
    SUBTRACTS,
    SUMS,
    THREE_EXERCISES,
    TWO_EXERCISES,
    c,
    cases,
    python,
)
from tests.releases.trees import under, zipped

BY_TOPIC = under("somar", SUMS) | under("vezes", PRODUCTS)


def list_matched_by_names(scratch):
    students = {
        **under("Ana", {"Ex 1.PY": ADDS, "ex02 (1).py": MULTIPLIES, "ex3/main.py": SUBTRACTS}),
        **under("Bia", {"lista2_ex1_final.py": ADDS, "q2.py": ADDS, "Exercicio 3/a.py": SUBTRACTS}),
        **under("Caio", {"ex1.py": NEARLY_ADDS, "ex1_final.py": ADDS, "ex3.pdf": PDF}),
        **under("Davi/Atividade 1", {"2.py": MULTIPLIES, "3.py": SUBTRACTS, "relatorio.pdf": PDF}),
        **under("Eva", {"ex1.py": NEARLY_ADDS, "ex1 (1).py": ADDS, "ex2.rb": "puts 1\n"}),
    }
    scratch.write(under("turma", students) | under("lista", THREE_EXERCISES))
    scratch.grade("graded", "--class turma --tests lista")


def list_of_nameless_programs(scratch):
    students = {
        **under("Ana", {"mais.py": ADDS, "vezes.py": MULTIPLIES, "menos.py": SUBTRACTS}),
        **under("Bia", {"main1.py": "print(0.5)\n", "main2.py": MULTIPLIES}),
        **under("Caio", {"ex1.py": ADDS, "ex2.py": MULTIPLIES, "outro.py": "print(\n"}),
        **under("Davi", {"ex4.py": MULTIPLIES, "ex5.py": NEARLY_ADDS}),
        **under("Eva", {"programa.py": "print(99)\n"}),
        **under("Fábio", {"ex1.py": MULTIPLIES, "ex2.py": ADDS}),
        **under("Gabi", {f"ex1/{name}.py": f"print('{name}')\n" for name in "abcdef"}),
    }
    scratch.write(under("turma", students) | under("lista", THREE_EXERCISES))
    scratch.grade("graded", "--class turma --tests lista")


def list_declared_or_not(scratch):
    scratch.write({"turma/ana/a.py": ADDS, "turma/bia/b.py": MULTIPLIES})
    scratch.write(under("declared", BY_TOPIC | {"exercise.toml": "list = true\n"}))
    scratch.write(under("denied", TWO_EXERCISES | {"exercise.toml": "list = false\n"}))
    scratch.write(under("marked", BY_TOPIC | {"vezes/exercise.toml": 'title = "Vezes"\n'}))
    scratch.write(under("empty", BY_TOPIC | {"exercise.toml": ""}))
    scratch.write(under("letters", under("A", SUMS) | under("extra", PRODUCTS)))
    for tests in ("declared", "denied", "marked", "empty", "letters"):
        scratch.grade(f"on_{tests}", f"--class turma --tests {tests}")


def list_by_vote(scratch):
    named = {
        "ana/somar.py": ADDS,
        "ana/vezes.py": MULTIPLIES,
        "bia/vezes.py": ADDS,
        "caio/a.py": ADDS,
    }
    several = {"ana/a.py": ADDS, "ana/b.py": MULTIPLIES}
    few = {"ana/somar.py": ADDS, "bia/a.py": ADDS}
    scratch.write(under("named", named) | under("several", several) | under("few", few))
    scratch.write(under("t", BY_TOPIC))
    for class_ in ("named", "several", "few"):
        scratch.grade(f"of_{class_}", f"--class {class_} --tests t")


def list_with_known_problems(scratch):
    tests = under("loteria", LOTERIA_TESTS) | under("somar", SUMS) | under("figurinhas", PRODUCTS)
    flat = {f"loteria_{name}": text for name, text in LOTERIA_TESTS.items()}
    flat |= {f"figurinhas_{name}": text for name, text in FIGURINHAS_TESTS.items()}
    students = {"ana/loteria.c": LOTERIA_C, "ana/figurinhas.py": MULTIPLIES, "bia/somar.py": ADDS}
    scratch.write(under("turma", students) | under("t", tests) | under("flat", flat))
    scratch.grade("in_folders", "--class turma --tests t")
    scratch.grade("in_names", "--class turma --tests flat", shrink_time=0)
    scratch.grade("one_chosen", "--class turma --tests t -p loteria", shrink_time=0)


def list_with_defaults(scratch):
    rules = {
        "exercise.toml": 'title = "Lista"\ncompare = "relaxed"\ntime_limit = 1\nweight = 2\n',
        "ex1/exercise.toml": 'title = "Soma"\naliases = ["mais"]\nweight = 5\n',
        "ex2/exercise.toml": 'compare = "lines"\npresentation_credit = 0.5\nmemory_limit = 128\n',
        "ex3/exercise.toml": 'languages = ["c"]\nflags = { c = ["-DOP=-"] }\n',
    }
    students = {
        **under("ana", {"mais.py": python("'Total:', a + b"), "ex2.py": python("'', a * b")}),
        "ana/ex3.c": c("a OP b"),
        "bia/ex3.py": SUBTRACTS,
    }
    scratch.write(under("turma", students) | under("lista", THREE_EXERCISES | rules))
    scratch.write({"pipeline.toml": "time_limit = 4\nmemory_limit = 200\n"})
    scratch.grade("inherited", "--class turma --tests lista")
    scratch.grade("flags", "--class turma --tests lista --compare exact --time-limit 3")
    scratch.grade("one_member", "--class turma --tests lista/ex1")


def list_with_odd_tests(scratch):
    layouts = {
        **under("ex1", cases(add, "in{}", "out{}")),
        **under("Questão 2", cases(mul, "teste{}/entrada", "teste{}/saida")),
        **under("ex3", cases(sub, "input/A_{}", "output/A_{}", "12") | {"input/A_9": "1 1\n"}),
        "ex3/output/B_7": "0\n",
        "ex3/enunciado.pdf": PDF,
        "9.in": "1 1\n",
        "9.out": "2\n",
    }
    work = {"ex1.py": ADDS, "ex2.py": MULTIPLIES, "ex3.py": SUBTRACTS}
    scratch.write(under("ana", work) | {"lista.zip": zipped(under("Lista 1", layouts))})
    scratch.grade("layouts", "ana --tests lista.zip")
    beside = TWO_EXERCISES | under("tests", DIFFERENCES) | under("hidden", SUMS)
    scratch.write(under("beside", beside))
    scratch.grade("tests_beside", "ana --tests beside")
    scratch.write(under("loose", TWO_EXERCISES | SUMS | {"exercise.toml": "list = true\n"}))
    scratch.grade("loose_tests_beside", "ana --tests loose")


def list_of_one_member(scratch):
    one = under("ex1", SUMS) | {"exercise.toml": "time_limit = 1\n"}
    declared = under("somar", SUMS) | {"exercise.toml": "list = true\n"}
    students = {"ana/ex1.py": ADDS, "bia/ex2.py": NEARLY_ADDS, "caio/a.py": "print(0)\n"}
    scratch.write(under("turma", students) | under("a/lista1", one) | under("a/lista2", declared))
    scratch.grade("tests", "--class turma --tests a/lista1")
    scratch.grade("declared_tests", "--class turma --tests a/lista2")
    scratch.grade("named", "--class turma -p lista1", problems="a")
    scratch.grade("declared_named", "--class turma -p lista2", problems="a")
