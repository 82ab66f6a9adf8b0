"""Which program counts. Real files are matched, and their verdicts are worked out without a run."""

import re
from dataclasses import replace

import pytest

from pipeline import grade
from pipeline.grader.judging.cohort_evaluation import CohortEvaluations, Pairing
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.run_results import outcome
from pipeline.grader.judging.scoring.submission_scores import score_of
from pipeline.grader.judging.selection.ranking import Selected
from pipeline.grader.judging.selection.select import select
from pipeline.grader.submissions.matching import Matcher
from pipeline.messages.notes import note
from tests.support.command import write_tree
from tests.support.grading import LIST, OPERANDS, SUM, python, scores, under
from tests.support.solving import CATALOG
from tests.support.values import exercise_named, student_with

ANSWERS = {"ex1": "a + b", "ex2": "a * b", "ex3": "a - b"}
ADDS, MULTIPLIES, SUBTRACTS = map(python, ANSWERS.values())
MOSTLY_SUBTRACTS, USELESS = python("abs(a - b)"), python("-9")
UNJUDGED, DOUBTED = (
    f"# the judge fails\n{USELESS}",
    f"import no_such_package\nno_such_package.f()\n{USELESS}",
)


def verdict_of(source, answer, a, b):
    """Return the verdict that a program made by `python` would get on one test."""
    try:
        compile(source, "program", "exec")
    except SyntaxError:
        return "CE"
    if source == UNJUDGED:
        return "JE"
    printed = re.search(r"print\((.*)\)", source)
    values = {"a": a, "b": b}
    return "AC" if printed and eval(printed[1], values) == eval(answer, values) else "WA"


def evaluation_of(candidate, answer):
    source = candidate.program.files[candidate.program.main]
    tests = [outcome(f"{a} {b}", verdict_of(source, answer, a, b)) for a, b in OPERANDS]
    doubt = note("lacks-package", "a package is missing") if source == DOUBTED else None
    return Evaluation(tests=tests, doubt=doubt)


def selections(student, answers=ANSWERS):
    exercises = list(map(exercise_named, answers))
    evaluations = {
        Pairing(exercise, candidate): evaluation_of(candidate, answers[exercise.name])
        for exercise in exercises
        for candidate in student.candidates
    }
    submissions = Matcher(exercises, CATALOG).submissions_of(student)
    return select(submissions, CohortEvaluations(evaluations, {}, {}))


def summary(student, answers=ANSWERS):
    """Return each exercise's file, reason and score; or why it is a blank; or 0 for no work."""

    def told(exercise, selection):
        if not isinstance(selection, Selected):
            return selection.reason.id if selection.needs_review else 0
        if selection.doubt:
            return selection.doubt.id
        score = score_of(selection.evaluation.tests, exercise.scoring)
        return selection.candidate.file, selection.why.id.removeprefix("chosen-"), score

    return [told(*each) for each in selections(student, answers).items()]


EX1, EX2 = ("ex1.py", "by-name", 100), ("ex2.py", "by-name", 100)
X_ADDS = ("x.py", "by-running", 100)
STUDENTS = {
    "unnamed": (
        {"x.py": MULTIPLIES, "y.py": ADDS},
        [("y.py", "by-running", 100), ("x.py", "by-running", 100), 0],
    ),
    "partly right": ({"x.py": MOSTLY_SUBTRACTS}, [0, 0, ("x.py", "by-running", 75)]),
    "old copy": (
        {"new.py": ADDS, "old.py": python("a + b if a < 9 else -9")},
        [("new.py", "by-running", 100), 0, 0],
    ),
    "exact name": ({"ex1.py": ADDS, "ex1_final.py": USELESS}, [EX1, 0, 0]),
    "old version": ({"ex1.py": USELESS, "ex1_antigo.py": ADDS}, [("ex1.py", "by-name", 0), 0, 0]),
    "final": ({"ex1.py": USELESS, "ex1_final.py": ADDS}, [("ex1_final.py", "later", 100), 0, 0]),
    "second version": (
        {"ex1.py": python("4"), "ex1 v2.py": ADDS, "ex1_v3.py": USELESS},
        [("ex1 v2.py", "later", 100), 0, 0],
    ),
    "no better": ({"ex1.py": USELESS, "ex1_b.py": USELESS}, [("ex1.py", "by-name", 0), 0, 0]),
    "better": ({"ex1.py": USELESS, "ex1_certo.py": ADDS}, ["other-does-better", 0, 0]),
    "unnamed and right": ({"ex1.py": USELESS, "x.py": ADDS}, ["other-does-better", 0, 0]),
    "right by chance": (
        {"ex1.py": USELESS, "x.py": MULTIPLIES},
        [("ex1.py", "by-name", 0), ("x.py", "by-running", 100), 0],
    ),
    "part of a name": ({"ex1_certo.py": ADDS}, [("ex1_certo.py", "by-part-of-name", 100), 0, 0]),
    "tie": (
        {"ex1.py": ADDS, "ex1 (1).py": USELESS, "ex2.py": "", "ex2-1.py": MULTIPLIES},
        [("ex1.py", "best", 100), ("ex2-1.py", "by-name", 100), 0],
    ),
    "misleading folder": (
        under("ex1", {"x.py": ADDS, "y.py": MULTIPLIES}),
        [("ex1/x.py", "by-running", 100), ("ex1/y.py", "by-running", 100), 0],
    ),
    "misnumbered": (
        {"ex4.py": SUBTRACTS, "ex1.py": ADDS, "ex5.py": python("4")},
        [EX1, 0, ("ex4.py", "by-running", 100)],
    ),
    "named like a list": (
        under("Atividade 1", {"x.py": ADDS, "y.py": MOSTLY_SUBTRACTS}),
        [("Atividade 1/x.py", "by-running", 100), 0, ("Atividade 1/y.py", "by-running", 75)],
    ),
    "alone in the list's folder": (
        {"Atividade 1/x.py": SUBTRACTS},
        [("Atividade 1/x.py", "by-part-of-name", 0), 0, ("Atividade 1/x.py", "by-running", 100)],
    ),
    "may be another": (
        {"ex1a.py": ADDS, "ex1c.py": MOSTLY_SUBTRACTS},
        [("ex1a.py", "best", 100), 0, "may-be-for-this"],
    ),
    "lost its best": (
        {"x.py": ADDS, "y.py": python("a * b if a == 9 else a + b")},
        [X_ADDS, "may-be-for-this", 0],
    ),
    "module's namesake": (
        {"x.py": "from math import prod\n" + ADDS, "prod.py": MULTIPLIES},
        [X_ADDS, ("prod.py", "by-running", 100), 0],
    ),
    "lacks a package": ({"ex1.py": DOUBTED}, ["lacks-package", 0, 0]),
    "signed text": (
        {"ex1.txt": ADDS + "Muito obrigado!", "ex2.txt": USELESS},
        ["unreadable-code", ("ex2.txt", "by-name", 0), 0],
    ),
    "wrong list": ({"ex7.py": USELESS}, ["nothing-for-problem"] * 3),
    "one left": (
        {"ex1.py": ADDS, "ex2.py": MULTIPLIES, "x.py": "def f(:\nf()"},
        [EX1, EX2, ("x.py", "by-elimination", 0)],
    ),
    "two left": ({"ex1.py": ADDS, "x.py": USELESS}, [EX1, "unplaced", "unplaced"]),
    "numbered": (
        {"main1.py": ADDS, "main3.py": USELESS},
        [("main1.py", "by-running", 100), 0, ("main3.py", "by-number", 0)],
    ),
    "second try": ({"soma2.py": ADDS}, [("soma2.py", "by-running", 100), 0, 0]),
    "pasted badly": (
        {"ex1.txt": "Meu programa:\n" + ADDS, "ex2.txt": MULTIPLIES},
        ["unreadable-code", ("ex2.txt", "by-name", 100), 0],
    ),
    "pseudocode": ({"ex1.txt": "leia a, b", "ex2.py": MULTIPLIES}, ["nothing-usable", EX2, 0]),
}


@pytest.mark.parametrize(("files", "expected"), STUDENTS.values(), ids=STUDENTS)
def test_what_counts_and_why(files, expected):
    assert summary(student_with(files)) == expected


@pytest.mark.parametrize(
    ("names", "is_guessed", "is_blank", "is_reported"),
    [
        ("ex1.py|ex1 (1).py", True, False, False),
        ("ex1.py|ex1 (1).py|ex1 (2).py", True, True, True),
        ("ex1.py|ex1 (1).py|ex1 (2).py", False, False, True),
        ("bia/ex1.py|caio/ex1.py", False, False, True),
        ("ex1_v1.py|ex1_v2.py|ex1_v3.py", True, False, False),
        ("novo/ex1.py|v1/ex1.py", True, False, False),
    ],
)
def test_rival_programs_may_be_several_peoples(names, is_guessed, is_blank, is_reported):
    first, *others = names.split("|")
    student = student_with({first: ADDS} | dict.fromkeys(others, USELESS), is_guessed=is_guessed)
    selected, *_ = selections(student).values()
    assert (bool(selected.doubt), bool(selected.rivals)) == (is_blank, is_reported)


@pytest.mark.parametrize(("other", "expected"), [(ADDS, 100), (ADDS + "#", "rival-programs")])
def test_programs_that_differ_in_peoples_folders_are_for_review(other, expected):
    first, *_ = summary(student_with({"bia/ex1.py": ADDS, "caio/q1.py": other}, is_guessed=True))
    assert expected in (first, first[-1])


def test_an_archive_that_stays_closed_leaves_blank_all_that_is_not_accepted():
    files = {"ex1.py": ADDS, "ex2.py": USELESS, "novo.zip": "PK"}
    student = student_with(files, closed_archives={"novo.zip": "it is damaged"})
    assert summary(student) == [EX1, "bad-archive", "bad-archive"]


def test_a_right_program_counts_for_every_exercise_that_it_solves():
    assert summary(student_with({"x.py": ADDS}), {"A": "a + b", "B": "b + a"}) == [X_ADDS] * 2


@pytest.mark.parametrize(
    ("program", "expected"),
    [(ADDS, ("x.py", "best", 100)), (python("4"), ("y.py", "best", None))],
)
def test_a_tied_program_that_could_not_be_judged_may_have_been_the_best(program, expected):
    student = student_with({"x.py": program, "y.py": UNJUDGED})
    assert summary(student, {"ex1": "a + b"}) == [expected]


def test_of_equal_programs_one_on_time_counts_and_otherwise_the_last_by_name():
    student = student_with({"ex1a.py": ADDS, "ex1b.py": python("b + a")})
    first, last = student.candidates
    assert summary(student)[0] == ("ex1b.py", "best", 100)
    student = replace(student, candidates=[first, replace(last, days_late=1)])
    assert summary(student)[0] == ("ex1a.py", "best", 100)


def test_the_programs_that_lost_and_those_that_were_not_run_are_named():
    files = {"ex1.py": ADDS, "ex1 (1).py": USELESS, "ex1_certo.py": ADDS}
    selected, *_ = selections(student_with(files)).values()
    assert (selected.beaten, selected.not_run) == (("ex1 (1).py",), ("ex1_certo.py",))


@pytest.mark.needs("sandbox")
def test_real_runs_decide_and_the_results_say_what_was_selected(tmp_path):
    students = {
        "broken zip": ({"ex1.py": ADDS, "ex2.py": USELESS, "novo.zip": "PK"}, [100, None, None]),
        "exact name": ({"ex1.py": USELESS, "ex1_velho.py": ADDS}, [0, 0, 0]),
        "lacks a package": ({"ex1.py": DOUBTED}, [None, 0, 0]),
        "signed text": ({"ex1.txt": ADDS + "Obrigado", "ex2.txt": USELESS}, [None, 0, 0]),
        "unnamed": ({"x.py": MOSTLY_SUBTRACTS, "ex1.py": ADDS}, [100, 0, 75]),
    }
    for name, (files, _) in students.items():
        write_tree(tmp_path, LIST | under(f"c/{name}", files))
    results = grade(class_="c", tests="t")

    assert [scores(results, name) for name in students] == [own for _, own in students.values()]
    assert [each.score for each in results.students] == [None, 0, None, None, 58.33]
    blanks = [each for each in results.submissions if each.score is None]
    assert blanks == [each for each in results.submissions if each.review]
    assert {each.verdict for each in blanks} == {"NO"}
    placed, exact = results.submissions[-1], results.submissions[3]
    assert (placed.file, placed.choice.note.id) == ("x.py", "chosen-by-running")
    assert exact.message == "there are several programs: ex1.py was graded, and not ex1_velho.py"
    assert "exact name/ex1_velho.py: ex1.py was graded instead" in results.skipped


@pytest.mark.needs("sandbox")
def test_a_tied_program_whose_tool_is_missing_leaves_no_zero(tmp_path):
    settings = '[languages.none]\nextensions = [".no"]\nrun = ["no-such-tool"]'
    write_tree(tmp_path, SUM | {"pipeline.toml": settings, "ana/x.py": USELESS, "ana/y.no": ""})
    assert grade(["ana"], tests="t").submissions[0].verdict == "JE"
