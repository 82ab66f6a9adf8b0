"""A program has the files that came with it, and no other exercise's."""

import pytest

from pipeline.grader.programs.data_files import LARGEST_DATA
from tests.support.folders import by_name, graded
from tests.support.grading import c_program, under, zipped
from tests.support.values import student_with

TESTS = {"1.in": "", "1.out": "42\n", "2.in": "\n", "2.out": "42\n"}
C = c_program('puts("42");')


@pytest.mark.parametrize(
    ("string", "places"),
    [
        ("taxa.txt", ["taxa.txt"]),
        ("./TAXA.TXT", ["TAXA.TXT"]),
        ("dados\\\\a.csv", ["dados\\a.csv"]),
        ("C:/Users/ana/taxa.txt", ["C:/Users/ana/taxa.txt"]),
        ("a.csv", ["dados/a.csv"]),
        ("dados/", ["dados/a.csv", "dados/b.csv"]),
        ("dados/%c.csv", ["dados/a.csv", "dados/b.csv"]),
        ("acima.txt", ["acima.txt"]),
        ("outro.txt", []),
        ("../acima.txt", []),
        ("/taxa.txt", []),
        ("Digite %d:", []),
    ],
)
def test_data_is_what_a_string_names(string, places):
    names = ("ex1/taxa.txt", "ex1/dados/a.csv", "ex1/dados/b.csv", "ex2/outro.txt", "acima.txt")
    files = dict.fromkeys(names, "1") | {"ex1/a.c": c_program(f'f("{string}"); /* "a.csv" */')}
    (candidate,) = student_with(files).candidates
    assert sorted(candidate.program.data) == places


@pytest.mark.needs("sandbox", "g++", "node", "fpc")
def test_included_files_and_data_are_there_afresh_at_each_run():
    changes = "n = open('n.txt').read()\nopen('n.txt', 'w').write('0')\nprint(n)"
    own_input = "import os\nprint(0 if os.path.exists('entrada.txt') else 42)"
    students = {
        "nested": {
            "a.cpp": '#include "A.tpp"\n' + c_program('printf("%d", N);'),
            "inc/a.tpp": '#include "n.txt"',
            "inc/n.txt": "#include <cstdio>\n#define N 42",
        },
        "fresh": {"p/a.py": changes, "p/n.txt": "42", "p/relatorio.txt": "oi"},
        "binary": {"a.py": "print(open('n.bin', 'rb').read()[1])", "n.bin": b"\0*\xff"},
        "beside": {"a.js": "console.log(require('./n').n)", "n.json": '{"n": 42}'},
        "pascal": {
            "a.pas": "program a; {$I n.inc} begin writeln(n) end.",
            "n.inc": "const n = 42;",
        },
        "teachers wins": {"a.py": "print(open('k.txt').read())", "k.txt": "0"},
        "own input": {"a.py": own_input, "entrada.txt": "1"},
        "too large": {"a.py": "print(open('n.dat').read(2))", "n.dat": "42" * LARGEST_DATA},
    }
    results = graded(TESTS | {"files/k.txt": "42"}, students)
    scores = {name: each.score for name, each in by_name(results).items()}
    assert scores == dict.fromkeys(students, 100) | {"too large": None}
    unused = {e.name: [f.file for f in e.unused] for e in results.students if e.unused}
    assert unused == {
        "fresh": ["p/relatorio.txt"],
        "teachers wins": ["k.txt"],
        "too large": ["a.py", "n.dat"],
    }


@pytest.mark.needs("sandbox", "gcc")
def test_another_exercises_file_is_neither_built_in_nor_fallen_back_on():
    driver = {"files/main.c": "int f(void);\n" + c_program('printf("%d", f());')}
    tests = under("ex1", TESTS | driver) | under("ex2", TESTS | driver) | under("ex3", TESTS)
    files = {
        "ex1.c": "int g(void) { return 1; }",
        "ex2.c": "int f(void) { return 42; }\nint atoi(const char *s) { return 0; }",
        "ex3.c": "#include <stdlib.h>\n" + c_program('printf("%d", atoi("42"));'),
    }
    results = graded(tests, {"ana": files}).submissions
    assert [each.verdict for each in results] == ["CE", "AC", "AC"]
    assert [list(each.sources) for each in results] == [["ex1.c"], ["ex2.c"], ["ex3.c"]]


@pytest.mark.needs("sandbox", "gcc", "make")
def test_a_makefile_has_its_folders_and_its_program_is_the_one_with_the_entry():
    objects = "bin/p: obj/m.o\n\t$(CC) -s obj/m.o -o $@\nobj/m.o: m.c\n\t$(CC) -c m.c -o $@\n"
    elsewhere = "p: m.c\n\tcd saida && $(CC) ../m.c -o p\n"
    several = "all: jogo quebrado teste\n"
    students = {
        "lost folders": {"Makefile": objects, "m.c": C},
        "empty folder": {"w.zip": zipped({"Makefile": elsewhere, "m.c": C, "saida/": ""})},
        "own mkdir": {"Makefile": "p:\n\tmkdir o\n\t$(CC) m.c -o o/p\n", "m.c": C, "o/m.o": b"\0"},
        "stripped": {"Makefile": "p:\n\t$(CC) m.c -o p\n\tstrip -R .comment p\n", "m.c": C},
        "several": {
            "Makefile": several,
            "jogo.c": C,
            "quebrado.c": "int main() {",
            "teste.c": c_program("for (int i = 0; i < 1; i++);"),
            "zz_unbuilt.c": c_program(""),
        },
    }
    settings = 'makefile = true\n[[rules]]\nforbid = { constructs = ["loop"] }'
    results = by_name(graded(TESTS | {"exercise.toml": settings}, students))
    assert {name: (each.score, each.build.by_hand[-1]) for name, each in results.items()} == {
        "empty folder": (100, "./saida/p"),
        "lost folders": (100, "./bin/p"),
        "own mkdir": (100, "./o/p"),
        "several": (100, "./jogo"),
        "stripped": (100, "./p"),
    }
    assert results["several"].file == "jogo.c"
