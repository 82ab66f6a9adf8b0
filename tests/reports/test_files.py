import csv
import os
import string
import zipfile
from xml.etree import ElementTree

import pytest

from pipeline import UsageError, grade
from pipeline.messages.english import ENGLISH
from pipeline.messages.wording import _catalog
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import TWO_TESTS, results_in, under, zipped

HOSTILE = "=1+1 <b>&[red]\x1b[2J"
TESTS = under("loteria", TWO_TESTS | {"3.in": LOTERIA})
CLASS = {
    "João_101_assignsubmission_file/1.out": LOTERIA_ANSWER,
    "João_101_assignsubmission_file/2.out": b"<i>\x00\xff\x1b[2J",
    f"{HOSTILE}_102_assignsubmission_file_1.out": "",
}
PORTUGUESE = (
    '\ufeffIdentificador,"Nome completo",Status,Nota,"Nota máxima","Última modificação (nota)",'
    '"Comentários de feedback"\r\n'
    'Participante101,"João","Enviado, ""ok""",,"10,00",-,\r\n'
    'Participante102,X,-,"9,00","10,00",-,"Já\nvisto"\r\n'
    'Participante103,"Zé Ausente",-,,"10,00",-,\r\n'
)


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
    assert not any(b"\x1b" in path.read_bytes() for path in tmp_path.glob("out/feedback/*"))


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
    assert "Resposta errada: linha 1, item 1: esperava-se '1'" in feedback and "▸1·3¶" in feedback


def test_every_text_has_a_translation_with_the_same_blanks():
    def blanks(texts):
        parse = string.Formatter().parse
        return {key: {part[1] for part in parse(text)} - {None} for key, text in texts.items()}

    english, portuguese = _catalog("en") | {"notes": ENGLISH}, _catalog("pt")
    assert all(blanks(english[part]) == blanks(portuguese[part]) for part in english)


def test_the_feedback_zip_keeps_moodles_names(tmp_path, course):
    course()
    assert sorted(zipfile.ZipFile("out/feedback.zip").namelist()) == [
        f"{HOSTILE}_102_assignsubmission_file_feedback.txt",
        "João_101_assignsubmission_file/feedback.txt",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_the_worksheet_changes_only_in_grades_and_empty_comments(tmp_path, course, encoding):
    given = PORTUGUESE[encoding == "cp1252" :]
    write_tree(tmp_path, {"notas.csv": given.encode(encoding)})
    results = course(worksheet="notas.csv", lang="pt")
    assert [each.verdict for each in results.submissions if each.name == "Zé Ausente"] == ["NO"]
    filled = (tmp_path / "out/worksheet.csv").read_bytes().decode(encoding).split("\r\n")
    assert filled[0] == given.split("\r\n")[0]
    assert filled[1].startswith(
        'Participante101,"João","Enviado, ""ok""","3,33","10,00",-,"Resposta'
    )
    assert "&lt;i&gt;" in filled[1]
    assert filled[2] == 'Participante102,X,-,"0,00","10,00",-,"Já\nvisto"'
    assert filled[3].startswith('Participante103,"Zé Ausente",-,"0,00","10,00",-,"Nada entregue')


def test_an_english_worksheet_and_one_that_is_not_moodles(tmp_path, course):
    header = 'Identifier,"Full name",Grade,"Maximum Grade"\n'
    write_tree(
        tmp_path, {"a.csv": header + '"Participant 101",João,,50.00\n', "b.csv": "name,grade\n"}
    )
    with pytest.warns(UserWarning, match="is not in the worksheet"):
        course(worksheet="a.csv")
    filled = (tmp_path / "out/worksheet.csv").read_text()
    assert filled == header + '"Participant 101",João,16.67,50.00\n'
    write_tree(tmp_path, {"c.csv": header + '"Participant 901",João,,50.00\n'})
    with pytest.raises(UsageError, match="another assignment"):
        course(worksheet="c.csv")
    with pytest.raises(UsageError, match="not a Moodle grading worksheet"):
        course(worksheet="b.csv")


def test_only_what_grade_wrote_is_replaced(tmp_path, course):
    write_tree(tmp_path, {"out/report.html": "mine", "out/feedback/notes.txt": "mine"})
    with pytest.raises(UsageError, match=r"report\.html was not written by grade"):
        course()
    (tmp_path / "out/report.html").unlink()
    course()
    grade(tests="loteria", out="out")
    assert sorted(os.listdir("out/feedback")) == ["loteria.txt", "notes.txt"]
    (tmp_path / "out/grades.csv").write_text("with my corrections")
    with pytest.raises(UsageError, match=r"grades\.csv was edited"):
        course()
