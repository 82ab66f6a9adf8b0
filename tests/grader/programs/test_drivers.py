"""Exercises that ask for a function. Every student here is right, unless named `wrong`."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from pipeline import grade
from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.languages import language_of
from tests.support.command import write_tree
from tests.support.folders import by_name, graded, sums
from tests.support.grading import c_program, under
from tests.support.needs import tool_in_sandbox
from tests.support.values import LANGUAGES

pytestmark = pytest.mark.needs("sandbox", "gcc")

SOMA = "int soma(int a, int b) { return a + b; }\n"
OWN_MAIN = "#include <stdio.h>\n" + SOMA + 'void main() { printf("%d", soma(40, 2)); }'
READS = c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", soma(a, b));')
JAVA_DRIVER = """public class Main { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in);
    System.out.println(Math.abs(Conta.soma(in.nextInt(), in.nextInt()))); } }"""
JAVA = "%s { static int soma(int a, int b) { return a + b; } %s }"
JAVA_MAIN = "public static void main(String[] x) { System.out.println(42); }"


def assert_right(files, students, tests=None):
    results = graded((tests or sums("1", "2")) | under("files", files), students)
    assert by_name(results).keys() == students.keys()
    for name, each in by_name(results).items():
        expected = "WA" if name == "wrong" else "AC"
        assert each.verdict == expected, (name, each.message, each.compiler_output, each.tests[0])


@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("suffix", "driver"),
    [
        ("c", '#include "soma.h"\n'),
        ("c", '#include "aluno.c"\n'),
        ("cpp", '#include "aluno.hpp"\n'),
    ],
)
def test_c_and_cpp(suffix, driver):
    students = {
        "function": {f"Minha Função.{suffix}": '#include "soma.h"\n' + SOMA},
        "own main": {f"main.{suffix}": OWN_MAIN},
        "project": {
            f"src/f.{suffix}": SOMA,
            f"src/main.{suffix}": '#include "soma.h"\n' + READS,
            "soma.h": "#error",
        },
        "private": {f"a.{suffix}": "static " + SOMA + "int main() { undeclared(); }"},
        "broken main": {f"a.{suffix}": SOMA + 'int main() { printf("%d", soma(1, 2) return 0; }'},
        "header": {"x.h": SOMA},
        "wrong": {f"a.{suffix}": SOMA.replace("+", "-") + READS.replace("soma(a, b)", "a + b")},
    }
    assert_right({f"main.{suffix}": driver + READS, "soma.h": "int soma(int, int);\n"}, students)


@pytest.mark.needs("g++")
def test_one_languages_driver_does_not_touch_anothers_students():
    files = {"main.c": "int soma(int, int);\n" + READS, "main.cpp": '#include "a.h"\n' + READS}
    students = {"c": {"a.c": SOMA + "int main() {}"}, "cpp": {"a.h": "#include <string>\n" + SOMA}}
    results = graded(sums("1") | under("files", files | {"Main.java": JAVA_DRIVER}), students)
    assert [(each.verdict, each.advice) for each in results.submissions] == [("AC", [])] * 2


@pytest.mark.parametrize(
    ("files", "own", "verdict"),
    [
        ({"files/main.c": READS.replace("b;", "b")}, {"main.c": SOMA}, "JE"),
        ({"files/main.c": READS}, {"main.c": SOMA.replace("b;", "b")}, "CE"),
        ({"files/main.py": "print(input("}, {"main.py": ""}, "JE"),
        ({"files/main.py": "print(input())"}, {"main.py": "def"}, "CE"),
        ({"exercise.toml": 'flags = { c = ["-std=c98"] }'}, {"a.c": SOMA + READS}, "JE"),
    ],
)
def test_a_teachers_mistake_is_no_students_zero(files, own, verdict):
    assert graded(sums("1") | files, {"ana": own}).submissions[0].verdict == verdict


@pytest.mark.parametrize(
    ("said", "broken"),
    [
        ("Main.java:1: error: ';' expected", "driver.java"),
        (".student/Main.java:1: error: ';' expected", None),
        ("Main.java:1: error: cannot find symbol", None),
    ],
)
def test_a_teachers_java_file_is_blamed_under_the_name_of_its_class(said, broken):
    text, java = JAVA_DRIVER.replace("in);", "in)"), language_of("a.java", LANGUAGES)
    given = TeacherSources([SourceFile("driver.java", "driver.java", text, java)])
    assert given.broken_file(said) == broken


def test_tests_in_a_folder_named_files_are_tests_and_out_of_a_programs_reach():
    lists = "import os; print(len(os.listdir()) + int(input().split()[0]) + 1)"
    (only,) = graded(sums("1", "files/2"), {"ana": {"a.py": lists}}).submissions
    assert [test.verdict for test in only.tests] == ["AC", "AC"]


def test_python():
    function = "def soma(a, b):\n    return a + b + ZERO\nZERO = int('0')\n"
    students = {
        "function": {"minha função.py": function},
        "own main": {
            "main.py": function + "a, b = map(int, input('?').split())\nc = soma(a, b)\nprint(c)"
        },
        "tables": {
            "a.py": "for i in range(3): print(i)\nT = []\nfor i in range(9): T.append(i)\n"
            "def one(n):\n    if n < 0: print('erro')\n    return n\nU = [one(i) for i in T]\n"
            "def soma(a, b): return U[a + b]"
        },
        "called main": {"a.py": function + "def main():\n    print(soma(int(input()), 1))\nmain()"},
        "project": {"app.py": "import contas\nprint(contas.soma(1, 1))", "contas.py": function},
        "wrong": {"a.py": function.replace("a + b", "0") + "print(sum(map(int, input().split())))"},
    }
    driver = "import sys\nfrom aluno import soma\nprint(soma(*map(int, sys.stdin.read().split())))"
    assert_right({"driver.py": driver}, students)


@pytest.mark.needs("javac")
def test_java():
    students = {
        "named": {"x.java": "package a.b;\n" + JAVA % ("public class Conta", JAVA_MAIN)},
        "main": {"Main.java": JAVA % ("public class Main", JAVA_MAIN)},
        "wrong": {"Ex.java": (JAVA % ("class Ex", "")).replace("a + b", "0")},
    }
    assert_right({"Main.java": JAVA_DRIVER}, students, sums("1"))


def test_in_a_list_a_function_is_placed_by_running_and_a_language_with_no_driver_is_for_review():
    tests = under("ex1", sums("1")) | under("ex2", sums("1") | {"files/main.c": READS})
    tests |= {"ex2/solution.c": SOMA, "ex2/2.in": "7 8"}
    students = {
        "ana": {"ex1.c": SOMA + READS, "funcao.c": SOMA},
        "bia": {"ex2.py": "def soma(a, b): pass"},
    }
    results = graded(tests, students)
    assert [each.score for each in results.submissions] == [100, 100, 0, None]


def test_headers_modules_and_data_are_there_afresh_at_each_run():
    files = {
        "um.h": "int um(void);",
        "um.c": "int um(void) { return 1; }",
        "um.py": "UM = 1",
        "d/n.txt": "0",
    }
    adds = 'int a, n; FILE *f = fopen("d/n.txt", "r+"); fscanf(f, "%d", &n); scanf("%d", &a);'
    students = {
        "c": {
            "p/a.c": '#include "um.h"\n'
            + c_program(adds + 'fputs("9", f); printf("%d", a + n + um());')
        },
        "python": {
            "p/a.py": "from um import UM\nn = int(open('d/n.txt').read())\n"
            "open('d/n.txt', 'w').write('9')\n"
            "print(int(input().split()[0]) + n + UM)"
        },
    }
    assert_right(files, students)


@pytest.mark.needs("make")
@pytest.mark.parametrize(("rules", "verdict"), [("", "CE"), ("makefile = true", "AC")])
def test_a_makefile_counts_only_if_the_exercise_says_so(rules, verdict):
    makefile = "prog: a.o\n\t$(CC) -o prog a.o\nCFLAGS = -DTWO=2\n"
    work = {"p/Makefile": makefile, "p/a.c": c_program('printf("%d", TWO);'), "p/a.o": b"\x7fELF"}
    (only,) = graded(sums("1") | {"exercise.toml": rules}, {"ana": work}).submissions
    assert only.verdict == verdict, only.compiler_output


def test_python_gets_the_packages_of_the_teachers_environment(tmp_path):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:  # the sandbox's user can reach it
        Path(folder).chmod(0o755)
        subprocess.run(
            [tool_in_sandbox("python3"), "-m", "venv", "--without-pip", folder], check=True
        )
        write_tree(next(Path(folder).glob("lib/*/site-packages")), {"pacote.py": "TWO = 2"})
        students = {"ana": {"a.py": "import pacote\nprint(pacote.TWO)"}}
        assert "the library pacote" in graded(sums("1"), students).submissions[0].review
        write_tree(tmp_path, {"pipeline.toml": f'[languages.python]\nfolders = ["{folder}"]'})
        assert graded({}, {}).submissions[0].verdict == "AC"


@pytest.mark.needs("node", "fpc")
def test_javascript_and_pascal():
    reads = (
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);"
    )
    students = {
        "js": {
            "a.js": reads + "console.log(require('./f').f(a, b))",
            "f.js": "exports.f = (a, b) => a + b",
        },
        "js broken": {"a.js": "console.log(("},
        "pascal": {
            "Ex 1.PAS": "program a; uses crt;\nvar a, b: integer;\n"
            "begin clrscr; read(a, b); writeln(a + b); readkey end."
        },
        "pascal broken": {"a.pas": "begin x := 1 end."},
    }
    found = by_name(graded(sums("1", "2"), students))
    assert [each.verdict for each in found.values()] == ["AC", "CE", "AC", "CE"]
    assert "Identifier not found" in found["pascal broken"].compiler_output


@pytest.mark.needs("node")
def test_a_javascript_driver():
    driver = """const { soma } = require('./aluno');
        console.log(soma(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)));"""
    students = {
        "exports": {"aluno.js": "exports.soma = (a, b) => a + b"},
        "bare": {"minha soma.js": "function soma(a, b) { return a + b } // fim"},
        "trials": {
            "a.js": "const t = require('fs').readFileSync(0); const soma = (a, b) => a + b\n"
            "const n = soma(1, 2)\nconsole.log(n)\nconsole.log(t)"
        },
        "wrong": {"a.js": "const soma = (a, b) => a * b"},
    }
    assert_right({"main.js": driver}, students)


def test_a_program_beside_the_file_for_a_driver_is_left_for_its_own_exercise(tmp_path):
    driver = '#include <stdio.h>\nint f(void);\nint main() { printf("%d\\n", f()); }'
    files = {"t/ex1/1.in": "", "t/ex1/1.out": "1", "t/ex1/files/main.c": driver}
    files |= {"t/ex2/1.in": "", "t/ex2/1.out": "2", "ana/ex1.c": "int f(void) { return 1; }"}
    write_tree(tmp_path, files | {"ana/main.c": '#include <stdio.h>\nint main() { puts("2"); }'})
    assert [each.score for each in grade(["ana"], tests="t").submissions] == [100, 100]


PYTHON_DRIVER = {"files/main.py": "from a import soma\nprint(soma(*map(int, input().split())))"}
FUNCTION = "def soma(a, b):\n    return a + b\n"


@pytest.mark.parametrize(("settings", "score"), [("", 100), ("strict = true", 0)])
def test_a_students_own_trials_are_a_habit(settings, score):
    trials = {
        "prints": "print(soma(1, 2))",
        "asserts": "assert soma(1, 2) == 4",
        "own test": "def testa():\n    assert soma(1, 2) == 4\ntesta()",
        "unittest": "from unittest import main\nmain()",
    }
    students = {name: {"a.py": FUNCTION + text} for name, text in trials.items()}
    results = graded(sums("1") | PYTHON_DRIVER | {"exercise.toml": settings}, students)
    assert [each.score for each in results.submissions] == [score] * len(trials)


@pytest.mark.needs("javac")
@pytest.mark.parametrize(("settings", "score"), [("", None), ("strict = true", 0)])
def test_functions_with_no_driver_are_for_review(settings, score):
    students = {
        "c": {"a.c": SOMA},
        "java": {"a.java": JAVA % ("class A", "")},
        "python": {"a.py": "UM = int('1')\n" + FUNCTION},
        "unfinished": {"a.py": FUNCTION.replace(":", "")},
    }
    results = graded(sums("1") | {"exercise.toml": settings}, students)
    assert [each.score for each in results.submissions] == [score, score, score, 0]
