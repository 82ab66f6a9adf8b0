"""An exercise's own rules and programs, given by `--tests`."""

from operator import add

from tests.releases.samples import (
    ADDS,
    CHECKER,
    GENERATOR_C,
    GUESSES,
    INTERACTOR,
    MULTIPLIES,
    NEARLY_ADDS,
    PROBLEM_PY,
    SUMS,
    c,
    cases,
    python,
)
from tests.releases.trees import under, zipped

INPUTS = cases(add, key=None)
STUDENTS = under("turma", {"ana.py": ADDS, "bia.py": NEARLY_ADDS, "caio.py": MULTIPLIES})


def exercise_with_hidden_tests_and_groups(scratch):
    rules = (
        'hidden = ["grandes/2"]\n[[groups]]\ntests = ["pequenos", "ocultos"]\npoints = 40\n'
        '[[groups]]\nname = "Grandes"\ntests = ["grandes/*"]\npoints = 60\nall_or_nothing = true\n'
    )
    tests = {
        **under("pequenos", cases(add, names="1")),
        **under("grandes", cases(add, names="23")),
        **under("ocultos", cases(add, names="3")),
    }
    scratch.write(STUDENTS | under("t", tests | {"exercise.toml": rules}) | under("plain", tests))
    scratch.grade("groups", "--class turma --tests t")
    scratch.grade("no_rules", "--class turma --tests plain")


def exercise_with_a_solution(scratch):
    scratch.write(STUDENTS | under("a", INPUTS | {"solution.py": ADDS}))
    scratch.write(under("b", SUMS | {"2.out": "15\n", "solution.py": ADDS}))
    scratch.write(under("c", INPUTS | {"solution.py": "raise SystemExit(1)\n"}))
    scratch.grade("writes_keys", "--class turma --tests a")
    scratch.grade("contradicts", "--class turma --tests b")
    scratch.grade("fails", "--class turma --tests c")


def exercise_with_a_checker(scratch):
    scratch.write(
        STUDENTS | under("a", INPUTS | {"checker.py": CHECKER}) | {"zero.py": "print(0)\n"}
    )
    scratch.write(under("b", SUMS | {"checker.py": "raise SystemExit(7)\n"}))
    scratch.write(under("c", SUMS | {"checker.py": CHECKER}))
    scratch.grade("decides", "zero.py --class turma --tests a")
    scratch.grade("fails", "zero.py --tests b")
    scratch.grade("with_a_flag", "turma/bia.py --tests c --compare tokens")


def exercise_with_a_generator(scratch):
    programs = {"generator.c": GENERATOR_C, "solution.c": c("a + b")}
    scratch.write(under("a", programs | {"exercise.toml": "generated_tests = 3\n"}))
    scratch.write(under("b", SUMS | {"generator.c": GENERATOR_C}))
    scratch.write({"turma/ana.c": c("a + b"), "turma/bia.c": c("a > 7 ? 0 : a + b")})
    scratch.grade("makes_tests", "--class turma --tests a")
    scratch.grade("with_no_solution", "turma/ana.c --tests b")


def exercise_with_a_problem_py(scratch):
    with_tests = SUMS | {"4.in": "99 1\n", "4.out": "100\n", "problem.py": PROBLEM_PY}
    scratch.write(STUDENTS | under("a", with_tests) | {"b/problem.py": PROBLEM_PY})
    scratch.write({"a.zip": zipped(with_tests)})
    scratch.grade("validates", "turma/ana.py turma/bia.py --tests a")
    scratch.grade("generates", "turma/bia.py --tests b")
    scratch.grade("in_an_archive", "turma/ana.py --tests a.zip")


def exercise_with_drivers(scratch):
    files = {
        "files/main.c": "int soma(int, int);\n" + c("soma(a, b)"),
        "files/main.py": "from aluno import soma\n" + python("soma(a, b)"),
        "solution.c": "int soma(int a, int b) { return a + b; }\n",
    }
    students = {
        "ana.c": "int soma(int a, int b) { return a + b; }\nint main(void) { return 1; }\n",
        "bia.py": "def soma(a, b):\n    return a * b\n\nprint(soma(int(input()), 1))\n",
        "caio.py": "def somar(a, b):\n    return a + b\n",
        "davi.js": "console.log(5);\n",
    }
    scratch.write(under("turma", students) | under("t", INPUTS | files))
    scratch.grade("graded", "--class turma --tests t")


def exercise_with_an_interactor(scratch):
    exercise = {"1.in": "37\n", "2.in": "1\n", "interactor.py": INTERACTOR, "solution.py": GUESSES}
    students = {
        "ana.py": GUESSES,
        "bia.py": "print(0, flush=True)\ninput()\n",
        "caio.py": "1 / 0\n",
    }
    scratch.write(under("turma", students) | under("t", exercise))
    scratch.grade("graded", "--class turma --tests t")
    scratch.grade("own_solution", "--tests t")


def exercise_with_rules_for_building(scratch):
    students = {
        "ana/Makefile": "soma: main.c\n\tgcc -DOP=+ -o soma main.c\n",
        "ana/main.c": c("a OP b"),
        "bia/Makefile": "soma:\n\tfalse\n",
        "bia/main.c": c("a + b"),
        "caio/main.c": c("a + b"),
    }
    leaks = "#include <stdlib.h>\n" + c("a + b", "char *volatile p = malloc(9); p = 0;\n    ")
    scratch.write(under("turma", students) | {"leaks.c": leaks})
    scratch.write({"habit.c": "#include <conio.h>\n" + c("a + b")})
    scratch.write(under("make", SUMS | {"exercise.toml": "makefile = true\n"}))
    rules = 'strict = true\nmemory_errors = "fail"\n'
    scratch.write(under("strict", cases(add, names="1") | {"exercise.toml": rules}))
    scratch.grade("makefile", "--class turma --tests make")
    scratch.grade("strictly", "leaks.c habit.c --tests strict")
