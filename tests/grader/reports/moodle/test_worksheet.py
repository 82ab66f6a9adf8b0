"""Moodle, there and back. The answers are files, so that nothing needs to be run."""

import csv
import html
import re
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from tests.support.command import pipeline, write_tree
from tests.support.grading import zipped

TESTS = {"t/1.in": "", "t/1.out": "a", "t/2.in": "", "t/2.out": "b"}
RIGHT, HALF, WRONG = {"1.out": "a", "2.out": "b"}, {"1.out": "a"}, {"1.out": 'x\\"<i>&nota'}
SENT, DATE = "Enviado para avaliação -  - ", "segunda-feira, 14 set. 2026, 21:51"
MODIFIED, COMMENT = "Última modificação (nota)", "Comentários de feedback"


def row(number, name, **cells):
    plain = {"Identificador": f"Participante{number}", "Nome completo": name, "Status": SENT}
    return plain | {"Nota": "", "Nota máxima": "10,00", MODIFIED: "-", COMMENT: ""} | cells


def less(row, *columns):
    return {title: cell for title, cell in row.items() if title not in columns}


def download(folders):
    files = {
        f"{top}_assignsubmission_file/{n}": t
        for top, own in folders.items()
        for n, t in own.items()
    }
    write_tree(Path.cwd(), TESTS | {"c.zip": zipped(files)})


def filled(folders, rows, out="out", class_="c.zip", **options):
    download(folders)
    with open("sheet.csv", "w", encoding="utf-8-sig", newline="") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    results = grade(class_=class_, tests="t", worksheet="sheet.csv", out=out, lang="pt", **options)
    with open(f"{out}/worksheet.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), results


def grades(folders, rows, **options):
    return [each["Nota"] for each in filled(folders, rows, **options)[0]]


def exported(row):
    """As Moodle gives a row back after importing it."""
    text = html.unescape(re.sub("<[^>]*>", "", row[COMMENT]))
    return row | {MODIFIED: DATE, COMMENT: text}


def test_a_group_folders_number_is_the_groups_and_reaches_no_other_row():
    groups = ["Verde: A_1", "Verde: A_1", "Azul", "Grupo padrão", "Roxo"]
    rows = [row(n, f"Aluno {n}", Grupo=group) for n, group in enumerate(groups, 1)]
    folders = {"Azul_1": WRONG, "Verde A 1_3": RIGHT, "Grupo padrão": HALF, "Cinza_5": RIGHT}
    with pytest.warns(UserWarning, match="Cinza is not in the worksheet"):
        assert grades(folders, rows) == ["10,00", "10,00", "0,00", "5,00", ""]
    feedback = zipfile.ZipFile("out/feedback.zip")
    assert sorted({name.partition("_assign")[0] for name in feedback.namelist()}) == [
        *("Azul_1", "Cinza_5", "Verde A 1_3")
    ]
    assert "Aluno" not in feedback.read("Verde A 1_3_assignsubmission_file/feedback.txt").decode()


def test_an_old_download_has_a_folder_for_each_member():
    rows = [row(1, "Ana", Grupo="Azul"), row(2, "Bia", Grupo="Verde")]
    assert grades({"Azul-Ana_1": RIGHT, "Verde-Bia_2": HALF}, rows) == ["10,00", "5,00"]


def test_groups_whose_folders_cannot_be_told_apart_are_for_review():
    rows = [row(1, "Ana", Grupo="A/B"), row(2, "Bia", Grupo="AB"), row(3, "Caio", Grupo="C")]
    assert grades({"AB_1": RIGHT, "AB_2": WRONG, "C_3": HALF}, rows) == ["", "", "5,00"]
    assert grades({"AB_1": RIGHT, "C_3": HALF}, rows) == ["", "", "5,00"]


def test_a_number_that_joins_two_different_names_is_reported():
    _, results = filled({"Ana_1": RIGHT, "Bia_2": HALF}, [row(1, "Ana Lima"), row(2, "Zeca")])
    assert [each.message for each in results.inferences] == [
        "the work of Bia went to the row of Zeca, since both have the number 2"
    ]


def test_a_loose_file_with_a_participants_name_is_for_review():
    write_tree(Path.cwd(), {"c/Ana/1.out": "a", "c/Davi/1.out": "a", "c/Bia Reis.pdf": "%PDF-"})
    rows = [
        row(n, name, Status="Nenhum envio")
        for n, name in enumerate(["Ana", "Bia Reis", "Caio", "Davi"])
    ]
    assert grades({}, rows, class_="c") == ["5,00", "", "0,00", "5,00"]


@pytest.mark.parametrize("folders", [{"Ana_9": RIGHT}, {"Azul_1": RIGHT}])
def test_another_assignments_worksheet_is_refused(folders):
    with pytest.raises(UsageError, match="another assignment"):
        filled(folders, [row(1, "Ana")])


def test_blind_marking_goes_by_the_number():
    rows = [less(row(n, ""), "Nome completo") for n in (1, 2)]
    assert grades({"Participante_2": RIGHT, "Participante_1": HALF}, rows) == ["5,00", "10,00"]


def test_folders_named_by_hand_go_by_the_name():
    write_tree(Path.cwd(), {"c/lima, ana/1.out": "a", "c/Bia/1.out": "x"})
    assert grades({}, [row(7, "Ana Lima"), row(8, "Bia")], class_="c") == ["5,00", "0,00"]


def test_only_who_sent_nothing_gets_zero_for_being_absent():
    statuses = [
        *(SENT, "Reaberto", "Rascunho (não enviado)", "Submitted for grading - Graded"),
        "Nenhum envio - Prorrogação concedida até: sexta",
        *("Nenhum envio - A tarefa está atrasada há: 2 dias", "No submission"),
    ]
    rows = [row(1, "Ana"), *(row(n, f"B {n}", Status=each) for n, each in enumerate(statuses, 2))]
    after, results = filled({"Ana_1": RIGHT}, rows)
    assert after[1:6] == rows[1:6] and [each["Nota"] for each in after[6:]] == ["0,00"] * 2
    assert "the worksheet says: Reaberto" in results.submissions[2].review
    assert [each.grade for each in results.students] == [10, *[None] * 5, 0, 0]


def test_a_filled_row_is_dated_so_that_moodle_does_not_skip_it():
    (after,), results = filled({"Ana_1": RIGHT}, [row(1, "Ana")])
    assert datetime.fromisoformat(after[MODIFIED]) == results.created_at.replace(microsecond=0)


@pytest.mark.parametrize(
    "edit",
    [str, "Oi! {}".format, "{} Veja o caso 2.".format, lambda text: text.replace(" ", "   ")],
)
def test_our_grade_and_comment_are_renewed_and_a_teachers_words_stay(edit):
    (first,), _ = filled({"Ana_1": WRONG}, [row(1, "Ana")], out="first")
    back = exported(first)
    (second,), results = filled({"Ana_1": RIGHT}, [back | {COMMENT: edit(back[COMMENT])}])
    (fresh,), _ = filled({"Ana_1": RIGHT}, [row(1, "Ana")], out="fresh")
    assert (first["Nota"], second["Nota"], results.students[0].kept_grade) == (
        "0,00",
        "10,00",
        None,
    )
    assert second[COMMENT].split() == edit(fresh[COMMENT]).split()


def test_our_words_are_the_teachers_once_edited():
    (first,), _ = filled({"Ana_1": HALF}, [row(1, "Ana")], out="first")
    edited = first | {COMMENT: first[COMMENT].replace("1 de 2", "só 1 de 2")}
    (second,), _ = filled({"Ana_1": RIGHT}, [edited])
    assert second["Nota"] == "10,00" and "só 1 de 2" in second[COMMENT]


@pytest.mark.parametrize(
    ("given", "comment", "expected"),
    [
        ("5,00", "Nada entregue; 1 de 2 testes aceitos; Teste 2: x", "10,00"),
        (
            "2,50",
            "ex1: Wrong answer; 1 of 2 tests accepted | ex2: Accepted; 0 of 4 tests accepted",
            "10,00",
        ),
        ("6,00", "Nada entregue; 1 de 2 testes aceitos; Teste 2: x", "6,00"),
    ],
)
def test_what_version_1_0_wrote_is_known_as_ours(given, comment, expected):
    assert grades({"Ana_1": RIGHT}, [row(1, "Ana", Nota=given, **{COMMENT: comment})]) == [expected]


def test_a_line_that_a_teacher_added_to_a_comment_of_version_1_0_stays():
    comment = "Aceito; 2 de 2 testes aceitos   Venha falar comigo."
    (after,), _ = filled({"Ana_1": HALF}, [row(1, "Ana", Nota="10,00", **{COMMENT: comment})])
    assert after["Nota"] == "5,00" and after[COMMENT].endswith("] Venha falar comigo.")


def test_a_programs_output_never_goes_back_as_html():
    (first,), _ = filled({"Ana_1": WRONG}, [row(1, "Ana")], out="first")
    back = exported(first)
    for changed in ({"Nota": "3,00"}, {COMMENT: back[COMMENT].replace("linha", "na linha")}):
        (after,), _ = filled({"Ana_1": RIGHT}, [back | changed])
        assert "&lt;i&gt;" in after[COMMENT]


@pytest.mark.parametrize("before", [row(1, "Ana", **{COMMENT: "Oi"}), less(row(1, "Ana"), COMMENT)])
def test_with_no_room_for_a_seal_our_grade_is_remembered_beside_the_reports(before):
    (first,), _ = filled({"Ana_1": HALF}, [before])
    assert first.get(COMMENT) == before.get(COMMENT)
    assert grades({"Ana_1": RIGHT}, [first]) == ["10,00"]
    assert grades({"Ana_1": RIGHT}, [first], out="elsewhere") == ["5,00"]


def test_a_grade_that_a_person_typed_or_changed_stays_and_is_listed():
    (ours,), _ = filled({"Ana_1": HALF}, [row(1, "Ana")], out="first")
    rows = [exported(ours) | {"Nota": "5,50"}, row(2, "Bia", Nota="7,00", **{MODIFIED: DATE})]
    folders = {"Ana_1": RIGHT, "Bia_2": WRONG}
    assert filled(folders, rows)[0] == rows
    command = ["grade", "--class", "c.zip", "--tests", "t", "--worksheet", "sheet.csv", "-o", "out"]
    assert (
        "Ana: 5,50 (computed: 10)\n  Bia: 7,00 (computed: 0)" in pipeline(*command, status=1).stdout
    )
    assert "computed" not in pipeline(*command, "--overwrite-grades", status=1).stdout
    assert grades(folders, rows, overwrite_grades=True) == ["10,00", "0,00"]


def test_a_kept_row_is_one_that_moodle_skips_lest_its_comment_be_flattened():
    kept = row(
        1, "Ana", Nota="7", **{COMMENT: "a   b", MODIFIED: "Monday, 14 September 2026, 9:51 PM"}
    )
    assert filled({"Ana_1": RIGHT}, [kept])[0] == [kept | {MODIFIED: "-"}]


def test_work_for_review_is_blank_and_the_grade_left_in_moodle_stays_ours():
    (first,), _ = filled({"Ana_1": HALF}, [row(1, "Ana")], out="first")
    (second,), _ = filled({"Ana_1": {"a.pdf": "%PDF-"}}, [exported(first)], out="second")
    assert second["Nota"] == "" and "a.pdf" in second[COMMENT]
    assert grades({"Ana_1": RIGHT}, [exported(second) | {"Nota": "5,00"}]) == ["10,00"]


@pytest.mark.parametrize("between", ["   ", "\n"])
def test_a_scale_gets_its_nearest_step(between):
    steps = between.join(["Não fez", "Em parte", "Tudo certo"])
    rows = [less(row(n, "Ana", Escala=steps), "Nota máxima") for n in (1, 2, 3)]
    after, results = filled({"Ana_1": WRONG, "Ana_2": HALF, "Ana_3": RIGHT}, rows)
    assert [each["Nota"] for each in after] == ["Não fez", "Em parte", "Tudo certo"]
    assert "Não fez < Em parte < Tudo certo" in results.inferences[0].message
    assert (
        grades(dict.fromkeys(["Ana_1", "Ana_2"], RIGHT), after[:2], out="b") == ["Tudo certo"] * 2
    )


def test_with_no_grade_column_only_comments_are_written():
    (after,), _ = filled({"Ana_1": HALF}, [less(row(1, "Ana"), "Nota", "Nota máxima")])
    assert "1 de 2 testes aceitos" in after[COMMENT] and "Nota" not in after


def test_no_backslash_can_swallow_a_quote_and_output_stays_text():
    (after,), _ = filled({"Ana_1": WRONG}, [row(1, "Ana", **{"Texto online": 'a\\n "b\\" c\\'})])
    assert after["Texto online"] == 'a\\n "b&#92;" c&#92;'
    assert 'x&#92;"&lt;i&gt;' in after[COMMENT]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_all_else_is_unchanged_byte_for_byte(tmp_path, encoding):
    given = (
        '\ufeffIdentifier;"Full name";Status;Grade;"Maximum Grade";Notes\r\n'
        '"Participant 1";"João";"Submitted, ""ok""";%s;1.000,00;"Já\nvisto"\r\n\r\n'
    ).removeprefix("\ufeff" if encoding == "cp1252" else "")
    download({"João_1": HALF})
    write_tree(tmp_path, {"sheet.csv": (given % "").encode(encoding)})
    grade(class_="c.zip", tests="t", worksheet="sheet.csv", out="out")
    assert Path("out/worksheet.csv").read_bytes() == (given % "500,00").encode(encoding)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,grade\n", "not a Moodle grading worksheet"),
        ("Identifier,Grade,Maximum grade\nP1,,ten\n", "row 2: the maximum grade 'ten'"),
        ("Identifier,Grade,Maximum grade\nP1,,1\nP1,,1\n", "row 3: 'P1' is not a new"),
    ],
)
def test_a_bad_worksheet_is_refused_before_any_grading(tmp_path, text, said):
    download({"Ana_1": RIGHT})
    write_tree(tmp_path, {"sheet.csv": text})
    with pytest.raises(UsageError, match=said):
        grade(class_="c.zip", tests="t", worksheet="sheet.csv", out="out")


def test_a_row_whose_grade_cannot_be_changed_is_pointed_out():
    answers = {"Ana": "Sim", "Bia": "Não"}
    rows = [
        row(n, name) | {"Nota pode ser alterada": answer}
        for n, (name, answer) in enumerate(answers.items(), 1)
    ]
    _, results = filled({"Ana_1": RIGHT, "Bia_2": HALF}, rows)
    (remark,) = results.inferences
    assert (remark.note.id, remark.note.values) == ("grade-locked", {"names": "Bia"})


@pytest.mark.parametrize("status", ["Estado", "Estatus"])
def test_a_spanish_worksheet(status):
    modified, comment = "Última modificación (calificación)", "Comentarios de retroalimentación"
    statuses = {"Ana": "Enviado para calificar - 1 día 2 horas después", "Bia": "Sin entrega"}
    rows = [
        {"Identificador": f"Participante {n}", "Nombre completo": name, status: text}
        | {"Calificación": "", "Calificación Máxima": "10,00", modified: "-", comment: ""}
        for n, (name, text) in enumerate(statuses.items(), 1)
    ]
    ana, bia = filled({"Ana_1": RIGHT}, rows, late=10)[0]
    assert (ana["Calificación"], bia["Calificación"]) == ("8,00", "0,00")
    assert ana[modified] != "-"
    assert "[auto 8,00" in ana[comment]
