"""solution.*, checker.*, generator.* and problem.py."""

import zipfile
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from tests.support.command import pipeline, write_tree
from tests.support.folders import ADDS, MULTIPLIES, by_name, graded, sums
from tests.support.grading import c_program, python, results_in, under, zipped

pytestmark = pytest.mark.needs("sandbox", "gcc")

ADDS_C = c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);')
GENERATOR = """import random, sys
random.seed(sys.argv[1])
print(*(random.randint(0, 10 ** random.randint(1, 6)) for _ in "ab"))
"""
CHECKER = """import sys
key, got = int(open(sys.argv[2]).read()), int(sys.stdin.read())
if abs(key - got) > 1:
    open(sys.argv[3] + "judgemessage.txt", "w").write("too far from " + open(sys.argv[1]).read())
sys.exit(43 if abs(key - got) > 1 else 42)
"""
PROBLEM = """from pydantic import Field
from pipeline import Case, Problem

class Pair(Case):
    a: int = Field(ge=0)
    b: int = Field(ge=0)

class Sum(Problem):
    schema = Pair

    def generate(self, random):
        yield "large", Pair(a=900, b=800)
"""


def test_a_solution_writes_missing_keys_and_a_contradicted_key_fails_no_one(tmp_path):
    tests = {"1.in": "2 3\r\n", "2.in": "4 4\n", "2.out": "9\n", "solution.c": ADDS_C}
    students = {
        "ana": {"a.py": ADDS},
        "bia": {"a.py": MULTIPLIES},
        "caio": {"1.out": "5", "2.out": "9"},
    }
    results = graded(tests, students, out="out")
    assert [each.score for each in results.submissions] == [100, 0, 100]
    assert ([each.name for each in results.problems[0].wrong_keys], results.unpaired) == (["2"], [])
    assert "your solution contradicts" in (tmp_path / "out/report.html").read_text()
    assert [test.verdict for test in grade(tests="t").submissions[0].tests] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"solution.py": "1 / 0"}, "solution.py fails on test 1: RE: .*ZeroDivisionError"),
        (
            {"solution.c": c_program("for (;;);"), "exercise.toml": "time_limit = 0.2"},
            "test 1: TLE",
        ),
        ({"solution.c": "int main() { x; }"}, "solution.c does not compile: .*error"),
        ({"solution.rs": ""}, "solution.rs is in no language"),
        ({"solution.py": ADDS, "generator.py": "exit(3)"}, "generator.py fails on the seed 1"),
        ({"solution.py": ADDS, "checker.py": "exit(0)"}, "the checker ended with status 0"),
        ({"problem.py": "import nothing_such"}, "problem.py:1: ModuleNotFoundError"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_a_failure_of_the_exercises_code_is_said_first_and_is_no_zero(files, said):
    with pytest.warns(UserWarning, match=f"no one can be judged .*{said}"):
        results = graded(sums("1") | files, {"ana": {"a.py": ADDS}, "bia": {"a.pdf": ""}})
    assert [(each.verdict, each.score) for each in results.submissions] == [("JE", None)] * 2


def test_a_checker_decides_for_programs_and_for_answer_files():
    students = {
        "near": {"a.py": python("a + b + 1")},
        "far": {"a.py": python("a + b + 2")},
        "file": {"1.out": "1", "2.out": "9"},
        "odd": {"a.py": "print('x')"},
    }
    found = by_name(graded(sums("1", "2") | {"checker.py": CHECKER}, students))
    assert {name: each.score for name, each in found.items()} == {
        "far": 0,
        "file": 50,
        "near": 100,
        "odd": None,
    }
    assert found["far"].tests[1].message == "the checker says: too far from 2 1"
    assert "ValueError" in found["odd"].tests[0].message


def test_a_generator_adds_seeded_tests_and_gives_the_smallest_input_that_fails():
    tools = {
        "solution.c": ADDS_C,
        "generator.py": GENERATOR,
        "exercise.toml": "generated_tests = 4",
    }
    students = {
        "ana": {"a.c": ADDS_C},
        "bia": {"a.c": ADDS_C.replace("a + b", "a > 9 ? 0 : a + b")},
    }
    ana, bia = graded(sums("1") | tools, students).submissions
    assert [test.name for test in ana.tests] == ["1", *(f"generated/{n}" for n in (1, 2, 3, 4))]
    a, b = map(int, bia.counterexample.input.split())
    assert ana.score == 100 and a > 9 and len(bia.counterexample.input) <= 6
    assert (bia.counterexample.expected, bia.counterexample.got) == (f"{a + b}\n", "0\n")


def test_a_problem_validates_generates_and_shrinks_and_may_leave_solving_to_the_solution():
    students = {"bia": {"a.c": ADDS_C.replace("a + b", "a > 9 ? 0 : a + b")}}
    tools = {"solution.c": ADDS_C, "problem.py": PROBLEM}
    (bia,) = graded(tools, students).submissions
    a, b = map(int, bia.counterexample.input.split())
    assert [test.name for test in bia.tests] == ["01-large"] and 9 < a < 100 and b == 0
    results = graded({"1.in": "-1 2\n", "2.in": "1;2"}, students)
    assert [each.name for each in results.problems[0].invalid] == ["1"]
    assert results.submissions[0].score == 100


def test_a_problem_py_in_an_archive_is_never_loaded(tmp_path, site):
    tests = sums("1") | {"problem.py": f"open('{tmp_path}/loaded', 'w')"}
    write_tree(tmp_path, {"t.zip": zipped(tests), "ana/1.out": "2"})
    results = grade(["ana"], tests="t.zip")
    assert results.submissions[0].score == 100 and "not used" in results.inferences[0].message
    write_tree(
        site.inbox, {"a.zip": zipped(under("tests", tests) | {"ana/1.out": "2", "bia/1.out": "2"})}
    )
    pipeline("run", "--run-programs", settle=0)
    assert site.record("a")["verdict"] == "AC" and not (tmp_path / "loaded").exists()


def test_a_dropped_checker_runs_only_with_leave(site):
    tests = under("tests", sums("1") | {"checker.py": CHECKER})
    write_tree(site.inbox, {"a.zip": zipped(tests | {"ana/1.out": "3", "bia/1.out": "2"})})
    pipeline("run", settle=0, status=1)
    assert "--run-programs" in (site.outbox / "a.err").read_text()


def test_an_exercise_with_no_tests_and_no_way_to_make_them_is_refused():
    with pytest.raises(UsageError, match="t has no test"):
        graded({"1.in": "1 1\n", "exercise.toml": ""}, {"ana": {"a.py": ADDS}})


def test_a_folder_of_solutions_beside_the_tests_is_no_exercise():
    results = graded(sums("data/1") | {"solutions/solution.py": "1 / 0"}, {"ana": {"a.py": ADDS}})
    assert [each.score for each in results.submissions] == [100]


def test_a_checker_that_fails_on_a_hidden_test_does_not_quote_it():
    tools = {"solution.py": ADDS, "checker.py": "import sys; exit(open(sys.argv[1]).read())"}
    with pytest.warns(UserWarning):
        (only,) = graded({"secret/1.in": "765 1"} | tools, {"ana": {"a.py": ADDS}}).submissions
    assert only.message == "the judge failed: the checker fails on test secret/1"


def test_any_change_in_the_folder_voids_only_that_exercises_cache():
    clock = "import time; print(time.time_ns())"
    tests = under("ex1", sums("1")) | under("ex2", sums("1"))

    def outputs(files):
        results = graded(files, {"ana": {"ex1.py": clock, "ex2.py": clock}}, out="out")
        return [each.tests[0].message for each in results.submissions]

    first, second = outputs(tests | {"ex1/files/a.txt": "1"}), outputs({"ex1/files/a.txt": "2"})
    assert first[0] != second[0] and first[1] == second[1]


SECRETS = ("7654321", "1111111", "8765432")
COPIES = """import sys
text = sys.stdin.read()
print(text)
print("ModuleNotFoundError: " + text, file=sys.stderr)
sys.exit(%s)
"""


@pytest.mark.parametrize(
    "tools",
    [
        {},
        {"checker.py": CHECKER.replace("read())\nif", "read().split()[0])\nif")},
        {"problem.py": PROBLEM},
    ],
)
def test_a_hidden_test_reaches_no_student(tmp_path, site, tools):
    secret = "7654321 1111111\n"
    tests = {"1.in": "5 3\n", "ocultos/1.in": secret, "g/2.in": secret, "solution.c": ADDS_C}
    folder = tests | tools | {"exercise.toml": 'hidden = ["g/*"]'}
    programs = [
        COPIES % 0,
        COPIES % "text",
        COPIES % "len(text) > 9",
        python("a + b if a < 9 else a"),
    ]
    moodle = {f"A{n}_{n}_assignsubmission_file/a.py": text for n, text in enumerate(programs)}
    rows = "".join(f"Participant {n},A{n},,10,\n" for n in range(4))
    sheet = "Identifier,Full name,Grade,Maximum grade,Feedback comments\n" + rows
    write_tree(tmp_path, under("problems/ex1", folder) | {"c.zip": zipped(moodle), "w.csv": sheet})
    command = ["grade", "--class", "c.zip", "-p", "ex1", "--worksheet", "w.csv", "-o", "out"]
    done = pipeline(*command, status=1)
    write_tree(site.inbox, {"ex1_ana.py": programs[0], "ex1_bia.py": programs[1]})
    dropped = pipeline("run", "--run-programs", settle=0, status=1)
    pipeline("generate", "ex1", "-o", "handout")

    assert SECRETS[0] in Path("out/report.html").read_text()
    assert [t["verdict"] for t in results_in(tmp_path / "out")["submissions"][3]["tests"]] == [
        "AC",
        "WA",
        "WA",
    ]
    assert "ocultos/1: Wrong answer: this test is hidden" in Path("out/feedback/A3.txt").read_text()
    teachers = ("report.html", "results.json")
    files = [p for p in Path("out").glob("[!.]*") if p.name not in teachers]
    files += [
        p for each in (Path("out/feedback"), site.outbox, Path("handout")) for p in each.rglob("*")
    ]
    texts = [p.read_bytes().decode(errors="replace") for p in files if p.is_file()]
    texts += [
        done.stdout + done.stderr,
        dropped.stdout + dropped.stderr,
        pipeline("problems", "ex1").stdout,
    ]
    with zipfile.ZipFile("out/feedback.zip") as archive:
        assert len(archive.namelist()) == 2 * len(programs)
        texts += [archive.read(name).decode() for name in archive.namelist()]
    assert site.record("ex1_ana")["verdict"] == "WA"
    assert {"grades.csv", "A3.html", "feedback.txt", "1.in"} <= {each.name for each in files}
    assert [text for text in texts if any(each in text for each in SECRETS)] == []
