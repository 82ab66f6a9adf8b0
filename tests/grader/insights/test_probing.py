from pathlib import Path

import pytest

from pipeline import check, grade, solve
from pipeline.compare.options import Comparison
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.exercises.suggested import suggested_name
from pipeline.grader.insights.probing.cover import greedy_cover
from pipeline.grader.insights.probing.imitating import casts_doubt
from pipeline.grader.insights.probing.inputs import generated_inputs, new_inputs
from pipeline.grader.insights.probing.majority import agreement
from pipeline.grader.judging.insight_results import Probe, SuggestedTest
from pipeline.grader.judging.run_results import outcome
from pipeline.grader.reports.writing import write_reports
from pipeline.messages.translator import Translator
from pipeline.problems.loteria import Loteria
from pipeline.reading.source import Source
from tests.problems.mistakes import program
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import SUM, c_program, python, results_in, under
from tests.support.results import results_of

pytestmark = pytest.mark.usefixtures("no_counterexamples")


def in_c(expression):
    """Return a program like `python`'s, which starts sooner on each of many inputs."""
    return c_program(f'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", {expression});')


GENERATOR = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int seed = atoi(words[1]);
    printf("%d %d\\n", seed % 5 - 2, seed % 3 - 1);
}
"""
RIGHT = {f"c/right{n}.c": in_c(f"a + b + 0 * {n}") for n in range(6)}
WRONG = {
    "c/absolute.py": python("abs(a) + b"),
    "c/crashes.py": python("a * b // b + b"),
}
NO_MORE_TESTS = {"t/exercise.toml": "generated_tests = 0"}


def probed(files, **options):
    write_tree(Path.cwd(), SUM | files)
    return grade(tests="t", class_="c", probe=True, **options)


def test_the_fewest_inputs_are_taken():
    exposed = {"a": {1}, "b": {1, 2, 3}, "c": {3, 4}, "d": {4}, "e": {5}}
    assert (greedy_cover(exposed, 9), greedy_cover(exposed, 2), greedy_cover({}, 2)) == (
        ["b", "c", "e"],
        ["b", "c"],
        [],
    )


@pytest.mark.needs("sandbox", "gcc")
def test_a_finding_changes_no_grade_and_reaches_no_student_until_its_test_is_added(tmp_path):
    tools = {"t/generator.c": GENERATOR, "t/solution.c": in_c("a + b")} | NO_MORE_TESTS
    results = probed(tools | WRONG | {"c/right.py": python("a + b")}, out="o")
    assert {(each.verdict, each.score) for each in results.submissions} == {("AC", 100)}
    absolute, crashes, right = (each.counterexample for each in results.submissions)
    assert (absolute.input, absolute.expected, absolute.got) == ("-1 0\n", "-1\n", "1\n")
    assert (crashes.input, crashes.result.verdict, right) == ("0 0\n", "RE", None)
    (test,) = results.probes[0].suggested
    assert (test.input, test.exposes, results.probes[0].inputs) == ("-1 0\n", 2, 15)

    public = [*Path("o/feedback").iterdir(), Path("o/grades.csv"), Path("o/junit.xml")]
    probed_files = {each: each.read_bytes() for each in public if each.suffix != ".xml"}
    suggested = {f"t/{e.name}": e.read_text() for e in Path("o/suggested-tests").iterdir()}
    grade(tests="t", class_="c", out="o")
    assert len(probed_files) == 7
    assert probed_files == {each: each.read_bytes() for each in probed_files}
    assert not any(Path("o/suggested-tests").iterdir())
    write_tree(tmp_path, suggested)
    assert [each.score for each in grade(tests="t", class_="c").submissions] == [80, 80, 100]


def test_a_suggested_test_that_the_teacher_edited_is_left_as_it_is():
    results = results_of({"ana": ("AC", {})})
    test = SuggestedTest(name="probe-1", input="-1 0\n", key="-1\n", exposes=1)
    results.probes = [Probe(problem="ex1", names=[], student_ids=[], suggested=[test])]
    write_reports(results, Path("o"), Translator("en"), None, workers=1)
    given, key = sorted(Path("o/suggested-tests").iterdir())
    key.write_text("mended")
    for later in (results, results.model_copy(update={"probes": []})):
        write_reports(later, Path("o"), Translator("en"), None, workers=1)
        assert (given.read_text(), key.read_text()) == ("-1 0\n", "mended")


def test_a_suggested_test_adds_to_those_that_a_problem_generates(tmp_path):
    name = suggested_name(b"2\n", is_by_majority=False)
    problem = (
        "from pipeline import Case, Problem\n"
        "class Any(Case):\n  a: int\n  @classmethod\n  def read(cls, reader): reader.values('a')\n"
        "class Same(Problem):\n  schema = Any\n  def solve(self, case): return case.a\n"
        "  def generate(self, random): yield 'made', Any(a=1)\n"
    )
    write_tree(tmp_path, under("t", {f"{name}.in": "2", f"{name}.out": "2", "problem.py": problem}))
    assert grade(tests="t").problems[0].tests == ["01-made", name]


@pytest.mark.needs("sandbox", "gcc")
def test_a_problems_inputs_are_shrunk_and_stay_valid(tmp_path, monkeypatch):
    monkeypatch.delenv("PIPELINE_SHRINK_TIME")
    wrong = program("loteria", "reads past K into the last case's counts")
    files = {"t/1.in": LOTERIA, "t/1.out": LOTERIA_ANSWER, "a.c": wrong, "b.c": program("loteria")}
    write_tree(tmp_path, files)
    results = grade(["a.c", "b.c"], tests="t", problem="loteria", probe=True)
    found, none = (each.counterexample for each in results.submissions)
    assert (results.submissions[0].verdict, none) == ("AC", None)
    assert check("loteria", found.input, strict=True) == [] and len(found.input) < 40
    assert solve("loteria", found.input) == found.expected != found.got


def test_with_no_time_left_there_is_still_one_new_input():
    loteria = Exercise(ExerciseSpec("loteria"), Loteria())
    sample = next(generated_inputs(loteria, None))
    (other,) = new_inputs(generated_inputs(loteria, None), {sample}, deadline=0)
    assert other != sample


@pytest.mark.needs("sandbox", "gcc")
def test_a_large_majority_stands_in_for_a_reference_and_is_labelled(tmp_path):
    write_tree(tmp_path, SUM | RIGHT | WRONG | {"t/generator.c": GENERATOR})
    said = pipeline("grade", "--tests", "t", "--class", "c", "--probe", "-o", "o").stdout
    assert "2 of 8 disagree with the majority of the accepted programs" in said
    (probe,) = results_in(tmp_path / "o")["probes"]
    assert (probe["reference"], probe["names"]) == ("majority", ["absolute", "crashes"])
    assert {each.name.split("-")[0] for each in Path("o/suggested-tests").iterdir()} == {"majority"}


@pytest.mark.parametrize(
    ("right", "key"),
    [
        (["A soma de 2 e 3 vale 5"] * 4 + ["Digite: 5"], "Digite: 5"),
        (["2 + 3 = 5"] * 3 + ["A soma de 2 e 3 vale 5"] * 2, "2 + 3 = 5"),
    ],
)
def test_a_majoritys_way_of_talking_is_not_its_answer(right, key):
    runs = [outcome("1", "WA", output=each.encode()) for each in [*right, "6"]]
    found = agreement(runs, Source(b"2 3"), Comparison("relaxed"))
    assert (found.output.decode(), found.dissenters) == (key, {5})


@pytest.mark.needs("sandbox", "gcc")
def test_a_class_that_is_split_accuses_no_one():
    others = {f"c/absolute{n}.c": in_c(f"(a < 0 ? -a : a) + b + 0 * {n}") for n in range(2)}
    right = dict(list(RIGHT.items())[:3])
    (probe,) = probed(right | others | {"t/generator.c": GENERATOR}).probes
    assert (probe.names, probe.suggested, probe.accepted) == ([], [], 5)


@pytest.mark.needs("sandbox", "gcc")
def test_inputs_that_the_problem_refuses_are_never_used():
    problem = (
        "from typing import Annotated\nfrom pipeline import Case, Problem, Rule\n"
        "class Two(Case):\n  a: Annotated[int, Rule(ge=0)]\n  b: int\n"
        "  @classmethod\n  def read(cls, reader): reader.values('a', 'b')\n"
        "class Soma(Problem):\n  schema = Two\n  def solve(self, case): return case.a + case.b\n"
    )
    tools = {"t/generator.c": GENERATOR, "t/problem.py": problem} | NO_MORE_TESTS
    (probe,) = probed(tools | WRONG).probes
    assert (probe.names, probe.inputs) == (["crashes"], 9)


@pytest.mark.needs("sandbox", "gcc")
@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "add a solution"),
        ({"t/1.args": "-v"}, "add a generator.py"),
        ({"t/generator.c": GENERATOR}, "add a solution"),
        (
            {"t/generator.c": GENERATOR, "t/solution.c": in_c("a * b")} | NO_MORE_TESTS,
            "contradicts",
        ),
        (
            {"t/generator.c": c_program('puts("2 3");'), "t/solution.c": in_c("a + b")}
            | NO_MORE_TESTS,
            "no new input",
        ),
        ({"t/generator.py": "print("}, "generator.py does not compile"),
    ],
)
def test_what_is_missing_is_said_and_costs_no_grade(files, said):
    results = probed(WRONG | files)
    assert said in results.probes[0].obstacle
    assert [each.score for each in results.submissions] == [100, 100]


@pytest.mark.needs("sandbox", "gcc")
def test_a_slow_program_gets_only_its_share_of_the_time(monkeypatch):
    monkeypatch.setenv("PIPELINE_PROBE_TIME", "4")
    slow = "import time\n" + python("a + b").replace("print", "time.sleep(a < 2)\nprint")
    tools = {"generator.c": GENERATOR, "solution.c": in_c("a + b")}
    (probe,) = probed(under("t", tools) | NO_MORE_TESTS | {"c/slow.py": slow}).probes
    assert 1 <= probe.fewest_tried <= 4 and probe.names == []


@pytest.mark.needs("sandbox", "gcc")
def test_a_program_that_never_ends_is_stopped_at_its_first_such_input():
    endless = python("a + b").replace("print", "while a < 0: pass\nprint")
    tools = {"generator.c": GENERATOR, "solution.c": in_c("a + b")}
    files = under("t", tools) | NO_MORE_TESTS | {"c/endless.py": endless}
    results = probed(files, time_limit=0.1)
    assert results.submissions[0].counterexample.result.verdict == "TLE"
    assert results.submissions[0].counterexample.input == "-1 -1\n"  # though "-1 0" is smaller
    assert results.probes[0].fewest_tried == results.probes[0].inputs


@pytest.mark.parametrize(
    ("outputs", "is_scattered"),
    [
        ("AC AC AC 1 2 3", False),
        ("1", False),  # one against the reference
        ("AC 1 1 1 1", False),  # a common mistake
        ("AC 1 2 RE", True),
        ("1 1 1", True),  # the reference stands alone
        ("AC 1 2 NO NO NO", False),
    ],
)
def test_an_input_is_doubted_when_the_accepted_programs_scatter(outputs, is_scattered):
    runs = [
        outcome("1", "WA", output_digest=each) if each.isdigit() else outcome("1", each)
        for each in outputs.split()
    ]
    assert casts_doubt(runs) is is_scattered


def files_of_tests(function, *inputs):
    files = {}
    for number, text in enumerate(inputs):
        files[f"t/{number}.in"] = text
        files[f"t/{number}.out"] = f"{function(*map(int, text.split()))}\n"
    return files


@pytest.mark.needs("sandbox", "gcc")
def test_with_no_generator_inputs_are_made_from_the_tests(tmp_path):
    programs = {
        "t/solution.c": in_c("a > b ? a : b"),
        "c/right.c": in_c("b > a ? b : a"),
        "c/first.c": in_c("a > b ? a : b > a ? b : 0"),  # it forgets a tie
        "c/positive.c": in_c("a > 0 && a > b ? a : b > 0 ? b : 0"),
    }
    write_tree(tmp_path, files_of_tests(max, "1 2", "4 -3", "-1 3") | programs)
    said = pipeline("grade", "--tests", "t", "--class", "c", "--probe", "-o", "o").stdout
    results = results_in(tmp_path / "o")
    (probe,) = results["probes"]
    assert (probe["names"], probe["is_from_tests"]) == (["first", "positive"], True)
    assert "made from your tests" in said
    assert [each["score"] for each in results["submissions"]] == [100] * 3


@pytest.mark.needs("sandbox", "gcc")
@pytest.mark.parametrize("solution", ['printf("%d\\n", a / b)', 'printf("%.0f\\n", 1. * a / b)'])
def test_an_input_on_which_the_solution_misbehaves_accuses_no_one(tmp_path, solution):
    def program(statement):
        return c_program(f'int a, b; scanf("%d %d", &a, &b); {statement};')

    programs = {
        "t/solution.c": program(solution),
        "c/careful.c": program(f'if (!b) return puts("no"), 0; {solution}'),
    }
    tests = files_of_tests(lambda a, b: a // b, "6 2", "9 -3", "4 1")
    write_tree(tmp_path, tests | programs)
    (probe,) = grade(tests="t", class_="c", probe=True).probes
    assert probe.names == [] and probe.inputs > 20


@pytest.mark.needs("sandbox", "gcc")
def test_a_line_end_that_no_test_has_accuses_no_one(tmp_path):
    counts_all = c_program('int n = 0; while (getchar() != EOF) n++; printf("%d\\n", n);')
    counts_word = c_program('int n = 0; while (getchar() > 32) n++; printf("%d\\n", n);')
    tests = files_of_tests(lambda number: len(str(number)), "5", "17", "30")
    write_tree(tmp_path, tests | {"c/all.c": counts_all, "c/word.c": counts_word})
    write_tree(tmp_path, {"t/solution.c": counts_word})
    (probe,) = grade(tests="t", class_="c", probe=True).probes
    assert (probe.accepted, probe.names) == (2, []) and probe.inputs > 10
    write_tree(tmp_path, {"t/solution.c": counts_all})
    assert "no new input" in grade(tests="t", class_="c", probe=True).probes[0].obstacle
    write_tree(tmp_path, {"t/keyless.in": "123"})
    assert [each.score for each in grade(tests="t", class_="c").submissions] == [100, 100]
