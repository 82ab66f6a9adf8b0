"""Each system's export, with made-up students. `@@` stands for the cell that is filled."""

from pathlib import Path

import pytest

from pipeline import UsageError
from pipeline.grader.reports.export.sheet import GradebookTable
from tests.support.grading import zipped

CANVAS = (
    "Student,ID,SIS Login ID,Section,Lista 1 (501),Lista 1 extra (502),Lista 10 (503)\n"
    ",,,,Manual Posting,,\n    Points Possible,,,,10.00,2.00,5.00\n"
    '"Lima, Ana",101,alima,A,@@,,\n'
)
BRIGHTSPACE = (
    "\ufeffOrgDefinedId,Last Name,First Name,"
    "Lista 1 Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\r\n"
    "#0101,Lima,Ana,@@,#\r\n"
)
BLACKBOARD = (
    '\ufeff"Last Name"\t"First Name"\t"Username"\t"Lista 1 [Total Pts: 12.5 Score] |501"\r\n'
    '"Lima"\t"Ana"\t"alima"\t"@@"'
)
SIGAA = (
    ";PLANILHA DE NOTAS;;\r\n;Nome:;Programação I;\r\n"
    + ";;;\r\n" * 9
    + ";Matrícula;Nome;Lista 1\r\n;'0101;Ana Lima;@@\r\n;;;\r\n"
)
MOODLE = (
    'Nome,Sobrenome,"Endereço de email","Tarefa:\xa0Lista 1 (Real)","Total do curso (Real)"\n'
    "Ana,Lima,alima@example.edu,@@,-\n"
)


def sheet_of(text, column="Lista 1", encoding="utf-8"):
    return GradebookTable(
        Path("g.csv"), text.replace("@@", "").encode(encoding, "surrogateescape"), column
    )


@pytest.mark.parametrize(
    ("text", "encoding", "maximum", "written"),
    [
        (CANVAS, "utf-8", 10, "7.50"),
        (BRIGHTSPACE, "utf-8", 20, "7.50"),
        (BLACKBOARD, "utf-16-le", 12.5, "7.50"),
        (SIGAA, "cp1252", None, "7,50"),
        (MOODLE, "utf-8", None, "7.50"),
        ('Nome,P1,Lista 1\nAna Lima,"6,5",@@\n', "utf-8", None, '"7,50"'),
        ("Nome;P1;Lista 1;Obs\rAna Lima;6.5;@@;\udc81 c:\\\r", "cp1252", None, "7.50"),
    ],
)
def test_only_the_cell_changes(text, encoding, maximum, written):
    sheet = sheet_of(text, encoding=encoding)
    (row,) = sheet.rows
    assert "analima" in row.spellings
    assert sheet.maximum == maximum
    sheet.set_grade(row, 7.5)
    assert sheet.as_bytes() == text.replace("@@", written).encode(encoding, "surrogateescape")


def test_a_key_loses_the_mark_that_keeps_it_text():
    assert sheet_of(BRIGHTSPACE).rows[0].ids == sheet_of(SIGAA).rows[0].ids == ("0101",)


def test_the_start_of_a_title_is_enough():
    assert sheet_of(CANVAS, "lista 1 ex").title == "Lista 1 extra (502)"


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        (CANVAS, "Lista", "fits several columns of g.csv: 'Lista 1 .501.', 'Lista 1 extra"),
        (CANVAS, "Prova", "no column of grades called 'Prova'; there are 'Section', 'Lista 1"),
        (CANVAS, "ID", "no column of grades"),
        (SIGAA, "Lsta 1", "the closest is Lista 1"),
        ("Nome,Lista 10\nAna,\n", "Lista 1", "no column of grades"),
        ("Nome,P1,P1\nAna,,\n", "P1", "fits several"),
        ("Nome,P1\n", "P1", "lists no student"),
        ("Nome,P1\nLima, Ana,5\n", "P1", "row 2 has more cells"),
        ("<table><tr><td>Nome", "P1", "must be a CSV file"),
        ("", "P1", "must be a CSV file"),
    ],
)
def test_what_cannot_be_filled_is_refused(text, column, said):
    with pytest.raises(UsageError, match=said):
        sheet_of(text, column)


def test_a_workbook_must_be_saved_as_csv():
    with pytest.raises(UsageError, match="an Excel workbook: save it as CSV"):
        GradebookTable(Path("g.xlsx"), zipped({"xl/workbook.xml": ""}), "P1")
