"""Which of a student's drops are handed in, on plain values."""

from datetime import datetime, timedelta

import pytest

from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.service.lab.latest import Delivery, LatestWork
from pipeline.grader.submissions.student import Student
from tests.support.solving import CATALOG
from tests.support.values import exercise_named, student_with

DEADLINE = datetime(2027, 3, 8, 10).astimezone()


def drop(file, version=1, late=-1, graded_for=None, accepted=False, holding=None):
    """Return a drop, `late` hours after the deadline. Its programs print their `version`."""
    work = student_with(dict.fromkeys(holding or [file], f"print({version})"))
    return Delivery(file, DEADLINE + timedelta(hours=late), work, graded_for, accepted)


def handed_in(*drops, exercises=("ex1", "ex2"), others=(), deadline=DEADLINE, takes_late=False):
    graded, specs = list(map(exercise_named, exercises)), list(map(ExerciseSpec, others))
    return LatestWork(graded, specs, CATALOG, deadline, takes_late).of(Student("ana"), list(drops))


def versions(student):
    """Return the file and the version of each program."""
    sources = ((e.file, e.program.files[e.program.main]) for e in student.candidates)
    return sorted((file, int(source.strip("print()\n"))) for file, source in sources)


@pytest.mark.parametrize("name", ["ex1.py", "ex1_final.py", "Questão 1/main.py"])
def test_the_last_program_for_an_exercise_counts_though_an_earlier_was_accepted(name):
    first = drop("ex1.py", graded_for="ex1", accepted=True)
    student = handed_in(first, drop("ex2.py"), drop(name, 2))
    assert versions(student) == sorted([(name, 2), ("ex2.py", 1)])
    assert student.tree.files.keys() == {name, "ex2.py"}


def test_a_later_file_replaces_only_its_own_program_of_an_archive():
    student = handed_in(drop("lista.zip", holding=["ex1.py", "ex2.py"]), drop("ex2.py", 2))
    assert versions(student) == [("ex1.py", 1), ("ex2.py", 2)]


def test_an_archive_that_is_dropped_again_keeps_what_only_its_first_version_had():
    first, second = (drop("lista.zip", n, holding=[f"ex{n}.py"]) for n in (1, 2))
    assert versions(handed_in(first, second)) == [("ex1.py", 1), ("ex2.py", 2)]


@pytest.mark.parametrize(("exercises", "kept"), [(["ex1", "ex2"], [1, 2]), (["ex1"], [2])])
def test_each_version_of_a_name_that_says_nothing_counts_only_in_a_list(exercises, kept):
    student = handed_in(drop("main.py"), drop("main.py", 2), exercises=exercises)
    assert versions(student) == [("main.py", version) for version in kept]


@pytest.mark.parametrize(("accepted", "earlier"), [(True, []), (False, [("ex1.py", 1)])])
def test_an_unnamed_program_replaces_a_named_one_only_if_it_was_accepted(accepted, earlier):
    student = handed_in(drop("ex1.py"), drop("main.py", 2, graded_for="ex1", accepted=accepted))
    assert versions(student) == [*earlier, ("main.py", 2)]


def test_a_students_own_test_does_not_replace_the_program():
    assert ("ex1.py", 1) in versions(handed_in(drop("ex1.py"), drop("test_ex1.py", 2)))


def test_work_for_an_exercise_that_is_not_being_graded_is_left_out():
    drops = [drop(name) for name in ("ex1.py", "ex1.pdf", "ex3.py", "ex3.pdf")]
    assert handed_in(*drops, others=["ex3"]).tree.files.keys() == {"ex1.py", "ex1.pdf"}


def test_a_late_drop_is_listed_and_does_not_count():
    student = handed_in(drop("ex1.py", late=0), drop("ex1.py", 2, late=1), drop("ex2.py", late=2))
    assert (versions(student), student.days_late) == ([("ex1.py", 1)], 0)
    assert student.too_late == ["ex1.py (2027-03-08 11:00:00)", "ex2.py (2027-03-08 12:00:00)"]


@pytest.mark.parametrize(("hours", "days"), [(0.001, 1), (24, 1), (24.001, 2)])
def test_where_late_work_is_taken_it_fills_only_what_had_nothing_on_time(hours, days):
    late = [drop(name, 2, late=hours) for name in ("ex1.py", "ex2.py")]
    student = handed_in(drop("ex1.py"), *late, takes_late=True)
    assert {e.file: e.days_late for e in student.candidates} == {"ex1.py": 0, "ex2.py": days}
    assert versions(student) == [("ex1.py", 1), ("ex2.py", 2)]
    assert [each.split()[0] for each in student.too_late] == ["ex1.py"]


def test_an_unnamed_program_that_was_graded_on_time_keeps_a_late_one_out():
    drops = drop("main.py", graded_for="ex1"), drop("ex1.py", 2, late=1)
    assert versions(handed_in(*drops, takes_late=True)) == [("main.py", 1)]


def test_with_no_deadline_nothing_is_late_and_lateness_is_not_known():
    student = handed_in(drop("ex1.py", late=99), deadline=None)
    assert (versions(student), student.too_late, student.days_late) == ([("ex1.py", 1)], [], None)
