"""Which program counts. The students are graded once, as one class."""

import pytest

from pipeline import grade
from pipeline.grader.reports.findings import findings
from tests.support.command import write_tree
from tests.support.grading import LIST, SUM, exercise, python, scores, under

pytestmark = pytest.mark.needs("sandbox")

ADDS, MULTIPLIES, SUBTRACTS = map(python, ("a + b", "a * b", "a - b"))
MOSTLY_SUBTRACTS, USELESS = python("abs(a - b)"), python("-9")
STUDENTS = {
    "unnamed": ({"x.py": MULTIPLIES, "y.py": ADDS}, [100, 100, 0]),
    "partly right": ({"x.py": MOSTLY_SUBTRACTS}, [0, 0, 75]),
    "old copy": ({"new.py": ADDS, "old.py": python("a + b if a < 9 else -9")}, [100, 0, 0]),
    "exact name": ({"ex1.py": USELESS, "ex1_certo.py": ADDS}, [0, 0, 0]),
    "tie": (
        {"ex1.py": ADDS, "ex1 (1).py": USELESS, "ex2.py": "", "ex2-1.py": MULTIPLIES},
        [100, 100, 0],
    ),
    "misleading folder": (under("ex1", {"x.py": ADDS, "y.py": MULTIPLIES}), [100, 100, 0]),
    "misnumbered": ({"ex4.py": SUBTRACTS, "ex1.py": ADDS, "ex5.py": python("4")}, [100, 0, 100]),
    "named like a list": (
        under("Atividade 1", {"x.py": ADDS, "y.py": MOSTLY_SUBTRACTS}),
        [100, 0, 75],
    ),
    "may be another": ({"ex1a.py": ADDS, "ex1c.py": MOSTLY_SUBTRACTS}, [100, 0, None]),
    "lost its best": ({"x.py": ADDS, "y.py": python("a * b if a == 9 else a + b")}, [100, None, 0]),
    "module's namesake": (
        {"x.py": "from math import prod\n" + ADDS, "prod.py": MULTIPLIES},
        [100, 100, 0],
    ),
    "lacks a package": ({"ex1.py": "import no_such_package\n" + ADDS}, [None, 0, 0]),
    "signed text": ({"ex1.txt": ADDS + "Obrigado", "ex2.txt": USELESS}, [None, 0, 0]),
    "wrong list": ({"ex7.py": USELESS}, [None] * 3),
    "one left": ({"ex1.py": ADDS, "ex2.py": MULTIPLIES, "x.py": "def f(:\nf()"}, [100, 100, 0]),
    "two left": ({"ex1.py": ADDS, "x.py": USELESS}, [100, None, None]),
    "numbered": ({"main1.py": ADDS, "main3.py": USELESS}, [100, 0, 0]),
    "second try": ({"soma2.py": ADDS}, [100, 0, 0]),
    "pasted badly": ({"ex1.txt": "Meu programa:\n" + ADDS, "ex2.txt": MULTIPLIES}, [None, 100, 0]),
    "pseudocode": ({"ex1.txt": "leia a, b", "ex2.py": MULTIPLIES}, [None, 100, 0]),
    "broken zip": ({"ex1.py": ADDS, "ex2.py": USELESS, "novo.zip": "PK"}, [100, None, None]),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("class"), LIST)
    for name, (files, _) in STUDENTS.items():
        write_tree(folder / "c" / name, files)
    return grade(class_=folder / "c", tests=folder / "t")


def test_the_scores(results):
    found = {name: scores(results, name) for name in STUDENTS}
    assert found == {name: expected for name, (_, expected) in STUDENTS.items()}


def test_a_blank_has_a_reason_and_leaves_the_students_grade_blank(results):
    for each in results.submissions:
        assert (each.score is None) == bool(each.review) and (
            not each.review or each.verdict == "NO"
        )
    for student in results.students:
        own = scores(results, student.name)
        assert student.score == (None if None in own else round(sum(own) / 3, 2))


def test_each_result_says_which_file_was_graded_and_why(results):
    def said(name):
        own = [each for each in results.submissions if each.name == name]
        return [(each.file, each.choice.note.id) for each in own if each.choice]

    assert said("unnamed") == [("y.py", "chosen-by-running"), ("x.py", "chosen-by-running")]
    assert said("exact name") == [("ex1.py", "chosen-by-name")]
    assert said("tie") == [("ex1.py", "chosen-best"), ("ex2-1.py", "chosen-by-name")]
    assert said("numbered")[1] == ("main3.py", "chosen-by-number")
    assert said("one left")[2] == ("x.py", "chosen-by-elimination")
    exact = next(each for each in results.submissions if each.name == "exact name")
    assert exact.message == "there are several programs: ex1.py was graded, and not ex1_certo.py"
    (listed,) = [each for each in findings(results) if "not run" in each.heading]
    assert listed.lines == ["exact name: ex1.py (WA); ex1_certo.py"]


def test_a_right_program_counts_for_every_exercise_that_it_solves(tmp_path):
    write_tree(tmp_path, exercise("a + b", "t/A") | exercise("a + b", "t/B") | {"ana/x.py": ADDS})
    assert scores(grade(["ana"], tests="t"), "ana") == [100, 100]


@pytest.mark.parametrize(("program", "verdict"), [(ADDS, "AC"), (USELESS, "JE")])
def test_a_tied_program_that_could_not_be_judged_may_have_been_the_best(tmp_path, program, verdict):
    settings = '[languages.none]\nextensions = [".no"]\nrun = ["no-such-tool"]'
    write_tree(tmp_path, SUM | {"pipeline.toml": settings, "ana/x.py": program, "ana/y.no": ""})
    assert grade(["ana"], tests="t").submissions[0].verdict == verdict
