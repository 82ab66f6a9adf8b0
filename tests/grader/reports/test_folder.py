import csv
import os
import zipfile
from xml.etree import ElementTree

import pytest

from pipeline import UsageError, grade
from pipeline.grader.reports.folder import replace_reports
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import LIST, TWO_TESTS, python, results_in, under, zipped

HOSTILE = "=1+1 <b>&[red]\x1b[2J"
TESTS = under("loteria", TWO_TESTS | {"3.in": LOTERIA})
CLASS = {
    "João_101_assignsubmission_file/1.out": LOTERIA_ANSWER,
    "João_101_assignsubmission_file/2.out": b"<i>\x00\xff\x1b[2J",
    f"{HOSTILE}_102_assignsubmission_file_1.out": "",
}


@pytest.fixture
def course(tmp_path):
    write_tree(tmp_path, TESTS | {"turma.zip": zipped(CLASS)})
    return lambda **options: grade(class_="turma.zip", tests="loteria", out="out", **options)


def test_names_and_outputs_stay_text_in_every_report(tmp_path, course):
    shown = pipeline("grade", "--class", "turma.zip", "--tests", "loteria", "-o", "out", status=1)
    name = HOSTILE.replace("\x1b", "\\x1b")
    assert name in shown.stdout and "\x1b" not in shown.stdout
    with open("out/grades.csv", encoding="utf-8-sig") as table:
        assert [row[0] for row in csv.reader(table)] == ["Name", f"'{name}", "João"]
    junit = ElementTree.parse("out/junit.xml").getroot()
    assert [suite.get("name") for suite in junit] == [name, "João"]
    assert (junit.get("tests"), junit.get("failures")) == ("6", "5")
    feedback = [path.read_bytes() for path in tmp_path.glob("out/feedback/*")]
    assert len(feedback) == 4 and not any(b"\x1b" in each for each in feedback)


def test_results_json_has_the_promised_fields(tmp_path, course):
    course()
    results = results_in(tmp_path / "out")
    joao = results["submissions"][1]
    assert (results["format"], joao["name"], joao["problem"]) == (1, "João", "loteria")
    assert (joao["verdict"], joao["score"], joao["counterexample"]) == ("WA", 33.33, None)
    assert {"name", "verdict", "cpu_ms", "memory_kb", "message"} <= joao["tests"][0].keys()


def test_portuguese_reports_and_a_csv_for_brazilian_excel(tmp_path, course):
    course(lang="pt")
    table = (tmp_path / "out/grades.csv").read_bytes()
    assert (
        table.startswith(b"\xef\xbb\xbfNome;")
        and "João;101;loteria;WA;33,33;1;3;".encode() in table
    )
    feedback = (tmp_path / "out/feedback/João.txt").read_text()
    assert "Resposta errada: linha 1, item 1: esperava-se '1'" in feedback and "▸1 3" in feedback


def test_the_feedback_zip_keeps_moodles_names(tmp_path, course):
    course()
    assert sorted(zipfile.ZipFile("out/feedback.zip").namelist()) == [
        f"{HOSTILE}_102_assignsubmission_file_feedback.html",
        f"{HOSTILE}_102_assignsubmission_file_feedback.txt",
        "João_101_assignsubmission_file/feedback.html",
        "João_101_assignsubmission_file/feedback.txt",
    ]


def test_only_what_grade_wrote_is_replaced(tmp_path, course):
    write_tree(tmp_path, {"out/report.html": "mine", "out/feedback/notes.txt": "mine"})
    with pytest.raises(UsageError, match=r"report\.html was not written by grade"):
        course()
    (tmp_path / "out/report.html").unlink()
    course()
    grade(tests="loteria", out="out")
    assert sorted(os.listdir("out/feedback")) == ["loteria.html", "loteria.txt", "notes.txt"]
    (tmp_path / "out/grades.csv").write_text("with my corrections")
    with pytest.raises(UsageError, match=r"grades\.csv was edited"):
        course()


@pytest.mark.parametrize("damaged", ["{", "[]", '{"files": 1}', '{"files": {"": []}}'])
def test_a_damaged_list_of_our_files_is_taken_as_empty(tmp_path, damaged):
    write_tree(tmp_path, {".grading/files.json": damaged})
    replace_reports(tmp_path, {"grades.csv": b"new"}, {})
    assert (tmp_path / "grades.csv").read_bytes() == b"new"


@pytest.mark.needs("sandbox")
def test_what_needs_the_teacher_heads_every_report(tmp_path):
    keys = {name[2:]: text for name, text in LIST.items() if name.endswith(".out")}
    work = {"ana/ex1.py": python("a + b") + "input()", "zeca/=a.pdf": "%PDF-", **under("bia", keys)}
    write_tree(tmp_path, LIST | under("c", work))
    shown = pipeline("grade", "--class", "c", "--tests", "t", "-o", "out", status=1).stdout
    reason = "nothing that can be graded was handed in, only: =a.pdf"
    assert shown.splitlines()[1:5] == [
        "For your review: these grades are blank:",
        f"  zeca: {reason}",
        "Sent answer files, and no program:",
        "  bia: ex1, ex2, ex3",
    ]
    with open("out/grades.csv", encoding="utf-8-sig") as table:
        rows = [(row["Name"], row["Mean"], row["Review"]) for row in csv.DictReader(table)]
    assert rows == [("zeca", "", reason), ("ana", "33.33", ""), ("bia", "100", "")]
    page = (tmp_path / "out/report.html").read_text()
    assert page.index(reason) < page.index(": ex1, ex2, ex3")
    assert [
        (s["name"], s["score"], s["grade"]) for s in results_in(tmp_path / "out")["students"]
    ] == [
        ("ana", 33.33, 33.33),
        ("bia", 100, 100),
        ("zeca", None, None),
    ]
    feedback = (tmp_path / "out/feedback/ana.txt").read_text()
    assert "Graded: ex1.py, which is named after the exercise" in feedback
    assert "Advice, at no cost\nleave out the last read" in feedback
    assert "/ 100" not in (tmp_path / "out/feedback/zeca.txt").read_text()


def test_a_class_of_answer_files_is_not_remarked_on(course):
    shown = pipeline("grade", "--class", "turma.zip", "--tests", "loteria", "-o", "out", status=1)
    opening, _, table, *_ = shown.stdout.splitlines()
    assert opening.startswith("Read as Moodle, for loteria: 2 students") and table.startswith(
        "Name"
    )
