import pytest

from tests.support.folders import by_name, graded, sums

pytestmark = pytest.mark.needs("sandbox", "gcc", "g++")

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
int main(void) {
    volatile int *v = (int *)malloc(8), n = 2;
    %s
    v = 0; puts("2");
}
"""
FAULTS = {
    "after free": (
        "a.c",
        "free((void *)v); n = v[0];",
        "a.c:5: it used memory that it had freed (heap-use-after-free)",
    ),
    "clean": ("a.c", "free((void *)v);", ""),
    "crash": ("a.c", "v[n * 99999999] = 1;", "a.c:5: "),
    "leak": ("a.cpp", "", "a.cpp:4: it did not free memory that it allocated (memory leak)"),
    "overflow": (
        "a.c",
        "v[n] = 1;",
        "a.c:5: it read or wrote outside an array (heap-buffer-overflow)",
    ),
}


def results_under(rules, names=FAULTS, **options):
    students = {name: {FAULTS[name][0]: PROGRAM % FAULTS[name][1]} for name in names}
    return by_name(graded(sums("1") | {"exercise.toml": rules}, students, **options))


def test_under_fail_each_error_fails_its_test_and_has_its_line():
    found = results_under('memory_errors = "fail"', memory_limit=4)
    for name, (_, _, said) in FAULTS.items():
        assert found[name].verdict == ("RE" if said else "AC"), found[name].tests
        assert said in found[name].tests[0].message


def test_by_default_only_a_crash_is_explained(tmp_path):
    found = results_under("", out="out")
    assert [name for name, each in found.items() if each.verdict != "AC"] == ["crash"]
    assert "it crashed (SIGSEGV): a.c:5: " in (tmp_path / "out/feedback/crash.txt").read_text()


def test_under_ignore_not_even_that():
    (test,) = results_under('memory_errors = "ignore"', ["crash"])["crash"].tests
    assert (test.verdict, test.memory_error) == ("RE", None)


def test_a_teachers_own_sanitizer_flag_does_not_meet_the_memory_cap():
    found = results_under('flags = { c = ["-fsanitize=address"] }', ["clean", "overflow"])
    assert [each.verdict for each in found.values()] == ["AC", "RE"]
