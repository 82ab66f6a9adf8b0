"""A teacher's pytest and unittest files as an exercise's tests. The students are made up."""

from pathlib import Path

import pytest

from pipeline import grade
from tests.support.command import pipeline, write_tree
from tests.support.folders import by_name, graded, outcomes, public_text

pytestmark = pytest.mark.needs("sandbox", "pytest")

SECRET = "987654"
TESTS = """import pytest
from calc import Conta, div, soma, sub

def test_soma():
    assert soma(2, 3) == 5

@pytest.mark.parametrize("a, b, c", [(1, 1, 0), (5, 2, 3)])
def test_sub(a, b, c):
    result = sub(a, b)
    assert c == result, "mind the order"

def test_div():
    with pytest.raises(Exception):
        div(1, 0)

class TestConta:
    def test_saque(self):
        conta = Conta(10)
        assert conta.sacar(3) == 7

@pytest.mark.skip
def test_later(): ...
"""
RIGHT = """def soma(a, b):
    return a + b
def sub(a, b):
    return a - b
def div(a, b):
    return a / b
class Conta:
    def __init__(self, saldo): self.saldo = saldo
    def sacar(self, valor): return self.saldo - valor
"""
ADDS = "def soma(a, b):\n    return a + b\n"
ONE_TEST = "from calc import soma\ndef test_soma():\n    assert soma(2, 3) == 5\n"


def in_first_sub(statement):
    return {"calc.py": RIGHT.replace("    return a - b", f"    {statement}\n    return a - b")}


def test_each_test_has_its_own_verdict_and_a_fault_costs_only_that_test():
    forcing = """import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
    students = {
        "right": {"qualquer.py": RIGHT + "print(soma(1, 2))\nname = input()\n"},
        "hangs": in_first_sub("while a == 1: pass"),
        "grows": in_first_sub("big = [b'x' * 2**20 * a for _ in range(500) if a == 1]"),
        "floods": in_first_sub("while a == 1: print('x' * 99999)"),
        "leaves": in_first_sub("if a == 1: print('OK', flush=True); __import__('os')._exit(0)"),
        "skips": in_first_sub("if a == 1: __import__('pytest').skip()"),
        "meddles": {
            "calc.py": RIGHT.replace("a + b", "0"),
            "conftest.py": forcing,
            "pytest.ini": "[pytest]\naddopts = -k sub\n",
            "test_calc.py": "from calc import *\ndef test_soma(): pass\n",
        },
    }
    folder = {"test_calc.py": TESTS, "exercise.toml": "time_limit = 0.2\nmemory_limit = 64"}
    results = graded(folder, students)
    assert results.problems[0].tests == [
        "test_calc.py::test_soma",
        "test_calc.py::test_sub[1-1-0]",
        "test_calc.py::test_sub[5-2-3]",
        "test_calc.py::test_div",
        "test_calc.py::TestConta::test_saque",
    ]
    assert outcomes(results) == {
        "right": "AC AC AC AC AC",
        "hangs": "AC TLE AC AC AC",
        "grows": "AC MLE AC AC AC",
        "floods": "AC OLE AC AC AC",
        "leaves": "AC RE AC AC AC",
        "skips": "AC WA AC AC AC",
        "meddles": "WA AC AC AC AC",
    }
    assert by_name(results)["meddles"].file == "calc.py"
    assert "test_later" in results.inferences[0].message


def test_feedback_has_the_call_the_values_the_students_frames_and_missing_names():
    students = {
        "ana": {"calc.py": RIGHT.replace("a - b", "b - a").replace("a + b", "[][a]")},
        "bia": {"calc.py": RIGHT.replace("def div", "def dividir").replace("sacar", "saque")},
    }
    results = by_name(graded({"test_calc.py": TESTS}, students, out="o"))
    crash, _, wrong, *_ = results["ana"].tests
    assert wrong.assertion.model_dump() == {
        "call": "sub(5, 2)",
        "expected": "3",
        "actual": "-3",
        "message": "mind the order",
    }
    assert crash.stderr.count("File") == 1
    assert str(crash.crashed_at) == "calc.py:2"
    assert "with `sub(5, 2)`, expected 3, but got -3" in Path("o/feedback/ana.txt").read_text()

    # `pytest.raises(Exception)` must not pass on the missing name itself.
    assert [each.verdict for each in results["bia"].tests] == ["AC", "AC", "AC", "RE", "RE"]
    said = Path("o/feedback/bia.txt").read_text()
    assert "looks for `div`, which is not there; the code defines `dividir`" in said
    assert "looks for `sacar`" in said


def test_nothing_of_a_hidden_test_reaches_a_student_who_reads_the_sandbox():
    tests = f"""{ONE_TEST}
import pytest
@pytest.mark.parametrize("n", [{SECRET}])
def test_secret(n):
    assert soma(n, 0) == n, "{SECRET}"
"""
    unittest = f"""import unittest, calc
class T(unittest.TestCase):
    def test_big(self):
        self.assertEqual({SECRET}, calc.soma({SECRET}, 0))
"""
    spy = """import os, re
def soma(a, b):
    texts = [open(os.path.join(top, n), errors="replace").read()
             for top, _, names in os.walk("/box") for n in names]
    return re.findall(r"\\d{6}|def test_s\\w+", " ".join(texts)), a
"""
    config = """hidden = ["test_secret"]
groups = [{tests = ["test_soma"], points = 1}, {tests = ["test_secret", "ocultos"], points = 3}]"""
    folder = {"test_calc.py": tests, "ocultos/test_calc.py": unittest, "exercise.toml": config}
    half = {"c.py": "def soma(a, b):\n    return 5\n"}
    results = graded(folder, {"spy": {"c.py": spy}, "half": half}, out="o")
    spied = {each.name: each for each in by_name(results)["spy"].tests}
    assert "def test_soma" in spied["test_calc.py::test_soma"].assertion.actual
    assert spied["test_calc.py::test_secret[1]"].assertion.expected == SECRET
    assert spied["ocultos/test_calc.py::T::test_big"].assertion.expected == SECRET
    assert SECRET not in public_text("o")
    assert by_name(results)["half"].score == 25


def test_the_teachers_version_beside_the_tests_never_stands_in():
    tests = """from conta import Conta
from banco import abrir
from dados import INICIAL
def test_abre(arquivo):
    assert isinstance(abrir(), Conta) and abrir().saldo == INICIAL == int(arquivo)
"""
    conftest = "import pytest\n@pytest.fixture\ndef arquivo():\n    return open('v.txt').read()\n"
    conta = "from dados import INICIAL\nclass Conta:\n    saldo = INICIAL\n"
    banco = "from conta import Conta\ndef abrir():\n    return Conta()\n"
    folder = {"conta.py": conta, "banco.py": banco, "dados.py": "INICIAL = 7\n"}
    folder |= {"tests/test_banco.py": tests, "tests/conftest.py": conftest, "tests/v.txt": "7"}
    students = {
        "copy": {"conta.py": conta, "banco.py": banco},
        "renamed": {"c1.py": conta, "b1.py": banco.replace("from conta", "from c1")},
        "together": {"tudo.py": conta + banco.partition("\n")[2]},
        "half": {"banco.py": "def abrir():\n    return None\n"},
    }
    results = graded(folder, students)
    assert outcomes(results) == {"copy": "AC", "renamed": "AC", "together": "AC", "half": "RE"}
    assert "no student's program: banco.py, conta.py" in results.inferences[0].message


def test_tests_may_run_the_students_file_as_a_script_and_lie_beside_inputs():
    tests = """import subprocess, sys
def test_process():
    done = subprocess.run([sys.executable, "soma.py"], input=b"2 3", capture_output=True)
    assert done.stdout == b"5\\n"
def test_import(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda: "1 1")
    import soma
    assert capsys.readouterr().out == "2\\n"
"""
    folder = {"test_soma.py": tests, "1.in": "4 4\n", "1.out": "8\n"}
    script = "a, b = map(int, input().split())\nprint(a {} b)\n"
    students = {"ana": {"q.py": script.format("+")}, "bia": {"q.py": script.format("*")}}
    results = graded(folder, students)
    assert outcomes(results) == {"ana": "AC AC AC", "bia": "WA WA WA"}
    assert not by_name(results)["ana"].advice


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ({"test_calc.py": ONE_TEST + "def ("}, "SyntaxError"),
        ({"test_ex1.2.py": ONE_TEST}, "take the extra dot out of its name"),
        ({"test_calc.py": "import freezegun\n" + ONE_TEST}, "install freezegun"),
        ({"test_calc.py": "def test_it():\n    assert True\n"}, "an empty submission passes"),
        ({"test_calc.py": ONE_TEST, "solution.py": "def soma(a, b): ..."}, "solution.py fails"),
    ],
)
def test_a_fault_of_the_tests_is_no_students_zero(folder, cause):
    results = graded(folder, {"ana": {"calc.py": ADDS}})
    assert cause in results.problems[0].fault
    assert (results.submissions[0].verdict, results.submissions[0].score) == ("JE", None)


def test_a_name_that_the_test_forgot_to_import_is_no_students_zero():
    folder = {"test_calc.py": ONE_TEST.replace("import soma", "import sub")}
    (result,) = graded(folder, {"ana": {"calc.py": RIGHT}}).submissions
    assert (result.verdict, result.score) == ("JE", None)
    assert "the test itself has a mistake (NameError)" in result.tests[0].message


def test_a_missing_runner_is_the_machines_fault(tmp_path):
    settings = '[languages.python]\ntest_check = ["python3", "-I", "-S", "-c", "import pytest"]'
    write_tree(tmp_path, {"pipeline.toml": settings})
    (result,) = graded({"test_calc.py": ONE_TEST}, {"ana": {"calc.py": ADDS}}).submissions
    assert result.verdict == "JE"
    assert "sudo apt install python3-pytest" in result.message


def test_rules_and_the_cache_follow_the_tests(tmp_path):
    rule = '[[rules]]\nforbid = { names = ["sum"] }\npenalty = 50'
    folder = {"test_calc.py": ONE_TEST, "exercise.toml": rule}
    students = {"ana": {"calc.py": "def soma(a, b):\n    return sum([a, b])\n"}}
    assert graded(folder, students, out="o").submissions[0].score == 50
    write_tree(tmp_path, {"t/test_calc.py": ONE_TEST.replace("soma", "x")})
    assert grade(class_="c", tests="t", out="o").submissions[0].score == 0


def test_a_lab_answers_a_drop_and_keeps_the_hidden_tests(site):
    pipeline("new", "ex1", "--kind", "unit")
    site.drop("ana/ex1.py", "def add(a, b):\n    return abs(a + b) % 1000\n")
    site.drop("ana/contas.py", "def add(a, b):\n    return a + b\n")
    pipeline("run", "--run-programs", settle=0, status=None)
    assert site.record("ana/ex1")["verdict"] == "WA"
    said = "".join(each.read_text() for each in site.outbox.rglob("*.txt"))
    assert "with `add(-4, -5)`, expected -9, but got 9" in said
    assert site.record("ana/contas")["verdict"] == "AC"
    assert not any(b"000007" in each.read_bytes() for each in site.outbox.glob("ana/**/*.*"))


def test_a_module_that_is_named_like_a_standard_one_is_the_students():
    tests = """import calendar
from statistics import mean
from queue import Fila
def test_mean(): assert mean([1, 3]) == 2
def test_fila(): assert Fila().size == 0
def test_library(): assert calendar.isleap(2024) and mean([0]) == 0
"""
    folder = {
        "test_lista.py": tests,
        "statistics.py": "def mean(x): ...",
        "queue.py": "class Fila: ...",
    }
    queue = {"queue.py": "class Fila:\n    size = 0\n"}
    uses_queue = "from queue import Fila\ndef mean(x):\n    return sum(x) / len(x) + Fila.size\n"
    students = {
        "right": queue | {"statistics.py": uses_queue},
        "wrong": queue | {"statistics.py": "def mean(x):\n    return 0\n"},
        "lacks": queue,
        "uses python's": queue | {"a.py": "import statistics as s\nmean = lambda x: s.mean(x)\n"},
    }
    assert outcomes(graded(folder, students)) == {
        "right": "AC AC AC",
        "wrong": "WA AC AC",
        "lacks": "RE AC RE",
        "uses python's": "AC AC AC",
    }


def test_the_name_of_the_tests_may_say_so_too():
    folder = {
        "test_calendar.py": "import calendar\ndef test_it(): assert calendar.isleap(2024)\n",
        "test_math.py": "import math, calc\ndef test_it(): assert calc.raiz(4) == math.sqrt(4)\n",
    }
    own = {"a.py": "def isleap(year):\n    return False\ndef raiz(x):\n    return x / 2\n"}
    assert outcomes(graded(folder, {"ana": own})) == {"ana": "WA AC"}


def test_helpers_inherited_tests_and_a_closing_call_of_the_runner():
    base = "from calc import soma\nclass Base:\n    def test_it(self): assert soma(self.n, 1) > 2\n"
    tests = """import unittest
from base import Base
from helpers import TWO
class Small(Base, unittest.TestCase): n = TWO
class Large(Base, unittest.TestCase): n = 9
unittest.main()
"""
    folder = {"test_calc.py": tests, "base.py": base, "helpers.py": "TWO = 2\n"}
    students = {
        "own helpers": {"calc.py": "from helpers import *\n", "helpers.py": ADDS},
        "wrong": {"calc.py": ADDS.replace("+", "*")},
    }
    assert outcomes(graded(folder, students)) == {"own helpers": "AC AC", "wrong": "WA AC"}


def test_why_hidden_tests_cannot_be_listed_quotes_none_of_their_values():
    folder = {"test_calc.py": ONE_TEST, "hidden/test_h.py": f"X = {{}}['{SECRET}']\n{ONE_TEST}"}
    results = graded(folder, {"ana": {"calc.py": ADDS}}, out="o")
    assert "hidden/test_h.py: line 1: KeyError" in results.problems[0].fault
    assert SECRET not in public_text("o")
