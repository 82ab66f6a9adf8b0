import pytest

from tests.support.grading import LIST, SUM, exercise, zipped
from tests.support.matching import files_by_student, matching_of

PROGRAM = "print()"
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
    assert files_by_student(matching) == {"limaana": ["text.html"], "reisbia": ["link.html"]}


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
