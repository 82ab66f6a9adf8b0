"""Whose row is it? All the students are made up."""

import pytest

from pipeline.grader.reports.export.matching import GradebookRow, Identity, rows_of

ROWS = [
    GradebookRow(1, "Lima, Ana", ("101", "002026001"), ("alima@example.edu",)),
    GradebookRow(2, "Bia Lima", ("102", "a77123"), ("blima",)),
    GradebookRow(3, "JOÃO D'ÁVILA NETO", ("103",)),
    GradebookRow(4, "Caio Reis", ("104",), ("creis",)),
    GradebookRow(5, "Caio Reis", ("105",), ("creis2",)),
]


def numbers(students, rows=ROWS):
    return [[row.number for row in found] for found in rows_of(students, rows)]


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        (Identity("limaana", "101"), [1]),
        (Identity("limaanamaria", "101"), [1]),
        (Identity("reiscaio", "105"), [5]),
        (Identity("2026001"), [1]),
        (Identity("A77123"), [2]),
        (Identity("Caio Reis - 104"), [4]),
        (Identity("2026001_ana"), [1]),
        (Identity("alima"), [1]),
        (Identity("creis2", login="creis2"), [5]),
        (Identity("Reis Caio", "31", "creis"), [4]),
        (Identity("Beatriz", login="BLima"), [2]),
        (Identity("Bia Lima", login="blima@example.edu"), [2]),
        (Identity("Bruno Lima", login="blima@example.org"), []),
        (Identity("Aldo Lima", login="alima@example.org"), []),
        (Identity("davilanetojoao", "9"), [3]),
        (Identity("ana_lima"), [1]),
        (Identity("Caio Reis"), [4, 5]),
        (Identity("Ana"), []),
        (Identity("Eva Lima", "101"), []),
        (Identity("Eva 2026001"), []),
        (Identity("Bia Lima", "101"), [2]),
        (Identity("---"), []),
    ],
    ids=str,
)
def test_by_id_then_login_then_name(student, expected):
    assert numbers([student]) == [expected]


def test_ids_of_another_kind_do_not_tell_namesakes_apart():
    students = [Identity("Ana Lima", "7"), Identity("Bia Lima", "8"), Identity("Caio Reis", "104")]
    assert numbers(students) == [[1], [2], [4, 5]]


def test_where_ids_agree_a_namesake_with_another_id_has_no_row():
    students = [Identity("limaana", "999"), Identity("limabia", "102"), Identity("reiscaio", "104")]
    assert numbers(students) == [[], [2], [4]]


def test_where_logins_agree_a_namesake_with_another_login_has_no_row():
    caio = Identity("creis", login="creis")
    assert numbers([caio, Identity("Bia Lima", login="blima9")]) == [[4], []]
    assert numbers([caio, Identity("Bia Lima", login="bia@example.org")]) == [[4], [2]]


def test_participant_numbers_that_mostly_agree_are_still_passed_over():
    ids = {"Ana Lima": "101", "Bia Lima": "7", "Caio Reis": "104"}
    students = [Identity(name, id, is_participant=True) for name, id in ids.items()]
    assert numbers(students) == [[1], [2], [4, 5]]


def test_a_participants_number_alone_finds_no_row():
    rows = [GradebookRow(1, ids=("7",))]
    assert numbers([Identity("Ana Lima", "7", is_participant=True)], rows) == [[]]
    assert numbers([Identity("Ana Lima", "7")], rows) == [[1]]


def test_a_folder_that_is_one_students_login_and_anothers_name_fits_both():
    rows = [
        GradebookRow(1, "Ana Maria Lima", logins=("analima",)),
        GradebookRow(2, "Ana Lima", logins=("al2",)),
    ]
    assert numbers([Identity("analima")], rows) == [[1, 2]]
