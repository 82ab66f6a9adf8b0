"""What this machine lacks is no zero, and a plain mistake is one. Each table is one class."""

import pytest

from pipeline import grade
from pipeline.grader.programs.lacks.libraries import is_typo
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.sandbox.versions import version_of
from tests.support.command import write_tree
from tests.support.folders import by_name, graded
from tests.support.grading import c_program

pytestmark = pytest.mark.needs("sandbox", "gcc", "g++", "javac", "node", "fpc")

TEST = {"1.in": "", "1.out": "42\n"}
C = c_program('puts("42");')
JAVA = "class A { public static void main(String[] a) { %s System.out.println(42); } }"
HARMLESS = {
    "header": ("a.c", '#include <cs50.h>\n#include "graphics.h"\n' + C),
    "c23": ("a.c", c_program('bool b = true; int *p = nullptr; puts(b && !p ? "42" : "");')),
    "cpp locale": (
        "a.cpp",
        '#include <iostream>\nint main() { std::cin.imbue(std::locale("xx")); std::cout << 42; }',
    ),
    "modules": ("a.py", "import os, tabelas_x\nfrom desenho_x.cores import azul\nprint(42)"),
    "locale": ("a.py", "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_YY')\nprint(42)"),
    "package": ("A.java", "import javafx.util.Pair;\nimport org.nada.*;\n" + JAVA % ""),
    "require": ("a.js", "const ler = require('prompt-sync')();\nconsole.log(42)"),
    "unit": ("a.lpr", "program a; uses math, Interfaces, Forms; begin writeln(42) end."),
}
NEEDED = {
    "cs50.h": ("a.c", "#include <cs50.h>\n" + c_program('string s = get_string("");')),
    "gmp_x.h": ("a.c", "#include <gmp_x.h>\n" + c_program("mpz_init(0);")),
    "tabelas_x": ("a.py", "import tabelas_x\nprint(tabelas_x.n)"),
    "desenho_x": ("a.py", "from desenho_x import *\nprint(n)"),
    "xx_YY": ("a.py", "import locale as l\nl.setlocale(l.LC_ALL, 'xx_YY')\nprint(l.currency(4))"),
    "javafx.util.Pair": ("A.java", "import javafx.util.Pair;\n" + JAVA % "Pair p;"),
    "prompt-sync": ("a.js", "const ler = require('prompt-sync')();\nconsole.log(ler())"),
    "forms": ("a.pas", "program a; uses Forms; begin Application.Run end."),
}
NEWER = {  # each is right where the tool is new enough
    "python3 3.12": ("a.py", 'd = {"a": 42}\nprint(f"{d["a"]}")'),
    "python3 3.13": ("a.py", "import math\nprint(int(math.fma(6, 7, 0)))"),
    "java 21": ("A.java", JAVA % "java.util.List.of(1).getFirst();"),
    "java 25": ("Soma (1).java", "void main() { IO.println(42); }"),
    "java 25, with no static": ("A.java", JAVA.replace("static ", "") % ""),
    "java 25, with a module": ("A.java", "import module java.base;\n" + JAVA % ""),
    "gcc 13": ("a.c", c_program('constexpr int n = 42; printf("%d\\n", n);')),
    "g++ 14": ("a.cpp", '#include <print>\nint main() { std::println("{}", 42); }'),
    "node 21": ("a.js", "Object.groupBy([], String); console.log(42)"),
}
MISTAKES = {
    "semicolon": ("a.c", C.replace(");", ")")),
    "semicolon and library": ("a.c", "#include <cs50.h>\n" + C.replace(");", ")")),
    "undeclared": ("a.c", c_program("puts(x);")),
    "header": ("a.c", C.replace("stdio", "studio")),
    "header with no .h": ("a.c", C.replace("stdio.h", "sdtio")),
    "own header": ("a.c", '#include "lista.h"\n' + C),
    "main": ("a.c", C.replace("main", "mian")),
    "module": ("a.py", "import maht\nprint(42)"),
    "function": ("a.py", "import math\nprint(math.sqtr(4))"),
    "python 2": ("a.py", "try: print 42\nexcept ValueError, e: pass"),
    "wrong, with an unused import": ("a.py", "import tabelas_x\nprint(41)"),
    "wrong, with a locale": ("a.c", "#include <locale.h>\n" + c_program('setlocale(0, "pt");')),
    "method": ("A.java", JAVA % '"".lenght();'),
    "newer method and undeclared": ("A.java", JAVA % "java.util.List.of(x).getFirst(); y = 1;"),
    "package": ("A.java", "import java.utill.List;\n" + JAVA % ""),
    "unused package and undeclared": ("A.java", "import javafx.util.Pair;\n" + JAVA % "x = 1;"),
    "main with no []": ("A.java", JAVA.replace("[]", "") % ""),
    "int main": ("A.java", "class A { public static int main(String[] a) { return 0; } }"),
    "brace": ("A.java", "class A { }\nvoid main() { } }"),
    "unit": ("a.pas", "program a; uses sysutil; begin writeln(42) end."),
}


def results_of(programs, exercise=TEST):
    students = {f"s{at:02}": dict([each]) for at, each in enumerate(programs.values())}
    students["t"] = {"a.py": "print(42)"}  # or no one passes, and the zeros are blanks
    return dict(zip(programs, graded(exercise, students).submissions, strict=False))


def test_what_is_harmless_just_works_even_under_contest_rules():
    results = results_of(HARMLESS, TEST | {"exercise.toml": "strict = true"})
    assert {name: each.message for name, each in results.items() if each.score != 100} == {}


def test_a_library_or_a_locale_in_use_is_named_for_review():
    for needed, each in results_of(NEEDED).items():
        assert each.score is None and needed in each.review, (needed, each.compiler_output)


def test_newer_code_is_right_or_names_the_version_that_it_needs():
    for name, each in results_of(NEWER).items():
        needed = name.partition(",")[0]
        assert each.score == 100 or f"{needed} or later; it has" in str(each.review), needed


def test_a_plain_mistake_stays_a_zero():
    results = results_of(MISTAKES)
    assert {name: each.review for name, each in results.items() if each.score != 0} == {}
    assert "cs50" not in results["semicolon and library"].compiler_output.partition("\n")[0]


def test_newer_code_is_a_mistake_where_the_teacher_set_the_standard():
    exercise = TEST | {"exercise.toml": 'flags = { c = ["-std=c99"] }'}
    results = results_of({"a": HARMLESS["c23"], "b": NEWER["gcc 13"]}, exercise)
    assert [each.score for each in results.values()] == [0, 0]


def test_decimal_commas_need_a_locale():
    half = 'double n; scanf("%lf", &n); printf("%.1f", n / 2);'
    reads = (
        'System.out.printf("%.1f", new java.util.Scanner(System.in).nextDouble() / 2); if (false)'
    )
    students = {
        "java": {"A.java": JAVA % reads},
        "locale": {
            "a.c": "#include <locale.h>\n" + c_program('setlocale(0, "Portuguese");' + half)
        },
        "point": {"a.c": c_program(half)},
    }
    results = by_name(graded({"1.in": "5,0\n", "1.out": "2,5\n"}, students))
    assert [each.score for each in results.values()] == [100, None, 0]
    assert 'the locale "Portuguese"' in results["locale"].review


def test_a_missing_compiler_is_named(tmp_path):
    write_tree(tmp_path, {"pipeline.toml": '[languages.pascal]\nbuild = ["no-such-fpc"]'})
    review = graded(TEST, {"ana": {"a.pas": "begin end."}}).submissions[0].review
    assert "a.pas" in review and "no-such-fpc is not installed" in review


def test_feedback_and_the_report_give_the_compilers_version(tmp_path):
    write_tree(tmp_path, {"t/1.in": "", "t/1.out": "42\n", "c/ana/a.c": C})
    grade(class_="c", tests="t", out="o")
    version = str(version_of(load_languages({})[0]))
    assert version.startswith("gcc ")
    for file in ("report.html", "feedback/ana.txt"):
        assert version in (tmp_path / "o" / file).read_text()


def test_a_teachers_own_compiler_is_the_one_asked_for_its_version():
    c, *_ = load_languages({"c": {"build": ["gcc-99", "{sources}"]}})
    assert c.version == ["gcc-99", "--version"] and version_of(c) is None


def test_a_typo_is_one_letter_or_one_swap():
    typos, others = ["maht", "Math", "mth", "matth", "matg"], ["math", "mpmath", "meht"]
    assert [name for name in typos + others if is_typo(name, ["math"])] == typos
