"""A student can tell from the feedback why marks were lost, and what to try."""

import re
import subprocess
from base64 import b64decode
from pathlib import Path
from textwrap import dedent

import pytest

from pipeline import grade
from tests.support.command import write_tree
from tests.support.grading import under

pytestmark = pytest.mark.needs("sandbox", "gcc", "g++", "javac", "node", "fpc")
C = """#include <assert.h>
#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%%d %%d", &a, &b);
    printf("total\\n");
    %s
    return 0;
}
"""
PYTHON = "a, b = map(int, input().split())\nprint('total')\n%s\n"
JAVA = """public class Soma {
    public static void main(String[] unused) {
        System.out.println("total");
        System.out.println(unused[3]);
    }
}
"""
# The smallest input is the seventh.
INPUTS = {str(n): f"{1000 + n} 0\n" for n in range(1, 13)} | {"7": "7 0\n", "hidden/1": "1 0\n"}
TESTS = {f"t/{name}.in": text for name, text in INPUTS.items()}
TESTS |= {f"t/{name}.out": f"total\n{text.split()[0]}\n" for name, text in INPUTS.items()}
CRASHES = {  # the source, what is said, and the line that is quoted
    "division.c": (C % 'printf("%d", a / b);', "it divided by zero", 'printf("%d", a / b);'),
    "asserts.c": (C % "assert(b > 0);", "an `assert` failed", "assert(b > 0);"),
    "throws.cpp": (C % "throw a;", "an exception was not caught", "throw a;"),
    "index.py": (
        PYTHON % "def f(): return [][a]\nf()",
        "an index is outside",
        "def f(): return [][a]",
    ),
    "java.java": (JAVA, "an index is outside", "System.out.println(unused[3]);"),
    "node.js": ("console.log('total');\nundefined.x;", "a value is `undefined`", "undefined.x;"),
    "pascal.pas": (
        "var a, b: longint;\nbegin readln(a, b); writeln('total');\nwriteln(a div b)\nend.",
        "it divided by zero",
        "writeln(a div b)",
    ),
}
OTHERS = {
    "wrong.c": C % 'int s; if (b = 0) s = 1; int unused; printf("%d\\n", a + 1);',
    "right.c": C % 'printf("%d\\n", a);',
    "returns.c": C % "return 1;",
    "exits.py": PYTHON % "exit(1)",
    "spaces.py": PYTHON % "print('', a)",
    "pauses.c": C % 'printf("%d\\n", a); system("pause");',
    "twice.c": C
    % "int v[2], *p = 0; if (a == 7)\n*(volatile int *)p = 1;\nv[0] = a / b; return v[0];",
    "long.py": "print(*range(300))\nraise type('MeuErro', (Exception,), {})('ruim')",
    "renamed.java": JAVA,
}


@pytest.fixture(scope="module")
def feedback(tmp_path_factory):
    """Each student's text. Only those whose tests are compared are run on more than one."""
    sources = {name: each[0] for name, each in CRASHES.items()} | OTHERS
    compared = {
        name: sources.pop(name) for name in ("wrong.c", "division.c", "index.py", "twice.c")
    }
    seventh = {name: TESTS[name] for name in ("t/7.in", "t/7.out")}
    texts = {}
    for tests, work in ((TESTS, compared), (seventh, sources)):
        folder = write_tree(tmp_path_factory.mktemp("feedback"), tests | under("c", work))
        grade(class_=folder / "c", tests=folder / "t", out=folder / "out", max_grade=10)
        texts |= {path.stem: path.read_text() for path in folder.glob("out/feedback/*.txt")}
    return texts


def test_it_opens_with_the_grade_and_then_shows_the_smallest_visible_failure(feedback):
    assert feedback["wrong"].splitlines()[3:6] == [
        "Grade: 0 / 10",
        "",
        "exercise (0 / 100): 0 of 13 tests accepted; 13 with a wrong answer.",
    ]
    expected = """\
        ## The smallest test that fails: 7
        Input:
            7 0

        Expected output:
            1 │ total
            2 │ ▸7

        Actual output:
            1 │ total
            2 │ ▸8

        First difference: line 2, token 1: expected '7', got '8'
        """
    assert dedent(expected) in feedback["wrong"]
    assert "2 │ ▸·7¶" in feedback["spaces"]


def test_the_commands_repeat_the_failure(feedback, tmp_path):
    commands = feedback["wrong"].partition("input.txt, and run:\n")[2].partition("\n\n")[0]
    write_tree(tmp_path, {"wrong.c": OTHERS["wrong.c"], "input.txt": "7 0\n"})
    assert subprocess.run(["sh", "-ec", commands], capture_output=True).stdout == b"total\n8\n"


def test_tests_that_fail_alike_share_a_line(feedback):
    for name in ("wrong", "division", "index"):
        lines = [line for line in feedback[name].splitlines() if line.startswith("Test")]
        names = [line.partition(":")[0] for line in lines]
        assert names == ["Tests 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12", "Test hidden/1"]


@pytest.mark.parametrize("file", CRASHES)
def test_a_crash_keeps_its_output_and_is_told_in_words_with_its_line(feedback, file):
    text, (_, words, line) = feedback[file.partition(".")[0]], CRASHES[file]
    assert "Output until it stopped:\n    1 │ total\n" in text
    assert words in text and f":\n    {line}\n" in text


def test_only_warnings_that_usually_mean_a_bug_are_shown(feedback):
    assert "assignment used as truth value" in feedback["wrong"]
    assert "unused variable" not in feedback["wrong"] and "warnings" not in feedback["right"]


def test_a_habit_that_we_rewrote_gives_no_warning(feedback):
    assert "no effect" not in feedback["pauses"] and "pause" in feedback["pauses"]


def test_crashes_on_different_lines_do_not_share_a_line(feedback):
    (own,) = [line for line in feedback["twice"].splitlines() if line.startswith("Test 7:")]
    assert "null" in own and "divided by zero" in feedback["twice"]


def test_a_long_last_line_and_an_exception_of_any_name_are_shown(feedback):
    assert "298 299" in feedback["long"] and "an error: MeuErro: ruim" in feedback["long"]


def downloads_in(page):
    links = re.findall(r'download="(.*?)" href="data:.*?,(.*?)"', Path(page).read_text())
    return {name: b64decode(content) for name, content in links}


@pytest.mark.parametrize(
    "driver, text, file, own",
    [
        ("main.py", "from aluno import f\nprint(f(int(input())))", "ex2.py", "def f(n): return n"),
        (
            "main.c",
            '#include <stdio.h>\n#include "aluno.c"\nint main() { printf("%d\\n", f(7)); }',
            "ex2.c",
            "int f(int n) { return n; }",
        ),
    ],
)
def test_the_steps_at_home_work_with_a_driver(tmp_path, driver, text, file, own):
    write_tree(tmp_path, {"t/1.in": "7", "t/1.out": "8", f"t/files/{driver}": text, file: own})
    grade([file], tests="t", out="out")
    said = (tmp_path / f"out/feedback/{file}.txt").read_text()
    name = re.search(rf"First save the code of {file} as (\S+)\.\n", said)[1]
    write_tree(tmp_path / "home", {name: own, **downloads_in(f"out/feedback/{file}.html")})
    commands = said.partition("input.txt, and run:\n")[2].partition("\n\n")[0]
    assert subprocess.run(["sh", "-ec", commands], cwd="home", capture_output=True).stdout == b"7\n"


@pytest.mark.parametrize(
    ("setting", "shared"), [("", ["main.py"]), ("true", ["main.py", "lib.py"]), ("false", [])]
)
def test_a_long_input_and_the_driver_are_supplied_and_our_frames_are_not(tmp_path, setting, shared):
    driver, given = "from aluno import f\nprint(f(input()))\n", "x" * 3000 + "\n"
    files = {"t/1.in": given, "t/1.out": "1", "t/files/main.py": driver, "t/1.args": "it\\'s a,b"}
    files |= {"t/files/lib.py": "def answer_to_ex1(): return 1"}
    files |= {"t/files/aluno.py": "def f(x): return 0", "a.py": "def f(x): return 1 / 0"}
    write_tree(tmp_path, files | {"t/exercise.toml": setting and f"share_files = {setting}"})
    grade(["a.py"], tests="t", out="out")
    supplied = {"input.txt": given.encode()} | {e: files[f"t/files/{e}"].encode() for e in shared}
    assert downloads_in("out/feedback/a.py.html") == supplied
    said = Path("out/feedback/a.py.txt").read_text()
    assert "Get-Content input.txt | python main.py 'it''s' 'a,b'" in said
    assert re.findall(r'File "(.*?)"', said) == ["main.py", "a.py"]
    assert ("Ask your teacher for lib.py" in said) != ("lib.py" in shared)


def test_a_students_copy_of_the_teachers_exception_is_not_taken_for_their_program(tmp_path):
    driver = "public class Main { public static void main(String[] a) throws Erro { Conta.f(); } }"
    files = {"t/1.in": "", "t/1.out": "1", "t/files/Main.java": driver}
    files |= {"t/files/Erro.java": "public class Erro extends Exception {}"}
    own = {"Conta.java": "class Conta { static void f() {} }", "Erro.java": "class Erro { }"}
    write_tree(tmp_path, files | under("ana", own))
    assert grade(["ana"], tests="t", out="out").submissions[0].file == "Conta.java"
    assert "First save" not in Path("out/feedback/ana.txt").read_text()


def test_the_sum_shows_each_step_and_work_that_was_not_graded_has_a_next_one(tmp_path):
    groups = 'groups = [{tests = ["1"], points = 1}, {tests = ["2"], points = 7}]\nweight = 3\n'
    rule = '[[rules]]\nforbid = { names = ["abs"] }\npenalty = 25'
    files = {f"t/ex{e}/{n}.{kind}": str(n) for e in "123" for n in "12" for kind in ("in", "out")}
    files |= {"t/ex1/exercise.toml": groups + rule, "c/bia/a.pdf": "%PDF-"}
    write_tree(tmp_path, files | {"c/ana/ex1.py": "print(abs(1))", "c/ana/ex2.py": "print(2)"})
    grade(class_="c", tests="t", max_grade=10, out="out")
    said = Path("out/feedback/ana.txt").read_text()
    assert said.partition("How the grade adds up:\n")[2].splitlines()[:5] == [
        "    ex1: 1 + 0 = 1 of 8 points → 12.5; less 25% for rules → 9.38",
        "    ex2: 1 of 2 tests → 50",
        "    ex3: nothing to grade → 0",
        "    Mean: (9.38 * 3 + 50 * 1 + 0 * 1) / 5 = 15.63".replace("*", "\N{MULTIPLICATION SIGN}"),
        "    Grade: 15.63 of 100 is 1.56 / 10",
    ]
    assert "next time, name it ex3" in said
    assert Path("out/feedback/bia.txt").read_text().count("hand in the source file itself") == 1


def test_a_java_file_is_to_be_named_after_its_class(feedback):
    assert "First save renamed.java as Soma.java" in feedback["renamed"]
    assert "First save" not in feedback["wrong"]


def test_relaxed_shows_a_difference_that_comes_late(tmp_path):
    program = "print('Digite n:')\nfor n in range(1, 31): print(n if n != 25 else 0)"
    key = "".join(f"{n}\n" for n in range(1, 31))
    write_tree(tmp_path, {"t/1.in": "99", "t/1.out": key, "a.py": program})
    (test,) = grade(["a.py"], tests="t", compare="relaxed").submissions[0].tests
    assert (test.expected.after[:3], test.got.after[:2]) == ("25\n", "0\n")
    assert "'… 21 22 23 24 25" in test.message and "'… 21 22 23 24 0" in test.message


def test_an_adjusted_exercise_says_that_the_teachers_grade_counts(tmp_path):
    files = {"t/ex1/1.in": "", "t/ex1/1.out": "1", "t/ex2/1.in": "", "t/ex2/1.out": "2"}
    files |= {"c/ana/ex1/1.out": "0", "a.csv": "student,exercise,grade\nana,ex1,85"}
    write_tree(tmp_path, files | {"c/bia/ex1/1.out": "1"})
    grade(class_="c", tests="t", adjust="a.csv", out="out")
    assert "counts instead: 85 / 100" in (tmp_path / "out/feedback/ana.txt").read_text()


def test_hints_fit_the_language(feedback):
    assert "`int main` must end with `return 0;`" in feedback["returns"]
    assert "sys.exit(0)" in feedback["exits"] and "main" not in feedback["exits"]


def test_our_warnings_do_not_become_errors_under_a_teachers_flag(tmp_path):
    files = {
        "t/1.in": "7 0",
        "t/1.out": "total\n7",
        "t/exercise.toml": 'flags = { c = ["-Werror", "-Wno-unused-result"] }',
    }
    write_tree(tmp_path, files | {"a.c": C % 'int unused; printf("%d\\n", a);'})
    assert grade(["a.c"], tests="t").submissions[0].verdict == "AC"


def test_a_counterexample_shows_a_difference_that_lies_far_into_the_output(tmp_path):
    orderings = """\
        from itertools import permutations
        for n, *stickers in (map(int, line.split()) for line in open(0)):
            for each in list(permutations(sorted(stickers)))[: 700 if n else 0]:
                print(*each)
        """
    write_tree(
        tmp_path,
        {
            "tenta/1.in": "6 1 2 3 4 5 6\n0\n",
            "a.py": dedent(orderings),
            "pipeline.toml": "shrink_time = 0.2",
        },
    )
    example = grade(["a.py"], tests="tenta", out="out").submissions[0].counterexample
    assert example.expected == example.got
    assert (example.result.expected.after[:11], example.result.got.after) == ("6 5 1 4 2 3", "")
    assert "701 │ ▸6 5 1 4 2 3" in (tmp_path / "out/feedback/a.py.txt").read_text()
