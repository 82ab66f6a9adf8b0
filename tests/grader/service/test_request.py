"""The teacher's options reach the grades. The answers are files, so nothing needs to be run."""

import csv
import shutil
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from tests.support.command import pipeline, write_tree
from tests.support.folders import sums
from tests.support.grading import under

TESTS = (
    under("t/ex1", sums("1")) | under("t/ex2", sums("1")) | {"t/ex2/exercise.toml": "weight = 3"}
)
WORK = {
    "Ana Lima_1": {"ex1/1.out": "2", "ex2/1.out": "2"},
    "Bia_2": {"ex1/1.out": "2", "ex2.pdf": "%PDF-"},
    "João_3": {"ex2/1.out": "2"},
    "João_4": {"ex1/1.out": "0"},
}
SHEET = """Identifier,Full name,Status,Grade,Maximum grade,Feedback comments
Participant 1,Ana Lima,Submitted for grading - 1 day 2 hours late,,20.00,
Participant 2,Bia,Submitted for grading - 5 mins late,,20.00,
Participant 3,João,Submitted for grading,,20.00,
Participant 4,João,Submitted for grading,,20.00,
"""


@pytest.fixture(autouse=True)
def course(tmp_path):
    write_tree(tmp_path, TESTS | {"w.csv": SHEET})
    for name, files in WORK.items():
        write_tree(tmp_path / f"c/{name}_assignsubmission_file", files)


def run(adjust=None, **options):
    if adjust is not None:
        write_tree(Path.cwd(), {"a.csv": adjust})
        options["adjust"] = "a.csv"
    return grade(class_="c", tests="t", out="out", **options)


def grades(results):
    return [each.grade for each in results.students]


def table(name):
    with open(f"out/{name}", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_scale_is_the_flags_or_the_worksheets_or_100():
    assert grades(run()) == [100, None, 75, 0]
    assert grades(run(worksheet="w.csv")) == [20, None, 15, 0]
    assert grades(run(worksheet="w.csv", max_grade=10)) == [10, None, 7.5, 0]
    assert [row["Grade"] for row in table("worksheet.csv")] == ["20.00", "", "15.00", "0.00"]


def test_lateness_is_taken_off_the_grade_and_shown():
    results = run(worksheet="w.csv", late=10)
    assert (grades(results), results.students[0].score) == ([16, None, 15, 0], 100)
    assert "2 days late, less 20%" in table("worksheet.csv")[0]["Feedback comments"]
    assert "Grade: 16 / 20\n2 days late" in Path("out/feedback/Ana Lima.txt").read_text()


def test_unknown_lateness_costs_nothing_and_is_said(tmp_path):
    results = run(late=10)
    assert grades(results)[0] == 100 and "not known: Ana Lima, Bia" in results.inferences[0].message
    write_tree(tmp_path, {"canvas/ana_LATE_11_22_1.out": "2", "canvas/bia_12_23_1.out": "2"})
    results = grade(class_="canvas", tests="t/ex1", late=10)
    assert grades(results) == [90, 100] and "one day" in results.inferences[0].message


def test_an_adjustment_is_the_last_word_settles_a_review_and_survives():
    adjust = (
        "student,exercise,grade,comment\nlima ana,,19,=ok\nBia,Ex 2,10,lido\nParticipant 4,,,veja\n"
    )
    for results in (run(adjust, worksheet="w.csv", late=10), run(worksheet="w.csv", late=10)):
        assert grades(results) == [19, 12, 15, 0]
        assert not any(each.review for each in results.submissions)
    assert [row["Grade"] for row in table("worksheet.csv")] == ["19.00", "12.00", "15.00", "0.00"]
    ana = table("grades.csv")[0]
    assert (ana["Computed grade"], ana["Grade"], ana["Changes"]) == (
        "20",
        "19",
        "the teacher gave 19: =ok",
    )
    assert ": 19 (computed: 20)" in Path("out/report.html").read_text()
    assert "ex2: the teacher gave 10: lido" in Path("out/feedback/Bia.txt").read_text()
    shutil.copytree("t", "next")
    assert grades(grade(class_="c", tests="next", out="out")) == [100, None, 75, 0]
    assert grades(run("student,grade\n")) == [100, None, 75, 0]


@pytest.mark.parametrize(
    ("row", "said"), [("Bia,11", "is not a number from 0 to 10"), ("Bya,5", "names no student")]
)
def test_a_bad_adjustment_is_an_error_and_nothing_is_written(row, said):
    with pytest.raises(UsageError, match=f"a.csv, row 2: .*{said}"):
        run(f"student,grade\n{row}\n", max_grade=10)
    assert not Path("out").exists()


@pytest.mark.parametrize("option", ["--max-grade=0", "--max-grade=nan", "--late=101"])
def test_a_senseless_number_is_refused(option):
    said = pipeline("grade", "--class", "c", "--tests", "t", "-o", "out", option, status=2).stderr
    assert option.partition("=")[0] in said
