"""Rules, from `exercise.toml` to scores and feedback."""

import pytest

from pipeline import UsageError
from tests.support.command import pipeline, write_tree
from tests.support.folders import ADDS, by_name, graded, sums
from tests.support.grading import results_in, under

pytestmark = [pytest.mark.needs("sandbox"), pytest.mark.usefixtures("no_counterexamples")]

NO_SUM = '[[rules]]\nforbid = { names = ["sum"] }\npenalty = 40\nmessage = "Some <à mão>."\n'
NO_LOOP = '[[rules]]\nforbid = { constructs = ["loop"] }\npenalty = 25\n'
SUMS = "v = input().split()\nprint(sum(map(int, v)))\n"
SCAN = """x, n = int(input()), int(input())
fuel = [0] * x
for amount in map(int, input().split()):
    fuel[fuel.index(min(fuel))] += amount
print(*sorted(range(1, x + 1), key=lambda m: fuel[m - 1]), sep="\\n")
"""
HEAP = SCAN.replace("fuel.index(min(fuel))", "heapq.heappop(sorted(zip(fuel, range(x))))[1]")


def test_a_broken_rule_takes_its_share_and_leaves_the_verdict(tmp_path):
    students = {
        "keeps": {"a.py": ADDS},
        "sums": {"a.py": SUMS},
        "both": {"a.py": SUMS + "for _ in []: pass"},
        "half": {"a.py": "print(sum([2]))"},
        "evals": {"a.py": "print(eval(input().replace(' ', '+')))"},
        "evals wrongly": {"a.py": "print(eval('0'))"},
        "two versions": {"a.py": ADDS, "b.py": SUMS},
        "answers": {"1.out": "2\n", "2.out": "3\n"},
    }
    exercise = sums("1", "2") | {"exercise.toml": NO_SUM + NO_LOOP}
    results = by_name(graded(exercise, students, out="o"))
    assert {name: (each.verdict, each.score) for name, each in results.items()} == {
        "keeps": ("AC", 100),
        "sums": ("AC", 60),
        "both": ("AC", 35),
        "half": ("WA", 30),
        "evals": ("AC", None),
        "evals wrongly": ("WA", 0),
        "two versions": ("AC", 100),
        "answers": ("NO", None),
    }
    assert "a.py, line 1: `eval`" in results["evals"].review
    assert results["evals"].broken_rules == []
    stored = results_in(tmp_path / "o")
    (broken,) = next(e["broken_rules"] for e in stored["submissions"] if e["name"] == "sums")
    assert (broken["message"], broken["file"], broken["line"]) == ("Some <à mão>.", "a.py", 2)
    assert next(e["grade"] for e in stored["students"] if e["name"] == "sums") == 60
    feedback = (tmp_path / "o/feedback/sums.txt").read_text()
    assert "less 40%" in feedback and "Some <à mão>." in feedback and "print(sum(" in feedback
    assert "<à mão>" not in (tmp_path / "o/feedback/sums.html").read_text()
    assert (tmp_path / "o/junit.xml").read_text().count('type="rule"') == 4
    again = by_name(graded(exercise, students, out="o"))
    assert again["sums"].broken_rules == results["sums"].broken_rules


def test_the_teachers_skeleton_and_driver_break_no_rule_but_the_students_copy_does():
    driver = "from soma import soma\nfor line in open(0): print(soma(*map(int, line.split())))"
    given = {"files/main.py": driver, "files/soma.py": "def soma(a, b):\n    return sum([])"}
    students = {
        "keeps": {"soma.py": "def soma(a, b):\n    return a + b"},
        "sums": {"soma.py": "def soma(a, b):\n    return sum([a, b])"},
    }
    results = graded(sums("1") | given | {"exercise.toml": NO_SUM + NO_LOOP}, students)
    assert [each.score for each in results.submissions] == [100, 60]


def test_a_lists_rules_add_to_an_exercises_own_unless_it_has_none():
    own = {"ex1": NO_LOOP, "ex2": "rules = []", "ex3": "weight = 1"}
    tests = {"exercise.toml": NO_SUM}
    for name, text in own.items():
        tests |= under(name, sums("1") | {"exercise.toml": text})
    work = {f"{name}.py": SUMS + "for _ in []: pass" for name in own}
    assert [each.score for each in graded(tests, {"ana": work}).submissions] == [35, 100, 60]


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ('require = { constructs = ["recursao"] }', "recursion"),
        ('forbid = { name = ["sum"] }', "the closest is names"),
        ('forbid = { names = ["while"] }', "see `constructs`"),
        ('forbid = { names = ["sort sorted"] }', "not one name"),
        ("forbid = {}", "needs `names` or `constructs`"),
        ("penalty = 10", "needs `forbid` or `require`"),
        ('forbid = { names = ["sum"] }\npenalty = 101', "rules.1.penalty"),
        ('forbid = { names = ["sum"] }\nweight = 2', "above the first [[rules]]"),
    ],
)
def test_a_wrong_rule_is_the_teachers_error(rule, said):
    with pytest.raises(UsageError, match=r"exercise\.toml") as caught:
        graded(sums("1") | {"exercise.toml": f"[[rules]]\n{rule}"}, {"ana": {"a.py": ADDS}})
    assert said in str(caught.value)


@pytest.mark.filterwarnings("ignore:no one can be judged")
def test_so_is_a_solution_that_breaks_one():
    exercise = sums("1") | {"exercise.toml": NO_SUM, "solution.py": SUMS}
    results = graded(exercise, {"ana": {"a.py": ADDS}})
    assert "solution.py breaks a rule of exercise.toml: line 2" in results.problems[0].fault
    assert (results.submissions[0].verdict, results.submissions[0].score) == ("JE", None)


def test_in_a_list_a_built_in_problems_folder_needs_only_its_rule():
    tests = under("ex1", sums("1")) | {"Terraformação/exercise.toml": NO_LOOP}
    results = graded(tests, {"ana": {"ex1.py": ADDS, "terraformacao.py": SCAN}})
    assert {each.problem: each.score for each in results.submissions} == {
        "Terraformação": 75,
        "ex1": 100,
    }


def test_terraformacao_remarks_on_a_scan_until_a_rule_makes_it_count(tmp_path):
    work = {"c/heap/a.py": "import heapq\n" + HEAP, "c/scan/a.py": SCAN}
    rule = '[[rules]]\nrequire = { constructs = ["priority_queue"] }\npenalty = 50'
    test = {"terraformacao/1.in": "3\n5\n1 3 5 2 2\n"}
    write_tree(tmp_path, work | test)
    grading = ("grade", "--tests", "terraformacao", "--class", "c", "-o", "o")
    pipeline(*grading)
    heap, scan = results_in(tmp_path / "o")["submissions"]
    assert (heap["score"], heap["advice"], scan["score"]) == (100, [], 100)
    assert "asks for a priority queue" in (tmp_path / "o/feedback/scan.txt").read_text()
    write_tree(tmp_path, {"terraformacao/exercise.toml": rule})
    pipeline(*grading, status=1)
    heap, scan = results_in(tmp_path / "o")["submissions"]
    assert (heap["score"], scan["score"], scan["advice"]) == (100, 50, [])
