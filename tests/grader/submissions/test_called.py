"""Finding a student's files by what the tests call. The students are made up."""

import pytest

from tests.support.folders import by_name, graded, outcomes

pytestmark = pytest.mark.needs("sandbox", "pytest")

TWO_MODULES = """from pilha import empilhar
from fila import enfileirar
def test_pilha(): assert empilhar([1], 2) == [1, 2]
def test_fila(): assert enfileirar([1], 2) == [2, 1]
"""
STACK = "def empilhar(p, x):\n    return p + [x]\n"
QUEUE = "def enfileirar(f, x):\n    return [x] + f\n"


def test_files_that_know_nothing_of_each_other_are_one_piece_of_work():
    own_test = "from pilha import *\ndef test_pilha(): assert empilhar([], 1)\n"
    students = {
        "named": {"pilha.py": STACK, "fila.py": QUEUE, "test_pilha.py": own_test},
        "unnamed": {"a.py": STACK, "b.py": QUEUE, "menu.py": "print(input())\n"},
        "swapped": {"pilha.py": QUEUE, "fila.py": STACK},
        "half": {"fila.py": QUEUE},
        "draft": {"pilha.py": STACK, "fila.py": QUEUE, "rascunho.py": STACK.replace("+", "-")},
        "needs the other": {"fila.py": f"from pilha import empilhar\n{QUEUE}"},
    }
    results = graded({"test_lista.py": TWO_MODULES}, students)
    assert outcomes(results) == {
        "named": "AC AC",
        "unnamed": "AC AC",
        "swapped": "AC AC",
        "half": "RE AC",
        "draft": "AC AC",
        "needs the other": "RE RE",
    }
    lacking = by_name(results)["needs the other"]
    assert lacking.score == 0
    assert "looks for `empilhar`" in lacking.tests[1].message


def test_on_a_list_what_the_tests_call_names_the_exercise():
    folder = {
        "ex1/test_a.py": "from pilha import *\ndef test_it(): assert empilhar([], 1) == [1]\n",
        "ex2/test_b.py": "from fila import *\ndef test_it(): assert enfileirar([], 1) == [1]\n",
    }
    students = {
        "both wrong": {"pilha.py": STACK.replace("[x]", "[]"), "x.py": QUEUE.replace("[x]", "[]")},
        "one file": {"ex1.py": STACK + QUEUE},
    }
    results = graded(folder, students)
    assert [(each.file, each.score) for each in results.submissions] == [
        ("pilha.py", 0),
        ("x.py", 0),
        ("ex1.py", 100),
        ("ex1.py", 100),
    ]


@pytest.mark.needs("javac", "junit")
def test_java_classes_are_joined_and_an_abstract_one_stands_in_for_none():
    tests = """import org.junit.*;
public class EscolaTest {
    @Test public void aluno() { Assert.assertEquals(1, new Aluno().nota()); }
    @Test public void turma() { Assert.assertEquals(2, new Turma().vagas()); }
}"""
    group = "public class Turma { int vagas() { return 2; } }"
    main = "class Main { public static void main(String[] a) { new Turma(); } void nota() {} }"
    students = {
        "right": {
            "Aluno.java": "public class Aluno { int nota() { return 1; } }",
            "Turma.java": group,
            "Main.java": main,
        },
        "abstract": {
            "Pessoa.java": "public abstract class Pessoa { int nota() { return 1; } }",
            "Turma.java": group,
        },
    }
    results = graded({"EscolaTest.java": tests}, students)
    assert outcomes(results) == {"right": "AC AC", "abstract": "CE AC"}
    right = by_name(results)["right"]
    assert right.file not in right.message.partition("and not")[2]
    assert "looks for `Aluno`" in by_name(results)["abstract"].tests[0].message
