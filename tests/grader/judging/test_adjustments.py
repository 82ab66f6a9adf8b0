"""The teacher's file of adjustments is read, and its rows find their students and exercises."""

from datetime import datetime
from pathlib import Path

import pytest

from pipeline import UsageError
from pipeline.grader.judging.adjustments import Adjustment, Roll
from pipeline.grader.judging.results import LineComment, Mend
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.student_records import StudentName
from pipeline.grader.reports.adjustment_files import marks_csv, read_adjustments
from tests.support.command import write_tree
from tests.support.grading import zipped

STUDENTS = [
    StudentName(name, str(n)) for n, name in enumerate(["Ana Lima", "Bia", "João", "João"], 1)
]
ROLL = Roll(STUDENTS, {"ex1": ["ex1"], "ex2": ["ex2", "primo"]})
HEADER = "student,exercise,grade,comment\n"


def flattened(adjustments):
    """Return the student's id, the exercise, the score and the comment of each."""
    placed = ROLL.assigned(adjustments).items()
    return [(STUDENTS[p.student].id, p.problem, each.score, each.comment) for p, (each,) in placed]


def adjusted_by(data):
    write_tree(Path.cwd(), {"a.csv": data})
    return flattened(read_adjustments(Path("a.csv"), Scale(10)))


@pytest.mark.parametrize(
    ("data", "comment"),
    [
        ("Aluno;Exercício;Nota;Comentário\r\n3;;7,5;não\r\n;;;\r\n".encode("cp1252"), "não"),
        ("sep=;\naluno;nota\nJoão (3);7,5\n".encode("utf-8-sig"), ""),
        ("Ajustes\n\nnota\taluno\n7.5\t3\n".encode("utf-16"), ""),
        (b'student, grade\n3, "7,5"\n', ""),
    ],
    ids=["cp1252", "sep", "utf-16", "quoted"],
)
def test_the_file_is_read_as_spreadsheets_save_it(data, comment):
    assert adjusted_by(data) == [("3", None, 75, comment)]


def test_students_and_exercises_go_by_any_of_their_names():
    rows = "lima ana,,9,=ok\nBia,Ex 1,0,\n2,Primo,5,lido\nParticipant 4,,,veja\n"
    assert adjusted_by(HEADER + rows) == [
        ("1", None, 90, "=ok"),
        ("2", "ex1", 0, ""),
        ("2", "ex2", 50, "lido"),
        ("4", None, None, "veja"),
    ]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Ana Lma,,5,", "row 2: 'Ana Lma' names no student; the closest is Ana Lima"),
        ("joao,,5,", "row 2: 'joao' names two students; write 3 or 4"),
        ("Bia,ex9,5,", "row 2: 'ex9' is no exercise; there are ex1, ex2"),
        ("Bia,,11,", "row 2: the grade '11' is not a number from 0 to 10"),
        ("Bia,,7,5", "row 2: 7,5 was read as two cells"),
        ("Bia,,7,5,boa", "row 2 has more cells than the header"),
        ("Bia,ex1,,", "row 2 has neither a grade nor a comment"),
        ("Bia,,5,\n2,,6,", "row 3: it adjusts the same grade as a.csv, row 2, and they disagree"),
    ],
)
def test_a_bad_row_is_an_error_that_names_it(rows, said):
    with pytest.raises(UsageError, match=f"a.csv, {said}"):
        adjusted_by(f"{HEADER}{rows}\n")


@pytest.mark.parametrize(
    ("data", "said"),
    [("name,mark\nBia,5\n", "needs the columns"), (zipped({"sheet.xml": ""}), "save it as CSV")],
    ids=["other columns", "a workbook"],
)
def test_a_file_of_another_kind_is_refused(data, said):
    with pytest.raises(UsageError, match=said):
        adjusted_by(data)


def test_a_remembered_adjustment_that_fits_nothing_today_is_passed_over():
    names = [("Caio", ""), ("Bia", "ex9"), ("Bia", "ex1")]
    remembered = [Adjustment(student, exercise, 50, "") for student, exercise in names]
    assert flattened(remembered) == [("2", "ex1", 50, "")]


def test_rows_that_agree_are_one_adjustment():
    assert adjusted_by(HEADER + "Bia,,5,lido\n2,,5,lido\nBia,,,veja\n") == [
        ("2", None, 50, "lido; veja")
    ]


@pytest.mark.parametrize(
    "data",
    ["student,deadline\nBia,2027-03-08 10:30\n", "aluno;nota;prazo\nBia;;8/3/2027 10:30\n"],
)
def test_a_deadline_gives_an_extension(data):
    write_tree(Path.cwd(), {"a.csv": data})
    extensions = ROLL.extensions_in(read_adjustments(Path("a.csv"), Scale()))
    assert extensions == [None, datetime(2027, 3, 8, 10, 30).astimezone(), None, None]


@pytest.mark.parametrize(
    ("row", "said"), [("Bia,,8/3/2027", "is not a time"), ("Bia,ex1,2027-03-08", "whole list")]
)
def test_a_bad_deadline_is_an_error(row, said):
    with pytest.raises(UsageError, match=f"a.csv, row 2: .*{said}"):
        adjusted_by(f"student,exercise,deadline\n{row}\n")


MARK = Adjustment(
    "João",
    "ex2",
    72.5,
    '=HYPERLINK("x"); 7,5',
    work={"ex2": "1e5"},
    student_id="4",
    counts_lateness=True,
    lines=(LineComment(file="-a b.c", line=3, comment="5"),),
    mend=Mend(file="a.c", score=100, diff='--- a.c\n-  puts("a;b")\n+  puts("a;b");'),
)


@pytest.mark.parametrize("later", [Scale(10), Scale(100), Scale(steps=("bad", "good"))])
def test_a_mark_is_read_back_whole_and_keeps_its_worth_on_another_scale(later):
    seen = Adjustment("Bia", "", None, "", work={"ex1": "", "ex2": ""})
    Path("a.csv").write_bytes(marks_csv([MARK, seen], Scale(10)))
    assert ",=" not in Path("a.csv").read_text() and ',"=' not in Path("a.csv").read_text()
    placed = ROLL.assigned(read_adjustments(Path("a.csv"), later))
    read = {place: each._replace(where="") for place, (each,) in placed.items()}
    assert read == {(3, "ex2"): MARK, (1, None): seen}


def test_a_step_keeps_its_worth_on_a_scale_of_numbers():
    steps = Scale(steps=("1", "2", "3", "4", "5"))
    assert adjusted_by(marks_csv([MARK._replace(score=75)], steps))[0][2] == 75


@pytest.mark.parametrize(
    ("name", "id", "student"),
    [("João", "3", 2), ("João", None, None), ("Bia", None, 1), ("Bia", "9", None)],
)
def test_a_mark_never_goes_to_a_namesake(name, id, student):
    place = ROLL.place_of(MARK._replace(student=name, student_id=id))
    assert (place and place.student) == student


def test_marks_on_two_versions_of_the_work_do_not_disagree():
    later = MARK._replace(score=10, work={"ex2": "new"})
    assert ROLL.assigned([MARK, later]) == {(3, "ex2"): [MARK, later]}


def test_a_teachers_own_columns_are_no_mark():
    assert adjusted_by("student,grade,out of,line,work\nBia,5,20,x,y\n") == [("2", None, 50, "")]


def test_marks_of_a_later_format_are_refused():
    with pytest.raises(UsageError, match="row 2 is in a format that needs a newer"):
        adjusted_by(marks_csv([MARK], Scale()).replace(b"marks 1", b"marks 2"))


@pytest.mark.parametrize(("old", "new"), [(b"counts", b"sim"), (b"100.0", b"NaN"), (b"{", b"")])
def test_a_damaged_mark_is_an_error_that_names_its_row(old, new):
    with pytest.raises(UsageError, match="row 2: only its grade and its comment may be edited"):
        adjusted_by(marks_csv([MARK], Scale(100.0)).replace(old, new))
