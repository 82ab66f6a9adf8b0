import pytest

from pipeline import UsageError
from tests.support.grading import LIST, SUM, exercise, zipped
from tests.support.matching import files_by_student, matching_of

PROGRAM = "print()"
UUID = "3f2b8c1e-5a47-4d09-9c61-7e0d2a4b6f13"
DAY, LATER = "2026-09-14-21-51-00", "2026-09-15-08-00-00"


def downloaded(*names, tests=SUM, **contents):
    files = dict.fromkeys(names, PROGRAM) | contents
    return matching_of(tests | {"c.zip": zipped(files)}, class_="c.zip")


@pytest.mark.parametrize(
    ("path", "name", "id"),
    [
        ("Ana da Silva_101_assignsubmission_file/a.py", "Ana da Silva", "101"),
        ("Ana da Silva_101_assignsubmission_file_/a.py", "Ana da Silva", "101"),
        ("Ana da Silva_101_assignsubmission_file_a.py", "Ana da Silva", "101"),
        ("download/Turma_2_7_assignsubmission_file/a.py", "Turma_2", "7"),
        ("Grupo padrão_assignsubmission_file/a.py", "Grupo padrão", None),
        ("silvaana_101_5501_a.py", "silvaana", "101"),
        ("silvaana_LATE_101_5501_a.py", "silvaana", "101"),
        ("grupo2_101_5501_a.py", "grupo2", "101"),
        ("conceiçãojoão_101_5501_a.py", "conceiçãojoão", "101"),
        ("anon_x7Kp2_5501_a.py", "anon", "x7Kp2"),
        ("LATE_anon_x7Kp2_5501_a.py", "anon", "x7Kp2"),
        (f"Lista 1_alima_attempt_{DAY}_a.py", "alima", None),
        (f"Lista_1_alima_tentativa_{DAY}_a.py", "alima", None),
        (f"Lima Ana 31 alima/{DAY}/a.py", "Lima Ana", "31"),
        (f"Equipe 2 Group 7/{DAY}/a.py", "Equipe 2", "7"),
        ("271836-442356 - Ana Lima - Dec 5, 2026 1149 AM - a.py", "Ana Lima", "271836"),
        ("1-2 - Ana Lima-Sá - Dec 5, 2026 926 PM/a.py", "Ana Lima-Sá", "1"),
        ("1-2 - Ana Lima - 5 de dez de 2026 2126/a.py", "Ana Lima", "1"),
        ("Submitted files/Ana Lima/Lista 1/Version 1/a.py", "Ana Lima", None),
        ("Arquivos enviados/Ana Lima/Soma/Versão 1/a.py", "Ana Lima", None),
        (f"silvaana_101_5501_a-{UUID}.py", "silvaana", "101"),
        ("turma/Ana/a.py", "Ana", None),
        ("Ana/a.py", "Ana", None),
    ],
)
def test_every_kind_of_download(path, name, id):
    ((student, _),) = downloaded(path).matched
    assert (student.name, student.id, list(student.tree.files)) == (name, id, ["a.py"])
    assert bool(student.days_late) == ("LATE" in path)


def test_canvas_texts_and_links_have_no_file_id():
    matching = downloaded("limaana_101_text.html", "reisbia_LATE_102_link.html")
    assert files_by_student(matching) == {"limaana": ["typed-text.txt"], "reisbia": ["link.html"]}


def source_of(matching):
    ((student, _),) = matching.matched
    (candidate,) = student.candidates
    return candidate.program.files[candidate.program.main]


def test_the_text_typed_into_canvas_is_read_without_its_title():
    page = (
        "<title>L1: Ana</title><h1>L1: Ana</h1>\n<div>\n  <p>a = 1</p><p>print(a &lt; 2)</p></div>"
    )
    assert source_of(downloaded(**{"limaana_101_text.html": page})) == "a = 1\nprint(a < 2)\n"


@pytest.mark.parametrize("typed", ["a = 1\nprint(a < 2)", "<p>a = 1</p><p>print(a &lt; 2)</p>"])
def test_the_text_typed_into_blackboard_is_cut_from_its_receipt(typed):
    receipt = f"Name: Ana Lima (alima)\n\nSubmission Field:\n{typed}\n\nComments:\nNone.\n"
    matching = downloaded(**{f"L1_alima_attempt_{DAY}.txt": receipt})
    assert source_of(matching).strip() == "a = 1\nprint(a < 2)"


def test_a_receipt_with_nothing_typed_is_no_file_of_the_students():
    receipt = "Submission Field:\nThere is no student submission text data for this.\nComments:\n"
    stem = f"L1_alima_attempt_{DAY}"
    assert files_by_student(downloaded(f"{stem}_a.py", **{f"{stem}.txt": receipt})) == {
        "alima": ["a.py"]
    }


@pytest.mark.parametrize(
    "names",
    [
        ["lista_01_20260101_bia.py", "lista_01_20260102_caio.py"],
        ["lista_10_31_bia.py", "lista_10_32_caio.py"],
        ["soma_10_20260101_bia.py", "soma_10_20260102_caio.py"],
        ["ana_2026_11_soma.py", "bia_2026_12_soma.py"],
        ["ana_2026001_11_soma.py", "bia_2026002_11_soma.py"],
        ["ana_2026_11_soma.py", "bia.py", "caio.py"],
        ["ana/soma_10_11_a.py", "bia/a.py"],
    ],
)
def test_names_that_only_look_like_those_of_canvas(names):
    cohort = downloaded(*names).cohort
    assert len(cohort.students) == len(names) and "Canvas" not in cohort.layouts


def test_canvas_is_told_among_the_teachers_other_files():
    assert downloaded("ana_10_11_a.py", "a.pdf", "b.pdf", "c.pdf").cohort.layouts == ["Canvas"]


def test_canvas_takes_feedback_back_under_the_ids_of_a_file():
    students = downloaded("limaana_LATE_101_5501_a.py", "reisbia_102_text.html").cohort.students
    assert [each.upload_path for each in students] == ["limaana_LATE_101_5501_", None]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("1-2 - Ana - Oct 10, 2026 926 AM/", "1-2 - Ana - Oct 10, 2026 1022 PM/"),
        ("1-2 - Ana - Sep 30, 2026 1159 PM - ", "1-2 - Ana - Oct 1, 2026 1205 AM - "),
        ("1-2 - Ana - Oct 1, 2026 1205 PM - ", "1-2 - Ana - Oct 1, 2026 105 PM - "),
        ("Submitted files/Ana/L/Version 9/", "Submitted files/Ana/L/Version 10/"),
        (f"Ana 3 ana/{DAY}/", f"Ana 3 ana/{LATER}/"),
        (f"L_ana_attempt_{DAY}_", f"L_ana_attempt_{LATER}_"),
    ],
)
def test_the_last_attempt_counts_and_the_earlier_is_listed(earlier, later):
    matching = downloaded(**{f"{later}a.py": "print(2)", f"{earlier}a.py": "print(1)"})
    assert source_of(matching) == "print(2)"
    assert [each.rpartition("/")[2] for each in matching.skipped] == [
        "a.py: a later attempt replaced it"
    ]


def test_an_exercise_that_only_an_earlier_attempt_has_is_for_review():
    ((_, own),) = downloaded(f"A 3 a/{DAY}/ex1.py", f"A 3 a/{LATER}/ex2.py", tests=LIST).matched
    first, _, third = own.values()
    assert (first.reason.id, first.needs_review) == ("only-in-earlier-attempt", True)
    assert not third.needs_review


def test_attempts_whose_dates_cannot_be_read_are_for_review():
    names = [f"1-2 - Ana - {day} juin 2026 2126/a.py" for day in (5, 10)]
    ((_, submissions),) = downloaded(*names).matched
    (only,) = submissions.values()
    assert only.needs_review and only.reason.id == "attempts-undated"


def test_what_teams_only_saw_being_worked_on_was_not_handed_in():
    matching = downloaded("Submitted files/Ana/L/Version 1/a.py", "Working files/Bia/L/a.py")
    assert files_by_student(matching) == {"Ana": ["a.py"], "Bia": []}
    assert matching.skipped == ["Bia/Working files/a.py: it was worked on, but not handed in"]


def test_gradescope_names_each_author_of_a_submission():
    metadata = """submission_1:
  :submitters:
  - {":name": Ana Lima, ":sid": 007, ":email": ana@example.org}
  - {":name": Bia Reis, ":sid": }
  :created_at: !ruby/object:ActiveSupport::TimeWithZone {utc: 2026-09-14 21:51:00 Z}
"""
    names = [f"export/submission_{number}/a.py" for number in (1, 2)]
    matching = downloaded(*names, **{"export/submission_metadata.yml": metadata})
    assert [(s.name, s.id, s.login, s.group) for s, _ in matching.matched] == [
        ("Ana Lima", "007", "ana@example.org", "Ana Lima, Bia Reis"),
        ("Bia Reis", None, None, "Ana Lima, Bia Reis"),
        ("submission_2", None, None, None),
    ]
    with pytest.raises(UsageError, match=r"submission_metadata\.yml is damaged"):
        downloaded(*names, **{"export/submission_metadata.yml": "{"})


def test_blackboard_gives_the_last_attempt_and_its_receipt_the_username():
    receipt = {f"Lista_1_a_lima_attempt_{DAY}.txt": "Name: Ana Lima (a_lima)\r\nAssignment: 1"}
    matching = downloaded(
        f"Lista_1_a_lima_attempt_{DAY}_old.py",
        f"Lista_1_a_lima_attempt_{LATER}_new.py",
        f"Lista_1_b_reis_attempt_{DAY}_b.py",
        f"Lista_1_c_reis_attempt_{DAY}_c.py",
        **receipt,
    )
    assert [(s.name, s.id, *s.tree.files) for s, _ in matching.matched] == [
        ("a_lima", None, "new.py"),
        ("reis", "Lista_1_b_reis", "b.py"),
        ("reis", "Lista_1_c_reis", "c.py"),
    ]
    assert matching.skipped == ["a_lima/old.py: it is only in an earlier attempt"]


def test_vpl_gives_the_last_submission_and_none_of_its_own_files():
    top = "Lima Ana 31 alima"
    own = {f"{top}/{LATER}.ceg/execution.txt": PROGRAM, "Report.txt": "1", "Errors.txt": ""}
    matching = downloaded(f"{top}/{DAY}/old.py", f"{top}/{LATER}/new.py", **own)
    assert files_by_student(matching) == {"Lima Ana": ["new.py"]}


def test_run_codes_is_told_by_its_readme():
    files = [f"{each}/{each}.py" for each in ("1234567-Ana Lima", "89-Bia Reis-Sa")]
    matching = downloaded(*files, **{"README.txt": "Arquivo zip gerado em: 14/09/2026"})
    owners = [(each.student.name, each.student.id) for each in matching.matched]
    assert (owners, matching.skipped) == ([("Ana Lima", "1234567"), ("Bia Reis-Sa", "89")], [])
    assert [each.student.id for each in downloaded(*files).matched] == [None, None]


def test_work_added_by_hand_to_a_download_is_graded_too():
    matching = downloaded("Ana_1_assignsubmission_file/a.py", "Bia/a.py", "caio.py")
    assert list(files_by_student(matching)) == ["Ana", "Bia", "caio"]


@pytest.mark.parametrize(
    ("tests", "files"),
    [
        (
            LIST,
            [
                "ana_ex1.py",
                "ana_ex2.py",
                "Ana-Lista1-Q3 v2.py",
                "ex3_ana.h",
                "ana_ex1_final (1).py",
            ],
        ),
        (
            exercise("a", "t/soma") | exercise("b", "t/B"),
            ["ana_soma.py", "anaB.py", "tenta_ana.py"],
        ),
    ],
)
def test_loose_files_that_differ_only_in_the_exercise_are_one_students(tests, files):
    found = files_by_student(downloaded(*files, "aluno1.py", "aluno2.py", tests=tests))
    assert found == {"aluno1": ["aluno1.py"], "aluno2": ["aluno2.py"], "ana": sorted(files)}


def test_a_loose_file_that_is_no_program_is_no_student_and_is_listed():
    extras = {"enunciado.pdf": "%PDF-", "notas.csv": "a,b", "LEIAME.txt": "oi", ".DS_Store": ""}
    matching = downloaded("Turma/ana/a.py", "Turma/bia.txt", "Turma/caio/a.py", **{
        f"Turma/{name}": text for name, text in extras.items()
    })  # fmt: skip
    assert list(files_by_student(matching)) == ["ana", "bia", "caio"]
    assert sorted(matching.skipped) == [
        f"c.zip/{name}: it is no student's program"
        for name in ("LEIAME.txt", "enunciado.pdf", "notas.csv")
    ]


@pytest.mark.parametrize("files", [("ex1/a.py", "ex2/a.py"), ("ex1.py", "q2.py")])
def test_a_lone_students_exercises_are_not_taken_for_a_class(files):
    matching = downloaded(*(f"ana/{each}" for each in files), tests=LIST)
    assert files_by_student(matching) == {"ana": list(files)}


def test_a_class_may_be_laid_out_by_exercise():
    matching = downloaded("ex1/ana.py", "ex1/bia/a.py", "ex2/ana.py", tests=LIST)
    assert files_by_student(matching) == {"ana": ["ex1/ana.py", "ex2/ana.py"], "bia": ["ex1/a.py"]}


def test_a_folder_that_is_only_guessed_to_be_the_class_is_reported():
    assert [each.id for each in downloaded("T/ana/a.py", "T/bia/a.py").cohort.inferences] == [
        "class-in-folder"
    ]
    assert downloaded("ana/a.py", "bia/a.py").cohort.inferences == []
