"""Each program here is right on a beginner's machine. They are graded once, as one class."""

import pytest

from pipeline import grade
from pipeline.grader.programs.habits import forgive
from pipeline.grader.sandbox.languages import language_of, load_languages
from pipeline.grader.sandbox.program import Program
from tests.support.command import write_tree
from tests.support.grading import c_program

pytestmark = [
    pytest.mark.needs("sandbox", "gcc", "g++", "javac"),
    pytest.mark.usefixtures("no_counterexamples"),
]

TESTS = {"t/1.in": "2\nação\n", "t/1.out": "42\n"}
PRINTS = 'puts("42");'
STDIO = "#include <stdio.h>\n"
READS = 'int n; char s[99]; scanf("%d", &n);'
JAVA = """class A { public static void main(String[] a) {
    var s = new java.util.Scanner(System.in); %s } }"""
AS_AT_HOME = [
    (
        "colliding-name",
        "a.c",
        STDIO + 'int getline(char *s) { return puts(s); }\nmain() { getline("42"); }',
    ),
    (
        "colliding-name",
        "a.cpp",
        "#include <cmath>\n#include <cstring>\nint y1, index;\n" + c_program(PRINTS),
    ),
    (
        "last-input",
        "a.c",
        c_program(PRINTS + READS + "gets(s); gets(s); while (getchar() != '\\n');"),
    ),
    (
        "last-input",
        "a.cpp",
        "#include <iostream>\nusing namespace std;\n"
        "int main() { cout << 42; cin.ignore(99); for (; cin.get() != 10;); }",
    ),
    ("last-input", "a.py", "print(42)\nwhile input() != '': pass"),
    ("odd-space", "a.c", c_program("int\xa0n;\u200b" + PRINTS)),
    ("odd-space", "a.py", "if 1:\n\xa0 \xa0 print(len('\xa0'.encode()) + 40)"),
    ("misnamed", "a.c", "import math\nprint(42)"),
    ("misnamed", "a.py", c_program(PRINTS)),
    ("exit-status", "a.c", STDIO + 'int main() { puts("42"); return 1; }'),
    ("exit-status", "a.py", "print(42)\nexit(-1)"),
]
HABITS = [
    ("void-main", "a.c", STDIO + 'void main() { puts("42"); }'),
    ("void-main", "a.cpp", STDIO + 'void\nmain(void) { puts("42"); if (1) { return; } }'),
    (
        "void-main",
        "a.cpp",
        STDIO + '#define IF(a) if (a)\nvoid main();\nvoid main() { puts("42"); IF(1) return; }',
    ),
    (
        "last-input",
        "a.py",
        "def f():\n    return (40 +\n  2)\nprint(f())\ninput(); input()\ninput('fim')",
    ),
    ("windows-header", "a.c", "#include <conio.h>\n" + c_program(PRINTS)),
    ("windows-header", "a.cpp", '#include "stdafx.h"\n' + c_program(PRINTS)),
    (
        "windows-header",
        "a.cpp",
        "#include<Windows.h>\n"
        + c_program(
            'UINT p = GetConsoleOutputCP(); SetConsoleOutputCP(CP_UTF8); Sleep(9999); puts("42");'
        ),
    ),
    (
        "windows-function",
        "a.c",
        c_program('getch(); int n; scanf("%d", &n); printf("4%d", n); getch();'),
    ),
    ("windows-function", "a.cpp", c_program('clrscr(); printf("4%c", getche());')),
    (
        "windows-function",
        "a.c",
        c_program('char s[9]; int n; scanf_s("%d", &n); puts(strrev(itoa(12 * n, s, 10)));'),
    ),
    ("console-command", "a.cpp", c_program('system("cls"); puts("42"); system("PAUSE");')),
    ("gets", "a.cpp", c_program('char s[99]; gets(s); printf("4%s", s);')),
    (
        "emptied-input",
        "a.c",
        c_program(READS + 'fflush(stdin); fflush(stdin); printf("%d", getchar() - 55);'),
    ),
    ("wide-format", "a.c", c_program('printf("%I64d", 42LL);')),
    (
        "accented-character",
        "a.c",
        c_program(READS + 'scanf("%s", s); ' + "puts(s[1] == 'ç' ? \"42\" : s);").encode("cp1252"),
    ),
    ("forgotten-return", "a.cpp", STDIO + 'int f() { puts("42"); }\nint main() { f(); }'),
    (
        "forgotten-return",
        "a.c",
        "int f(int a) { int c = a + 40; }\n" + c_program(READS + 'printf("%d", f(n));'),
    ),
    ("last-input", "a.py", "input(); input()\nprint(42)\ninput('Aperte Enter, é o fim')"),
    (
        "last-input",
        "a.py",
        "import sys\ndef f():\n  print(42); sys.stdin.read()\n  x = input(\n'>')\n  exit()\nf()",
    ),
    ("header-case", "a.c", '#include <STDIO.H>\nint main() { puts("42"); }'),
    ("missing-include", "a.cpp", "#include <iostream>\nint main() { std::cout << sqrt(1764); }"),
    (
        "windows-function",
        "a.cpp",
        "#include <windows.h>\n#include <tchar.h>\nint _tmain(int n, _TCHAR *v[]) { char s[9];"
        'BOOL b = TRUE; __int64 x; strcpy_s(s, _countof(s), "42"); puts(s); return getch(); }',
    ),
    (
        "emptied-input",
        "a.c",
        "#include <conio.h>\nint index, div = 42;\n"
        + c_program('rewind(stdin); printf("%d", div);'),
    ),
    (
        "several-scanners",
        "a.java",
        JAVA
        % "s.next(); System.out.println(38 + new java.util.Scanner(System.in).next().length());",
    ),
    (
        "console-command",
        "a.java",
        JAVA
        % (
            'try { new ProcessBuilder("cmd", "/c", "cls").start(); System.out.println(42); }'
            " catch (Exception e) {}"
        ),
    ),
    ("last-sleep", "a.py", "import time\nprint(42)\ntime.sleep(60)"),
    ("windows-header", "a.py", "from msvcrt import getch\nprint(42)\ngetch()"),
    ("windows-header", "a.py", "import msvcrt, subprocess\nprint(42)\nmsvcrt.getch()"),
    (
        "console-command",
        "a.py",
        "import os\nos.system('cls' if os.name == 'nt' else 'clear')\nprint(42)",
    ),
    (
        "last-input",
        "a.java",
        JAVA % "s.next(); s.next(); System.out.println(42); s.next(); s.close();",
    ),
    *AS_AT_HOME,
]


def graded(folder, programs, rules=""):
    files = {f"c/s{n:02}/{name}": text for n, (name, text) in enumerate(programs)}
    write_tree(folder, TESTS | files | {"t/exercise.toml": rules})
    return grade(class_=folder / "c", tests=folder / "t").submissions


def test_a_habit_costs_no_marks_and_gets_advice(tmp_path):
    results = graded(tmp_path, [(name, text) for _, name, text in HABITS])
    for (habit, _, text), result in zip(HABITS, results, strict=True):
        assert result.verdict == "AC", (text, result.compiler_output, result.tests)
        assert f"habit-{habit}" in [each.note.id for each in result.advice], text


def test_a_strict_exercise_forgives_nothing(tmp_path):
    broken = [HABITS[1][1:], HABITS[2][1:], ("a.py", "input(); input(); print(42); input()")]
    programs = [*broken, *((name, text) for _, name, text in AS_AT_HOME)]
    rules = "strict = true\ntime_limit = 0.5"
    _, *results = graded(tmp_path, [("a.py", "print(42)"), *programs], rules)
    assert [(each.score, each.advice) for each in results] == [(0, [])] * len(programs)
    assert [each.verdict for each in results[:3]] == ["CE", "CE", "RE"]


def test_a_status_still_counts_if_it_was_meant(tmp_path):
    programs = ["print(41); exit(1)", "print(42); exit('erro')", "print(42); 1 / 0"]
    results = graded(tmp_path, [("a.py", each) for each in programs])
    assert [each.verdict for each in results] == ["RE"] * 3


@pytest.mark.needs("fpc")
def test_pascal_needs_no_window_and_no_icon(tmp_path):
    text = """program a; uses Crt; var c: char; begin textcolor(Red); ReadKey; c := readkey;
        writeln('4', c); repeat until keypressed end."""
    lazarus = """program Project1; {$mode objfpc}{$H+}
        uses {$IFDEF UNIX} cthreads, {$ENDIF} Classes { you can add units after this };
        {$R *.res} begin writeln(42) end."""
    results = graded(tmp_path, [("a.pas", text), ("project1.lpr", lazarus)])
    assert [each.verdict for each in results] == ["AC", "AC"]


def test_forgiving_never_costs_marks_nor_hides_a_real_fault(tmp_path):
    both_words = 'scanf("%*d %*c"); fflush(stdin); puts(getchar() == EOF ? "" : "42");'
    broken = "#include <conio.h>\n" + STDIO + "void main()\n{\n  puts(x);\n}"
    wrong = STDIO + 'void main() { puts("41"); }'
    results = graded(tmp_path, [("a.c", each) for each in (c_program(both_words), broken, wrong)])
    assert [each.verdict for each in results] == ["AC", "CE", "WA"]
    assert "a.c:5:8: error" in results[1].compiler_output
    assert "conio" not in results[1].compiler_output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", c_program('/* getch(); void main() */ puts("system(\\"pause\\") gets(s) \'ç\'");')),
        ("a.c", "int getch(void) { return 1; }\n" + c_program("getch(); s.gets(1);")),
        ("a.c", "void f() { return; }\n" + c_program('system("ls"); fflush(stdout);')),
        ("a.py", "input()\nprint(input())"),
        ("a.py", "while True:\n  input()"),
        ("a.py", "def f():\n  global x\n  x = input()\nf()\nprint(x)"),
        ("a.py", "print(input("),
        ("a.java", JAVA % "while (true) { s.nextLine(); }"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_program_with_no_habit_is_left_alone(name, text):
    program = Program.of_one_file(language_of(name, load_languages({})), text)
    assert forgive(program) == (program, [])
