"""Sections and several downloads in one class: who the students are, and which files are theirs."""

import pytest

from pipeline import UsageError
from tests.support.grading import LIST, SUM, exercise, under, zipped
from tests.support.matching import files_by_student, matching_of

PROGRAM = "print()"


def programs(names):
    return dict.fromkeys(names.split("|"), PROGRAM)


def moodle(*owners, file="a.py", text=PROGRAM):
    return {f"{each}_assignsubmission_file/{file}": text for each in owners}


def read(files, tests=SUM, **options):
    return matching_of(tests | under("c", files), **options)


def owners(matching):
    return [(each.student.name, each.student.id) for each in matching.matched]


BY_HAND = programs("ana/ex1.py|bia/ex1.py|caio/ex2.py|davi/a.py")
FOUR = [("ana", None), ("bia", None), ("caio", None), ("davi", None)]


@pytest.mark.parametrize(
    ("files", "tests"),
    [
        (programs("Turma A/ana/a.py|Turma A/bia/a.py|Turma B/caio/a.py|Turma B/davi/a.py"), LIST),
        (programs("Manhã/ana.py|Manhã/bia.py|Manhã/caio.py|Noite/davi.py"), SUM),
        (programs("Manhã/Turma 1/ana.py|Manhã/Turma 2/bia.py|Noite/caio.py|davi.py"), SUM),
        (programs("Turma Civil/ana.py|Turma Civil/bia.py|Noite/caio.py|Noite/davi.py"), SUM),
        (programs("X/ana/ex1.py|X/bia/ex1.py|Y/caio/q2.py|Y/davi/ex2.py"), LIST),
        (
            {
                "Turma A.zip": zipped(programs("Turma A/ana/a.py|Turma A/bia/a.py")),
                "Turma B.zip": zipped(programs("caio.py|davi.py")),
            },
            SUM,
        ),
        ({"d.zip": zipped(BY_HAND), "enunciado.pdf": ""}, LIST),
        ({"d.zip": zipped(BY_HAND), "d (1).zip": zipped(BY_HAND)}, SUM),
    ],
)
def test_sections_are_not_students(files, tests):
    matching = read(files, tests)
    assert owners(matching) == FOUR
    assert [each.id for each in matching.cohort.inferences] == ["sections"]


@pytest.mark.parametrize(
    ("names", "tests"),
    [
        ("ana/soma/main.py|ana/vezes/main.py|bia/mais/main.py|bia/produto/main.py", LIST),
        ("ana/velho/a.py|ana/novo/a.py|bia/v1/a.py|bia/v2/a.py", SUM),
        ("ana/soma/a.py|ana/media/a.py|bia/soma/a.py|bia/media/a.py", SUM),
        ("ana/Calculadora/a.py|ana/Ola/a.py|bia/Projeto/a.py|bia/Primeiro/a.py", SUM),
        ("ana/mais.zip|ana/vezes.zip|bia/primeira.zip|bia/segunda.zip", LIST),
        ("ana/casa/ex1.py|ana/aula/ex1.py|bia/ex1.py", LIST),
        ("ana/Turma A/soma.py|bia/Lista 1/ex1.py|bia/Lista 1/ex1(1).py", LIST),
        ("ana/a.py|ana/Ana_1_assignsubmission_file/a.py|bia/a.py", SUM),
    ],
)
def test_a_students_own_folders_are_not_sections(names, tests):
    assert owners(read(programs(names), tests)) == FOUR[:2]


def test_folders_with_many_people_are_sections_whatever_their_names():
    names = [f"{section}/{section}{letter * 3}/a.py" for section in "XY" for letter in "fghij"]
    assert len(owners(read(programs("|".join(names))))) == 10


def test_namesakes_in_two_downloads_of_one_list_stay_apart():
    files = {"A-Lista 1.zip": zipped(moodle("Ana_1")), "B-lista1.zip": zipped(moodle("Ana_3"))}
    assert owners(read(files)) == [("Ana", "1"), ("Ana", "3")]


def test_namesakes_in_two_sections_stay_apart():
    matching = read(programs("Turma A/ana.py|Turma B/ana.py"))
    assert owners(matching) == [("ana", "Turma A"), ("ana", "Turma B")]


def test_downloads_are_found_at_any_depth_and_may_share_a_class():
    files = {
        "a.zip": zipped({"inner.zip": zipped(moodle("Ana_1", "Bia_2"))}),
        "x/y/b.zip": zipped(programs("caio_30_301_a.py|davi_40_401_a.py")),
        **under("z/late", moodle("Eva_5")),
        "fabio.zip": zipped(programs("a.py")),
    }
    matching = read(files)
    assert list(files_by_student(matching)) == ["Ana", "Bia", "caio", "davi", "Eva", "fabio"]
    assert {"Moodle", "Canvas"} < set(matching.cohort.layouts)


def test_an_archive_may_hold_several_downloads():
    both = zipped({"a.zip": zipped(moodle("Ana_1")), "b.zip": zipped(moodle("Bia_2"))})
    assert list(files_by_student(read({"all.zip": both, "caio.py": PROGRAM}))) == [
        "Ana",
        "Bia",
        "caio",
    ]


def test_a_download_that_is_there_twice_counts_once_and_differing_work_is_for_review():
    again = moodle("Ana_1", "Caio_3") | moodle("Bia_2", text="print(2)")
    matching = read({"a.zip": zipped(moodle("Ana_1", "Bia_2")), "a (1).zip": zipped(again)})
    assert owners(matching) == [("Ana", "1"), ("Bia", "2"), ("Caio", "3")]
    doubts = [each.student.fault and each.student.fault.id for each in matching.matched]
    assert doubts == [None, "several-downloads", None]


def test_a_download_for_each_exercise_makes_one_row_for_each_student():
    files = {
        "ICC-Exercicio 1-31.zip": zipped(moodle("Ana_1", "Bia_2")),
        "ICC-Exercicio 2-32.zip": zipped(moodle("Ana_7")),
    }
    assert files_by_student(read(files, LIST)) == {
        "Ana": ["ICC-Exercicio 1-31/a.py", "ICC-Exercicio 2-32/a.py"],
        "Bia": ["ICC-Exercicio 1-31/a.py"],
    }


@pytest.mark.parametrize("undated", ["Exercicio 1", "Exercicio 2"])
def test_a_doubt_in_any_of_a_students_downloads_is_kept(undated):
    files = {f"Exercicio {n}/1-2 - Ana - um 2026/a.py": PROGRAM for n in (1, 2)}
    files[f"{undated}/1-2 - Ana - outro 2026/a.py"] = PROGRAM
    ((ana, _),) = read(files, LIST).matched
    assert ana.fault.id == "attempts-undated"


@pytest.mark.parametrize(
    ("first", "second", "days"), [("", "", 0), ("_LATE", "", 1), ("", "_LATE", 1)]
)
def test_a_student_is_late_if_any_of_their_downloads_is(first, second, days):
    files = {
        "Exercicio 1.zip": zipped(programs(f"ana{first}_10_101_a.py|bia_20_201_a.py")),
        "Exercicio 2.zip": zipped(programs(f"ana{second}_10_102_a.py|bia_20_202_a.py")),
    }
    ana, bia = (each.student for each in read(files, LIST).matched)
    assert (ana.days_late, ana.is_lateness_a_minimum, bia.days_late) == (days, bool(days), 0)


TWO_LISTS = [
    programs(
        "Submitted files/Ana/Lista 1/Version 1/a.py|Submitted files/Ana/Lista 2/Version 1/b.py"
        "|Submitted files/Bia/Lista 1/Version 1/a.py"
    ),
    {
        "ICC-Lista 1-31.zip": zipped(moodle("Ana_1", "Bia_2")),
        "ICC-Lista 2-32.zip": zipped(moodle("Ana_7", file="b.py")),
    },
]


@pytest.mark.parametrize("files", TWO_LISTS)
def test_of_several_assignments_only_the_one_named_by_the_tests_is_graded(files):
    with pytest.raises(UsageError, match=r"several assignments \(Lista 1, Lista 2\)"):
        read(files)
    matching = matching_of(exercise("a + b", "lista2"), tests="lista2")
    assert files_by_student(matching) == {"Ana": ["b.py"], "Bia": []}
    assert len([each for each in matching.skipped if "another assignment" in each]) == 2


@pytest.mark.parametrize("tests", ["atividade2", "t"])
def test_a_numbered_activity_that_holds_several_exercises_is_an_assignment(tests):
    first = moodle("Ana_1", file="ex1.py") | moodle("Ana_1", file="ex2.py")
    files = under("c", {"Atividade 1.zip": zipped(first), "Atividade 2.zip": zipped(first)})
    files |= exercise("a", f"{tests}/ex1") | exercise("b", f"{tests}/ex2")
    if tests == "t":
        with pytest.raises(UsageError, match="several assignments"):
            matching_of(files)
    else:
        assert files_by_student(matching_of(files, tests)) == {"Ana": ["ex1.py", "ex2.py"]}


def test_what_may_be_a_section_or_another_assignment_is_for_review():
    files = programs("Lab 1/ana/ex1.py|Lab 1/bia/ex1.py|Lab 2/caio/ex1.py|Lab 2/davi/ex1.py")
    matching = matching_of(under("c", files) | exercise("a", "lab1"), "lab1")
    assert [bool(each.student.fault) for each in matching.matched] == [False, False, True, True]


def test_a_file_with_no_owner_in_an_exercises_folder_gets_no_zero_for_the_others():
    matching = read(programs("ex1/ana.py|ex2/ana.py|ex1/ex1(1).py"), LIST)
    doubts = {each.student.name: each.student.doubt for each in matching.matched}
    assert doubts["ana"] is None and doubts["ex1(1)"].id == "no-owner"


def test_files_with_no_owner_get_no_zero_for_the_other_exercises():
    matching = read(under("Lista 1", programs("ex1.py|ex1(1).py|ex2.py")), LIST)
    assert [name for name, _ in owners(matching)] == ["ex1", "ex1(1)", "ex2"]
    for _, submissions in matching.matched:
        last = list(submissions.values())[-1]
        assert last.needs_review and last.reason.id == "no-owner"
