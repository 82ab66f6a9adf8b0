"""An exercise in problems/ works wherever a built-in problem does."""

from pathlib import Path

import pytest

import pipeline as api
from tests.support.command import pipeline, write_tree
from tests.support.folders import ADDS, MULTIPLIES, sums
from tests.support.grading import results_in, under

pytestmark = pytest.mark.needs("sandbox", "gcc")


@pytest.mark.needs("g++", "javac", "node", "fpc")
@pytest.mark.parametrize("language", ["c", "cpp", "python", "java", "javascript", "pascal"])
def test_a_new_exercise_works_at_once(language, no_counterexamples):
    pipeline("new", "ex1", "--language", language)
    (solution,) = Path("problems/ex1").glob("solution.*")
    (result,) = api.grade([solution], problem="ex1").submissions
    assert (result.problem, result.language, result.score, len(result.tests)) == (
        "ex1",
        language,
        100,
        3,
    )


def test_every_command_knows_it(tmp_path):
    pipeline("new", "ex1", "--language", "c")
    write_tree(
        tmp_path, {"Ex01_03.txt": "4 5\r\n", "c/ana/ex1.py": ADDS, "c/bia/Ex 1.py": MULTIPLIES}
    )
    assert pipeline("solve", "Ex01_03.txt").stdout == api.solve("ex1", "4 5") == "9\n"
    assert "ex1            The sum of two integers." in pipeline("problems").stdout
    assert "3 tests, 1 of them hidden" in pipeline("problems", "ex1").stdout
    assert "ok, 3 tests" in pipeline("problems", "--verify", "ex1").stdout
    assert "2 tests in" in pipeline("generate", "ex1", "-o", "set").stdout
    assert Path("set/2.out").read_text() == "6\n"
    assert (
        "solution.c fails on this input"
        in pipeline("solve", "-p", "ex1", stdin="x", status=3).stderr
    )
    for options in ([], ["-p", "ex1"], ["-p", "ex1", "--tests", "set"]):
        pipeline("grade", "--class", "c", *options, "-o", "out", status=1)
        assert [each["score"] for each in results_in(tmp_path / "out")["students"]] == [100, 0]
    assert "already exists" in pipeline("new", "ex1", "--language", "c", status=2).stderr
    assert "letters only" in pipeline("new", "ex2", status=2).stderr


def test_a_dropped_input_runs_the_solution_only_with_leave(tmp_path, site):
    write_tree(tmp_path, {"problems/ex1/solution.py": ADDS})
    site.drop("ex1_02.txt", "4 5\n")
    pipeline("run", settle=0, status=1)
    assert "--run-programs" in (site.outbox / "ex1_02.err").read_text()
    write_tree(site.inbox, {"ex1_03.txt": "4 5\n", "ex1_03.sol": "9", "ex10_03.txt": "4 5\n"})
    pipeline("run", "--run-programs", settle=0, status=1)
    assert (site.answer("ex1_03"), site.record("ex1_03.sol")["verdict"]) == (b"9\n", "AC")
    assert site.record("ex10_03")["status"] == "rejected"


def test_only_a_declared_exercise_takes_a_built_in_name(tmp_path):
    write_tree(tmp_path, under("problems/figurinhas", sums("1")))
    assert api.solve("figurinhas", "1 7\n0\n") == "7\n"
    write_tree(tmp_path, {"problems/figurinhas/solution.py": ADDS})
    assert api.solve("figurinhas", "1 7\n") == "8\n"


def test_a_broken_folder_spoils_no_other(tmp_path):
    write_tree(
        tmp_path, {"problems/a1/exercise.toml": "titel = 1", "problems/b2/solution.py": ADDS}
    )
    assert "the closest is title" in pipeline("problems").stdout
    assert api.solve("b2", "1 2") == "3\n"


def test_a_hidden_test_with_an_unprintable_name_is_not_the_sample(tmp_path):
    test = "problems/ex1/hidden/caso\N{NO-BREAK SPACE}1"
    write_tree(tmp_path, {f"{test}.in": "7654321\n", f"{test}.out": "1\n"})
    described = pipeline("problems", "ex1").stdout
    assert "1 of them hidden" in described and "7654321" not in described
