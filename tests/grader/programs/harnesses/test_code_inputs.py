"""Exercises with `input = "code"`. The students are made up."""

import pytest

from tests.support.command import pipeline
from tests.support.folders import by_name, graded, outcomes, public_text

pytestmark = pytest.mark.needs("sandbox")

CODE = {"exercise.toml": 'input = "code"'}
SECRET = "987654"


def test_python_prints_a_last_expression_as_the_prompt_would():
    right = "def dobro(x):\n    return x * 2\ndef nada(): ...\n"
    folder = {"1.in": "dobro('a')", "1.out": "'aa'\n", "2.in": "x = dobro(2)\nnada()\n"}
    folder |= {"3.in": "assert dobro(1) == 2\nprint('OK')\n", "solution.py": right}
    students = {
        "right": {"a.py": right + "print(dobro(1))\nn = input()\n"},
        "lacks": {"a.py": right.replace("nada", "Nada")},
        "leaves": {"a.py": right.replace("return x * 2", "print('OK'); exit()")},
        "other": {"a.c": "int dobro(int x) { return 2 * x; }"},
    }
    results = graded(CODE | folder, students)
    assert outcomes(results) == {
        "right": "AC AC AC",
        "lacks": "AC RE AC",
        "leaves": "RE RE RE",
        "other": "NO NO NO",
    }
    assert "looks for `nada`" in by_name(results)["lacks"].tests[1].message
    assert by_name(results)["other"].review


@pytest.mark.needs("gcc")
def test_a_test_that_does_not_compile_with_a_c_program_fails_alone():
    right = "typedef struct { int x; } P;\nstatic int dobro(int n) { return 2 * n; }\n"
    right += "double meio(P p) { return p.x / 2.0; }\n"
    folder = {
        "1.in": 'printf("%d\\n", dobro(2));',
        "1.out": "4\n",
        "2.in": 'P p = {3};\nprintf("%.1f\\n", meio(p));',
        "2.out": "1.5\n",
        "hidden/3.in": f'printf("%d\\n", dobro({SECRET}));',
        "hidden/3.out": f"{2 * int(SECRET)}\n",
    }
    students = {
        "right": {"a.c": right + "int main(void) { return dobro(1); }"},
        "no function": {"a.c": right.replace("dobro", "duplo")},
        "no type": {"a.c": right.splitlines()[1]},
        "no brace": {"a.c": right[:-2]},
    }
    results = graded(CODE | folder, students, out="o")
    assert outcomes(results) == {
        "right": "AC AC AC",
        "no function": "CE AC CE",
        "no type": "AC CE AC",
        "no brace": "CE CE CE",
    }
    found = by_name(results)
    assert (
        "`dobro`, which is not there; the code defines `duplo`"
        in found["no function"].tests[0].message
    )
    assert "a.c:3" in found["no brace"].compiler_output
    assert "1 of 3 tests accepted; 2 not compiling" in public_text("o")
    assert SECRET not in public_text("o")


@pytest.mark.needs("g++")
def test_cpp_sees_the_students_templates():
    right = "template <class T> T dobro(T x) { return x + x; }\n"
    folder = {"1.in": "cout << dobro(2);", "1.out": "4", "2.in": 'cout << dobro(string("a"));'}
    students = {"ana": {"a.cpp": right.replace("x + x", "2 * x")}}
    assert outcomes(graded(CODE | folder | {"2.out": "aa"}, students)) == {"ana": "AC CE"}


@pytest.mark.needs("javac")
def test_java_finds_the_class_and_its_static_methods():
    folder = {
        "1.in": "System.out.println(dobro(2) + new Conta().saldo);",
        "1.out": "5\n",
        "2.in": "System.out.println(Conta.triplo(2));",
        "2.out": "6\n",
    }
    own = "package a; public class X { int saldo = 1; static int dobro(int n) { return 2 * n; } }"
    assert outcomes(graded(CODE | folder, {"ana": {"X.java": own}})) == {"ana": "AC CE"}


@pytest.mark.needs("gcc", "g++", "javac", "pytest", "junit")
@pytest.mark.parametrize(
    ("kind", "language"),
    [("unit", "python"), ("unit", "java")]
    + [(kind, each) for kind in ("code", "files") for each in ("python", "c", "cpp", "java")],
)
def test_a_new_exercise_of_each_kind_passes_its_own_tests(kind, language):
    pipeline("new", "ex1", "--kind", kind, "--language", language)
    assert "ok, " in pipeline("problems", "--verify", "ex1").stdout


def test_solve_answers_statements():
    pipeline("new", "ex1", "--kind", "code")
    assert pipeline("solve", "-p", "ex1", "-", stdin="add(40, 2)").stdout == "42\n"


@pytest.mark.parametrize(
    "solution", [{}, {"solution.py": "def max(v):\n    return sorted(v)[-1]\n"}]
)
def test_a_librarys_namesake_does_not_pass_for_a_missing_function(solution):
    folder = {"1.in": "print(max([1, 5]))", "1.out": "5", "2.in": "max([2]) == max([0])"}
    folder |= {"2.out": "False", "3.in": "max.__module__ != 'builtins'", "3.out": "True"}
    students = {
        "ana": {"a.py": "def max(v):\n    return v[-1]\n"},
        "bia": {"a.py": "def maior(): 1"},
    }
    results = graded(CODE | folder | solution, students)
    assert outcomes(results) == {"ana": "AC AC AC", "bia": "RE RE WA"}
    assert "looks for `max`" in by_name(results)["bia"].tests[0].message
    assert any("library has them too: max" in e.message for e in results.inferences) != bool(
        solution
    )


def test_a_test_that_no_language_takes_is_no_students_zero():
    results = graded(CODE | {"1.in": "dobro(2", "1.out": "4"}, {"ana": {"a.py": "dobro = abs"}})
    assert results.problems[0].fault == "1.in has a mistake of syntax"
    assert results.submissions[0].score is None


@pytest.mark.needs("gcc")
def test_c_in_several_files_under_strict_flags_and_with_a_name_that_stdio_has():
    config = 'input = "code"\n[flags]\nc = ["-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic"]'
    folder = {"exercise.toml": config, "1.in": 'printf("%d", soma(1, remove(3)));', "1.out": "3"}
    adds = "int soma(int a, int b) { return a + b; }\n"
    removes = "int remove(int n) { return n - 1; }\n"
    demo = "static int demo(void) { return 0; }\nint main(void) { return demo(); }\n"
    students = {"one": {"a.c": adds + removes + demo}, "two": {"a.c": adds, "b.c": removes}}
    assert outcomes(graded(folder, students)) == {"one": "AC", "two": "AC"}
