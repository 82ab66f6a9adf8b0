"""Grading into the same folder again. The answers are files, so nothing needs to be run."""

import subprocess
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from pipeline.grader.reports.lock import locked
from tests.support.command import PIPELINE, pipeline, write_tree
from tests.support.folders import sums
from tests.support.grading import results_in, under

ANA, BIA = "c/Ana_1_assignsubmission_file", "c/Bia_2_assignsubmission_file"
SHEET = """Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)
Participant 1,Ana,Submitted for grading - 1 day 2 hours late,,10,"Tuesday, 9 March 2027, 2:00 PM"
Participant 2,Bia,Submitted for grading - 5 mins late,,10,"Monday, 8 March 2027, 12:05 PM"
"""
GRADE = ("grade", "--class", "c", "--tests", "t", "-o", "out")


@pytest.fixture(autouse=True)
def course(tmp_path):
    write_tree(tmp_path, under("t/ex1", sums("1")) | under("t/ex2", sums("1")) | {"w.csv": SHEET})
    write_tree(tmp_path / ANA, {"ex1/1.out": "2", "ex2/1.out": "0"})
    write_tree(tmp_path / BIA, {"ex1/1.out": "2", "ex2/1.out": "2"})


def run(files=None, **options):
    write_tree(Path.cwd(), files or {})
    return grade(class_="c", tests="t", out="out", **options)


def grades(results):
    return [each.grade for each in results.students]


def changes(results):
    return [(each.name, each.before, each.after, each.why) for each in results.changes]


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({}, {}, []),
        ({f"{ANA}/ex2/1.out": "2"}, {}, [("Ana", 50, 100, "ex2: the work was replaced")]),
        (
            {"t/ex2/1.out": "9"},
            {},
            [("Bia", 100, 50, "ex2: its tests or its settings changed")],
        ),
        (
            {"t/ex1/exercise.toml": "weight = 3"},
            {},
            [("Ana", 50, 75, "the exercises or their weights changed")],
        ),
        (
            {"a.csv": "student,grade\nBia,90\n"},
            {"adjust": "a.csv"},
            [("Bia", 100, 90, "your adjustments changed")],
        ),
        ({"c/caio/ex1/1.out": "2"}, {}, [("caio", None, 50, "new in the class")]),
        (
            {},
            {"max_grade": 10},
            [
                (name, g, g / 10, "the scale of grades changed")
                for name, g in (("Ana", 50), ("Bia", 100))
            ],
        ),
    ],
)
def test_each_changed_grade_has_its_reason(files, options, expected):
    assert run().compared_with is None
    results = run(files, **options)
    assert results.compared_with and changes(results) == expected


def test_leaving_out_late_is_said_before_the_grades():
    run(worksheet="w.csv", late=10)
    shown = pipeline(*GRADE, "--worksheet", "w.csv", status=1).stdout.splitlines()
    assert shown[1:3] == [
        "Changed since the last grading into this folder:",
        "  --late was left out, so lateness no longer costs anything: Ana 4 → 5; Bia 9 → 10",
    ]
    assert results_in(Path("out"))["changes"][0].keys() == {
        *("name", "student_id", "before", "after", "why")
    }


@pytest.mark.parametrize("row", ["Ana,ex2,80,", "Ana,,80,"])
@pytest.mark.parametrize("options", [{}, {"adjust": "a.csv"}], ids=["remembered", "given again"])
def test_a_grade_for_work_that_was_replaced_waits_for_the_teacher(row, options):
    table = f"student,exercise,grade,comment\nAna,ex1,100,\n{row}"
    first = run({"a.csv": table + "\n"}, adjust="a.csv").students[0].grade
    assert first in (80, 90)
    for files in ({f"{ANA}/ex2/1.out": "2"}, {}):
        results = run(files, **options)
        assert grades(results) == [None, 100]
        assert "gave 80 / 100 for an earlier version" in results.submissions[1].review
        assert [each.problem for each in results.students[0].adjustments] == ["ex1"]
    assert grades(run({"a.csv": table + "looked again\n"}, adjust="a.csv")) == [first, 100]
    assert grades(run({"a.csv": "student,grade\n"}, adjust="a.csv")) == [100, 100]


def test_a_comment_on_work_that_was_replaced_is_only_withheld():
    run({"a.csv": "student,exercise,grade,comment\nAna,ex2,,falta um parêntese\n"}, adjust="a.csv")
    results = run({f"{ANA}/ex2/1.out": "2"})
    assert (
        grades(results) == [100, 100] and "not applied: Ana" in Path("out/report.html").read_text()
    )
    assert "parêntese" not in Path("out/feedback/Ana.txt").read_text()


def test_a_grading_without_the_student_does_not_forget_what_was_adjusted():
    run({"a.csv": "student,exercise,grade\nAna,ex2,80\n"}, adjust="a.csv")
    grade([BIA], tests="t", out="out")
    assert grades(run({f"{ANA}/ex2/1.out": "2"})) == [None, 100]


def test_work_that_is_missing_from_one_download_was_not_replaced():
    run({"a.csv": "student,grade\nAna,8\n"}, adjust="a.csv", worksheet="w.csv")
    Path(ANA).rename("away")
    assert grades(run(worksheet="w.csv")) == [8, 10]
    Path("away").rename(ANA)
    assert grades(run(worksheet="w.csv")) == [8, 10]


def test_adjustments_that_are_read_on_another_scale_are_pointed_out():
    results = run({"a.csv": "student,exercise,grade\nAna,ex2,8\n"}, adjust="a.csv", max_grade=10)
    assert grades(results) == [9, 10]
    assert "now read as out of 100, and not of 10" in run(adjust="a.csv").changes[0].why


def test_renaming_a_file_replaces_no_work():
    run({"a.csv": "student,exercise,grade\nAna,ex2,80\n"}, adjust="a.csv")
    Path(ANA, "ex2").rename(Path(ANA, "Exercicio 2"))
    assert grades(run()) == [90, 100]


def test_several_files_of_adjustments_add_up_unless_they_disagree():
    files = {"a.csv": "student,grade\nAna,70\n", "b.csv": "aluno;nota\nBia;80\nAna;70\n"}
    assert grades(run(files, adjust=["a.csv", "b.csv"])) == grades(run()) == [70, 80]
    write_tree(Path.cwd(), {"b.csv": "aluno;nota\nAna;60\n"})
    said = pipeline(*GRADE, "--adjust", "a.csv", "--adjust", "b.csv", status=2).stderr
    assert "b.csv, row 2: it adjusts the same grade as a.csv, row 2" in said


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({}, {"late": 10, "grace": 4}, [4, 9]),
        ({}, {"late": 10, "grace": 5}, [4, 10]),
        ({"t/exercise.toml": "late = 10\ngrace = 5\nmax_grade = 20"}, {}, [8, 20]),
        ({"t/exercise.toml": "late = 10\ngrace = 5"}, {"late": 50, "grace": 0}, [0, 5]),
        ({"a.csv": "student,deadline\nBia,2020-01-01\n"}, {"late": 10, "adjust": "a.csv"}, [4, 9]),
        ({"a.csv": "student,deadline\nAna,2027-03-09\n"}, {"late": 10, "adjust": "a.csv"}, [5, 9]),
        (
            {"a.csv": "student,deadline\nAna,2027-03-09 13:00\n"},
            {"late": 10, "adjust": "a.csv"},
            [4.5, 9],
        ),
    ],
)
def test_grace_and_extensions(files, options, expected):
    assert grades(run(files, worksheet="w.csv", **options)) == expected


def test_the_cost_of_lateness_is_the_same_for_a_whole_list():
    with pytest.raises(UsageError, match="late differs between the exercises"):
        run({"t/ex1/exercise.toml": "late = 10"})


def test_an_option_given_twice_is_honoured_or_pointed_out():
    write_tree(Path.cwd(), {"d/caio/ex1/1.out": "2"})
    done = pipeline(*GRADE, "--class", "d", "--late", "5", "--late=10", status=1)
    assert "--late was given more than once, and only the last counts: 10" in done.stderr
    assert [each["name"] for each in results_in(Path("out"))["students"]] == ["Ana", "Bia", "caio"]


def test_a_second_grading_waits_for_the_first():
    with locked(Path("out"), pytest.fail):
        second = subprocess.Popen([PIPELINE, *GRADE], stderr=subprocess.PIPE, text=True)
        assert "another grading is using out" in second.stderr.readline()
        assert not Path("out/results.json").exists()
    second.communicate()
    assert second.returncode == 1 and len(results_in(Path("out"))["students"]) == 2
