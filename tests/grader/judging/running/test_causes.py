"""A hint names a bug, and its line, only where there is evidence. The students are made up."""

from pathlib import Path

import pytest

from pipeline.compare.verdicts import Excerpt
from pipeline.grader.judging.run_results import outcome
from pipeline.grader.judging.running.causes.common_bugs import NumberDifference, common_bug_in
from pipeline.grader.sandbox.languages import languages_here
from pipeline.grader.sandbox.program import Program
from tests.support.folders import by_name, graded
from tests.support.grading import c_program

LANGUAGES = {each.name: each for each in languages_here({}).installed}
C = "int main() {\n int a, b; double x;\n %s\n}"
JAVA = "class A { void f(int a, long b) {\n double x;\n %s\n} }"


@pytest.mark.needs("gcc", "javac")
@pytest.mark.parametrize(
    ("language", "source", "answer", "output", "kind", "line"),
    [
        ("c", C % "x = (a + b) / 2;", "3.5", "3.0", "integer-division", 3),
        ("c", C % "x = (a / 100) * 1.0;", "3.5", "7.25", None, None),
        ("python", "a = 7 // 2", "0.75", "0,75", None, None),
        pytest.param(
            "c", C % f"x = ({' + '.join('a' * 1200)}) / 2;", "3.5", "3", None, None, id="long"
        ),
        ("c", C % "x = 5 / 9 * (x - 32);", "37.8", "0.0", "integer-division", 3),
        ("c", C % "x = (double)(a / b);", "0.25", "1.0", "integer-division", 3),
        ("c", C % 'a = a / 2; printf("%d", a);', "3.5", "3", "integer-division", 3),
        ("c", C % "a = a / 2;\n b = b / 2;", "3.5", "3", "integer-division", None),
        ("c", C % "x = (a + b) / 2.0;", "3.5", "3.0", None, None),
        ("c", C % "x = (double)a / b;", "3.5", "3.0", None, None),
        ("c", C % "x = x / 2;", "3.5", "3.0", None, None),
        ("c", C % "a = a / 10;", "3.5", "7.5", None, None),
        ("c", C % "x = a / 2;", "4", "3", None, None),
        ("python", "a = 7\nprint(a // 2)", "3.5", "3", "integer-division", 2),
        ("python", "a = 7\nprint(int(a / 2))", "3.5", "3", None, None),
        ("java", JAVA % "x = b / a;", "3.5", "3.0", "integer-division", 3),
        ("java", JAVA % "b = a * a;", "10000000000", "1410065408", "overflow", 3),
        ("java", JAVA % "a = (int) (b * b);", "10000000000", "1410065408", "overflow", None),
        ("java", JAVA % "b = a * a;", "10000000000", "1410065409", None, None),
        ("python", "print(2 * 3)", "10000000000", "1410065408", None, None),
    ],
)
def test_a_wrong_number_and_the_source_show_a_common_bug(
    language, source, answer, output, kind, line
):
    result = outcome("1", "WA", got=Excerpt(line=1, before="", after=output))
    program = Program.of_one_file(LANGUAGES[language], source)
    cause = common_bug_in(result, NumberDifference.of(result, answer), program, [])
    assert (cause and cause.kind, cause and cause.place and cause.place.line) == (kind, line)


@pytest.mark.needs("sandbox", "gcc")
def test_the_compiler_and_the_sanitizer_give_the_line_and_a_hidden_test_gives_no_hint():
    tests = {"1.in": "100000", "1.out": "5000000000", "hidden/2.in": "3", "hidden/2.out": "4.5"}
    students = {
        "ana": 'int a = 0;\nscanf("%d", a);',
        "bia": 'int a; scanf("%d", &a);\nint b = a * a;\nprintf("%d", b / 2);',
        "caio": 'long a; scanf("%ld", &a);\nprintf("%ld", a * a / 2);',
        "float": 'float a = 0;\nscanf("%f", a);',
        "text": 'char a[9];\nscanf("%s", &a);\n#line 90\nint b; printf("%s", b * 0);',
        "davi": "int a\n",
        "eva": 'puts("a")\nputs("b");',
    }
    work = {name: {"a.c": c_program(body)} for name, body in students.items()}
    results = graded(tests, work, out="o")
    said = {name: Path(f"o/feedback/{name}.txt").read_text() for name in students}
    assert 'write `&` before it\n\na.c, line 3:\n    scanf("%d", a);' in said["ana"]
    assert "a.c, line 3:\n    int b = a * a;" in said["bia"] and "`long long`" in said["bia"]
    assert by_name(results)["caio"].tests[1].cause.kind == "integer-division"
    assert "Hint" not in said["caio"]
    assert "write `&`" in said["float"] and "write `&`" not in said["text"]
    assert by_name(results)["text"].score == 0
    shared = [(e.names, e.compiler_error) for e in results.mistakes if e.compiler_error]
    assert shared == [(["davi", "eva"], "expected ';'")]


@pytest.mark.needs("sandbox")
def test_a_slow_program_an_endless_one_and_endless_output_are_told_apart():
    slow = "import time\nwhile time.process_time() < 0.4: pass\nprint(1)"
    students = {"slow": slow, "endless": "while True: pass", "prints": "while 1: print('a' * 9999)"}
    tests = {"1.in": "1", "1.out": "1", "exercise.toml": "time_limit = 0.1"}
    results = graded(tests, {name: {"a.py": text} for name, text in students.items()}, out="o")
    said = {name: Path(f"o/feedback/{name}.txt").read_text() for name in students}
    assert "it is too slow" in said["slow"] and "does not end even in 1.2 s" in said["endless"]
    assert "prints without end" in said["prints"] and "faster" not in said["prints"]
    assert results.mistakes == []
