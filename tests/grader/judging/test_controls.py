"""An exercise must tell work from no work, and the teacher's files are never the student's."""

import json
from pathlib import Path

import pytest

from pipeline.grader.reports.findings import findings
from tests.support.command import pipeline, write_tree
from tests.support.folders import ADDS, MULTIPLIES, by_name, graded, sums
from tests.support.grading import c_program, python, under

pytestmark = [pytest.mark.needs("sandbox"), pytest.mark.usefixtures("no_counterexamples")]

TESTS = sums("1", "2", "3")
DRIVER = {"files/main.py": "from soma import soma\n" + python("soma(a, b)")}
C_MAIN = c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", soma(a, b));')


def soma(expression):
    return f"def soma(a, b):\n    return {expression}\n"


def c_soma(expression):
    return f"int soma(int a, int b) {{ return {expression}; }}\n"


def scores_of(results):
    return {name: each.score for name, each in by_name(results).items()}


@pytest.mark.parametrize(
    ("folder", "said"),
    [
        ({"1.in": "1 1\n", "1.out": ""}, "an empty submission passes every test; add a test"),
        (TESTS | {"checker.py": "exit(42)"}, "an empty submission passes every test; add a test"),
        (TESTS | DRIVER | {"files/soma.py": soma("a + b")}, "take any solution out of it"),
        (TESTS | {"files/gabarito.py": ADDS}, "take any solution out of it"),
        (
            {"1.in": "1 1\n", "solution.py": "import time; print(time.time_ns())"},
            "run as a student's work is, solution.py fails on test 1: WA",
        ),
    ],
    ids=["empty keys", "lax checker", "solution in files", "program in files", "unsteady solution"],
)
def test_an_exercise_that_fails_a_control_is_said_first_and_grades_no_one(folder, said):
    with pytest.warns(UserWarning, match=said):
        results = graded(folder, {"ana": {"soma.py": soma("0")}})
    assert (results.students[0].grade, results.submissions[0].verdict) == (None, "JE")
    first, *_ = findings(results)
    assert "are at fault" in first.heading and said in first.lines[0]


def test_a_failed_control_quotes_no_hidden_test():
    folder = {"hidden/1.in": "1 1\n", "solution.py": "import time; print(time.time_ns())"}
    with pytest.warns(UserWarning, match="fails on test .*1: WA$"):
        graded(folder, {"ana": {"a.py": ADDS}})


def test_verifying_an_exercise_runs_its_controls():
    write_tree(Path.cwd(), under("problems/ex1", {"1.in": "1 1\n", "1.out": ""}))
    assert "an empty submission passes" in pipeline("problems", "--verify", "ex1", status=1).stdout


def test_controls_are_cached():
    folder = TESTS | DRIVER | {"solution.py": soma("a + b")}
    graded(folder, {"ana": {"a.py": soma("b + a")}}, out="out")
    entries = {path: path.stat().st_mtime_ns for path in Path("out/.grading/cache").iterdir()}
    assert len(entries) == 3  # the empty submission, the solution, and ana's
    graded({}, {}, out="out")
    assert {path: path.stat().st_mtime_ns for path in entries} == entries


@pytest.mark.parametrize(
    "skeleton", [soma("0"), soma("2"), "def soma(a, b):\n    raise OSError", "#"]
)
def test_a_skeleton_stands_in_for_no_student_and_for_no_solution(skeleton):
    folder = DRIVER | {"files/soma.py": skeleton, "solution.py": soma("a + b")}
    students = {
        "right": {"soma.py": soma("a + b")},
        "renamed": {"minha.py": soma("b + a")},
        "beside it": {"soma.py": skeleton, "minha.py": soma("b + a")},
        "beside a draft": {"soma.py": soma("-1"), "soma_final.py": soma("b + a")},
        "wrong": {"soma.py": soma("-1")},
        "empty": {"soma.py": ""},
        "untouched": {"soma.py": skeleton},
    }
    results = graded(folder | {"1.in": "1 1\n", "2.in": "2 1\n"}, students)
    assert [scores_of(results)[name] for name in students] == [100, 100, 100, 100, 0, 0, 0]
    assert [each.key.text for each in results.problems[0].data.values()] == ["2\n", "3\n"]


@pytest.mark.needs("gcc", "make")
@pytest.mark.parametrize(
    ("files", "own"),
    [
        ({"main.c": "int soma(int, int);\n" + C_MAIN, "soma.c": c_soma("0")}, "a.c"),
        ({"main.c": '#include "soma.h"\n' + C_MAIN, "soma.h": "int soma(int, int);"}, "soma.h"),
        (
            {"main.c": C_MAIN, "soma.c": c_soma("0"), "Makefile": "p:\n\t$(CC) -o p *.c"},
            "soma.c",
        ),
    ],
    ids=["source", "header", "makefile"],
)
def test_a_skeleton_in_c(files, own):
    rules = {"exercise.toml": f"makefile = {json.dumps('Makefile' in files)}"}
    students = {"right": {own: c_soma("a + b")}, "wrong": {own: c_soma("-1")}}
    results = graded(TESTS | rules | under("files", files), students)
    assert scores_of(results) == {"right": 100, "wrong": 0}


@pytest.mark.needs("javac")
def test_a_skeleton_in_java():
    driver = "class Main { public static void main(String[] x) { System.out.println(C.f()); } }"
    given = {"files/Main.java": driver, "files/C.java": "class C { static int f() { return 0; } }"}
    own = {"C.java": given["files/C.java"].replace("0", "2")}
    assert scores_of(graded(sums("1") | given, {"ana": own})) == {"ana": 100}


def test_a_library_stays_when_the_student_has_a_function_of_its_name():
    driver = "from soma import soma\nfrom util import mostra\n" + python("mostra(soma(a, b))")
    files = {"main.py": driver, "soma.py": soma("0"), "util.py": "def mostra(n):\n    return n\n"}
    own = {"soma.py": soma("a + b") + "def mostra(n):\n    return 0\n"}
    assert scores_of(graded(TESTS | under("files", files), {"ana": own})) == {"ana": 100}


@pytest.mark.parametrize(
    ("folder", "own"),
    [
        (
            {"files/main.py": "from um import um\n" + DRIVER["files/main.py"]},
            {"um.py": "def um():\n    pass\n"},
        ),
        ({"solution.py": ADDS}, {"a.py": DRIVER["files/main.py"]}),
    ],
    ids=["a driver that needs two files", "a solution that does not use it"],
)
def test_a_wrong_file_never_passes_on_the_teachers_copy(folder, own):
    results = graded(
        TESTS | folder | {"files/soma.py": soma("a + b")}, {"ana": own | {"soma.py": soma("-1")}}
    )
    assert not any(scores_of(results).values())


def test_work_that_the_driver_never_calls_is_for_review():
    results = graded(TESTS | {"files/modelo.py": python("2")}, {"ana": {"modelo.py": ADDS}})
    assert results.submissions[0].score is None
    assert "an empty file gives the same outputs" in results.submissions[0].review


def test_with_no_driver_a_changed_copy_of_a_teachers_file_is_for_review_if_it_matters():
    main = DRIVER["files/main.py"]
    students = {
        "own program": {"soma.py": python("-1")},
        "same": {"a.py": main, "soma.py": soma("b + a")},
        "differs": {"a.py": main, "soma.py": soma("-1")},
    }
    results = graded(TESTS | {"files/soma.py": soma("a + b")}, students)
    assert scores_of(results) == {"own program": 0, "same": 100, "differs": None}
    assert "same/soma.py: the teacher's file of that name was used in its place" in results.skipped


@pytest.mark.parametrize(
    ("count", "extra", "score"),
    [(5, {}, None), (4, {}, 0), (5, {"solution.py": ADDS}, 0)],
    ids=["five", "four", "with a reference"],
)
def test_zeros_are_blank_when_nothing_shows_that_a_test_can_be_passed(count, extra, score):
    students = {f"s{number}": {"a.py": MULTIPLIES} for number in range(count)}
    write_tree(Path.cwd(), {"c/absent/.DS_Store": ""})
    results = graded(TESTS | extra, students)
    assert [each.score for each in results.submissions] == [0, *[score] * count]
    assert results.submissions[1].tests[0].verdict == "WA"
    how = [each.message for each in results.inferences if "solution.py" in each.message]
    assert bool(how) == (score is None)


@pytest.mark.parametrize("half", [{"1.out": "Ola\n"}, {"1.in": "1 1\n"}, {"solution.py": ADDS}])
def test_an_exercise_with_half_a_test_stays_in_the_list(half):
    with pytest.warns(UserWarning, match="t/ex1 has no test with a key"):
        results = graded(under("ex1", half) | under("ex2", TESTS), {"ana": {"ex2.py": ADDS}})
    assert [(each.problem, each.score) for each in results.submissions] == [
        ("ex1", None),
        ("ex2", 100),
    ]
    assert results.students[0].grade is None
