"""Tests and flags mean here what they meant where they were written."""

from dataclasses import replace
from pathlib import Path

import pytest

from pipeline.compare.options import Comparison
from pipeline.grader.exercises import test_cases
from pipeline.grader.exercises.preparation.answer_writer import as_programs_get_it
from pipeline.grader.exercises.preparation.commas import notes_on_commas
from pipeline.reading.source import Source
from tests.support.folders import by_name, graded, sums
from tests.support.grading import c_program
from tests.support.values import exercise_named

USUAL = exercise_named("ex1")


@pytest.mark.parametrize(
    ("exercise", "given", "expected"),
    [
        (USUAL, b"casa", b"casa\n"),
        (USUAL, b"a\r\nb\r\n", b"a\nb\n"),
        (USUAL, "casa".encode("utf-16"), b"casa\n"),
        (USUAL, "casa\n".encode("utf-16"), b"casa\n"),
        (USUAL, b"", b""),
        (exercise_named("ex1", strict=True), b"casa", b"casa"),
        (replace(USUAL, comparison=Comparison("exact")), b"a\r\nb", b"a\r\nb"),
    ],
)
def test_an_input_gets_its_last_line_end(exercise, given, expected):
    assert b"".join(as_programs_get_it(Source(given), exercise)) == expected


@pytest.mark.needs("sandbox")
def test_a_program_may_count_on_the_last_line_end_or_on_its_absence():
    counts = "import sys; print(len(sys.stdin.read()%s))"
    students = {"absent": counts % "", "present": counts % "[:-1]", "wrong": counts % "[:-2]"}
    folder = {"1.in": "casa", "1.out": "4\n", "solution.py": students["absent"]}
    results = graded(folder, {name: {"a.py": text} for name, text in students.items()})
    assert [each.verdict for each in results.submissions] == ["AC", "AC", "WA"]
    assert not results.problems[0].wrong_keys


@pytest.mark.parametrize(
    ("given", "key", "notes"),
    [
        ("2,5 3\n", "7\n", ["commas-in-inputs"]),
        ("2 3\n", "Media: 2,50.\n", ["commas-in-keys"]),
        ("1,2,3\n4,5\n", "(1,2)\n", []),
        ("2.5,3\n", "1,000.50\n", []),
    ],
)
def test_decimal_commas_are_pointed_out(given, key, notes):
    Path("in").write_text(given)
    Path("out").write_text(key)
    exercise = replace(USUAL, test_cases=[test_cases.TestCase("1", "1", "1.in", "in", "out")])
    assert [each.id for each in notes_on_commas(exercise)] == notes
    assert notes_on_commas(replace(exercise, hidden=frozenset({"1"}))) == []


READS = 'int a, b, r; scanf("%d %d", &a, &b); '
STUDENTS = {
    "warned of when optimised": c_program(READS + 'if (a >= 0) r = a + b; printf("%d", r);'),
    "warned of by -Wall": "int f(void) { }\n" + c_program(READS + 'r = a + b; printf("%d", r);'),
}


@pytest.mark.needs("sandbox", "gcc")
@pytest.mark.parametrize(
    ("flags", "verdicts"),
    [
        ('"-Wall", "-Werror"', ["AC", "CE"]),
        ('"-Werror"', ["AC", "AC"]),
        ('"-Wall", "-Werror", "-O2"', ["CE", "CE"]),
    ],
)
def test_only_the_teachers_own_flags_make_a_warning_an_error(flags, verdicts):
    rules = {"exercise.toml": f"flags = {{ c = [{flags}] }}"}
    found = by_name(graded(sums("1") | rules, {k: {"a.c": v} for k, v in STUDENTS.items()}))
    assert [found[name].verdict for name in STUDENTS] == verdicts
