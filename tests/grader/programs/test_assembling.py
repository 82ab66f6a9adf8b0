"""A right program loses no marks for how its files are named, saved or laid out."""

import pytest

from pipeline import grade
from tests.support.command import write_tree
from tests.support.grading import zipped

C = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) { %s }\n"
JAVA = "%s class Resposta { public static void main(String[] a) { %s } }"
PRINTS = 'System.out.println("42");'
F = 'void f() { __builtin_puts("42"); }'
FORMS = [
    {"-o Exercício (1).C": b"\xef\xbb\xbf" + (C % 'puts("42");').encode()},
    {"a.c": (C % 'puts("42");').encode("utf-16")},
    {"a.c": C % 'for (int i = 0; i < 99999; i++) fprintf(stderr, "%200d", i); puts("42");'},
    {
        "a.c": "int f(int n) { volatile char b[99]; return n ? f(n - 1) + (b[0] = 0) : 42; }\n"
        + C % 'printf("%d", f(500000));'
    },
    {
        "src/a.c": '#include "f.h"\n' + C % "f();",
        "src/f.h": "void f();",
        "src/f.c": 'void f() { __builtin_puts("42"); }',
    },
    {"a.c": '#include "f.c"\n' + C % "f();", "f.c": 'void f() { __builtin_puts("42"); }'},
    {"v1.c": C % "", "v2.c": C % 'puts("42");', "notes.pdf": "%PDF"},
    {
        "main.py": "import sys, f\nfrom p import g\nf.f(g.n)",
        "f-1.py": "f = print",
        "p/g.py": "n = 42",
    },
    {"a.py": "if __name__ == '__main__': print(42)", "teste.py": "import a\nprint(0)"},
    {"teste.py": "import tenta\ntenta.f()", "tenta.py": "def f():\n    print(42)"},
    {"a.py": "print(42)", "venv/Lib/pip/__main__.py": "print(0)", "rascunho.py": "def"},
    {"a.c": '#include "Tenta.H"\n' + C % "puts(N);", "tenta.h": '#define N "42"', "b.c": "int"},
    {
        "Resposta.java": JAVA % ("public", PRINTS),
        "Resposta (1).java": JAVA % ("public", PRINTS),
    },
    {"A.java": JAVA % ("", PRINTS), "test/ATest.java": "import org.junit.Test; class ATest {}"},
    {"work.zip": zipped({"work/a.cpp": '#include <cstdio>\nint main() { puts("42"); }'})},
    {"a.py": "# coding: cp1252\nprint(len('ação') + 38)".encode("cp1252")},
    {"a.py": "import zeta\nprint(zeta.n + int(open('/dev/stdin').read()))", "zeta.py": "n = 1"},
    {
        "ex 1.java": ("package br.ufx;\n// class Solução\n" + JAVA % ("public", PRINTS)).encode(
            "cp1252"
        )
    },
    {
        "Main-1.java": '\ufeffclass Outra { String s = "}"; }\npublic class A { static '
        + JAVA % ("", PRINTS)
        + "}"
    },
    {
        "a.java": "import u.F;" + JAVA % ("", "F.f();"),
        "b.java": f"package u; public class F {{ public static void f() {{ {PRINTS} }} }}",
    },
    {"src/a.c": '#include "f.h"\n' + C % "f();", "include/f.h": "void f();", "src/f.c": F},
    {"src/a.c": "#include <f.h>\n" + C % "f();", "include/f.h": F, "include/stdio.h": "#error"},
    {"a.c": '# include "C:\\Users\\ana\\f.h"\n' + C % "f();", "f.h": F},
    {"main.c": "void f();\n" + C % "f();", "f.c": '/* for main() */ char *s = "main(";' + F},
    {"main.c": "void f();\n" + C % "f();", "f.c": F, "f - Copia.c": F, "draft.c": "int x( {"},
    {"a.py": "from decimal import Decimal\nprint(Decimal(42))", "Decimal.py": "def f(): pass"},
    {"a.c": C % '\n#ifndef ONLINE_JUDGE\nabort();\n#endif\nputs("42");'},
    {"w.zip": zipped({"ç" * 200 + "/" + "d/" * 900 + "é" * 200 + ".c": C % 'puts("42");'})},
    {"a.c": "int n; inline int f() { return 42; }\n" + C % 'printf("%d", f());', "b.c": "int n;"},
    {"a.c": C % 'int restrict = 42; printf("%d", restrict); return 0;'},
    {"a.cpp": C % 'int concept = 42; printf("%d", concept);'},
    {"a.cpp": "void f() throw(int) {}\n" + C % 'puts("42");'},
    {"main.c": C % "f();", "f.c": F, "f - Copia.c": F, "draft.c": "int x( {"},
    {"a.py": "def f():\n    print(42)\nr = f()", "b.py": "print(0)"},
    {"main.py": "print(42)", "grafico.py": "import no_such_package\nno_such_package.f()"},
    {"a.c": "#include <iostream>\nint main() { std::cout << 42; }"},
    {
        "A.java": JAVA % ("", PRINTS),
        "Rascunho.java": "class R { public static void main(String[] a) {} }",
    },
]


@pytest.fixture(scope="module")
def submissions(tmp_path_factory):
    """The result of each form. They are graded together."""
    folder = write_tree(tmp_path_factory.mktemp("forms"), {"t/1.in": "41\n", "t/1.out": "42\n"})
    students = [write_tree(folder / f"s{n:02}" / "ana", files) for n, files in enumerate(FORMS)]
    results = grade(students, tests=folder / "t")
    by_folder = {each.student_id: each for each in results.submissions}
    return [by_folder[str(each)] for each in students]


@pytest.mark.needs("sandbox", "gcc", "g++", "javac")
@pytest.mark.parametrize("files", FORMS, ids=lambda files: "+".join(files))
def test_a_right_program_loses_no_marks_for_its_form(submissions, files):
    submission = submissions[FORMS.index(files)]
    assert submission.verdict == "AC", (submission.compiler_output, submission.tests)
