"""`--gradebook`, end to end. The students are made up, and send answers, so nothing is run."""

from pathlib import Path

import pytest

from pipeline import UsageError, grade
from tests.support.command import pipeline, write_tree

TESTS = {"t/1.in": "", "t/1.out": "a", "t/2.in": "", "t/2.out": "b"}
RIGHT, HALF, UNREADABLE = {"1.out": "a", "2.out": "b"}, {"1.out": "a"}, {"a.zip": "PK\x03\x04"}
HEADER = "Student,ID,Lista 1 (501)\nPoints Possible,,10\n"


def write_class(folders, export):
    files = {
        f"c/{name}/{file}": text for name, own in folders.items() for file, text in own.items()
    }
    write_tree(Path.cwd(), TESTS | files | {"c/export.csv": export})


def graded(**options):
    asked = {"gradebook": "c/export.csv", "column": "Lista 1"} | options
    return grade(class_="c", tests="t", out="out", **asked)


def test_sure_rows_are_filled_and_all_others_are_listed():
    folders = dict.fromkeys(["Ana", "Caio", "Duda", "104", "Zeca"], RIGHT)
    rows = "Ana,101,{}\nBia,102,{}\nCaio,103,\nCaio,113,\nDuda,104,\nEva,105,3\nGil,106,4\n"
    write_class(folders | {"Bia": HALF, "Gil": UNREADABLE}, HEADER + rows.format("10.0", "9"))
    results = graded()
    assert Path("out/gradebook.csv").read_text() == HEADER + rows.format("10.0", "5.00")
    assert results.scale.maximum == 10 and not [e for e in results.skipped if "export" in e]
    assert {each.note.id: each.note.values.get("names") for each in results.inferences} == {
        "gradebook-filled": None,
        "gradebook-no-row": "Zeca",
        "gradebook-several-rows": "Caio (rows 5, 6)",
        "gradebook-shared-row": "104 (row 7); Duda (row 7)",
        "gradebook-no-student": "Eva",
        "gradebook-blank": "Gil",
        "gradebook-replaced": "Bia (9 → 5.00)",
    }


def test_an_excused_student_stays_excused():
    write_class({"Ana": RIGHT}, HEADER + "Ana,101,EX\n")
    assert "gradebook-excused" in [each.note.id for each in graded().inferences]
    assert Path("out/gradebook.csv").read_text() == HEADER + "Ana,101,EX\n"


def test_the_command_prefers_max_grade_and_says_so():
    write_class({"Ana": RIGHT, "Bia": HALF}, HEADER + "Ana,101,\nBia,102\n")
    options = "--class c --tests t -o out --gradebook c/export.csv --column Lista --max-grade 4"
    done = pipeline("grade", *options.split(), status=1)
    assert "but the column's own maximum is 10" in " ".join(done.stdout.split())
    assert Path("out/gradebook.csv").read_text() == HEADER + "Ana,101,4.00\nBia,102,2.00\n"


def test_moodles_participant_numbers_fill_no_row_by_themselves():
    folders = {"Ana_1_assignsubmission_file": RIGHT, "Bia_2_assignsubmission_file": HALF}
    write_class(folders, "ID,Lista 1\n1,\n2,\n")
    graded()
    assert Path("out/gradebook.csv").read_text() == "ID,Lista 1\n1,\n2,\n"


def test_a_long_list_is_given_whole():
    rows = "".join(f"Student number {n},{n},\n" for n in range(100))
    write_class({"Ana": RIGHT, "Bia": HALF}, HEADER + rows)
    assert graded().inferences[-1].message.endswith("Student number 99")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"column": None}, "--gradebook needs --column"),
        ({"gradebook": None}, "--column needs --gradebook"),
        ({"gradebook": "lost.csv"}, "no such file"),
        ({"column": "Prova"}, "no column of grades"),
    ],
)
def test_a_wrong_request_is_refused_before_grading(options, said):
    write_class({"Ana": RIGHT}, HEADER + "Ana,101,\n")
    with pytest.raises(UsageError, match=said):
        graded(**options)
    assert not Path("out").exists()


def test_the_teachers_own_file_in_the_folder_is_not_overwritten():
    write_class({"Ana": RIGHT}, "")
    write_tree(Path.cwd(), {"out/gradebook.csv": HEADER + "Ana,101,\n"})
    with pytest.raises(UsageError, match="was not written by grade"):
        graded(gradebook="out/gradebook.csv")
