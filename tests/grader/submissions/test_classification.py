"""Whose files a tree holds. Only the sources are on disk, since their content is read."""

from pathlib import Path

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.submissions.classification import TreeKind, classify

LANGUAGES = load_languages({})
TESTS = "tests/1.in tests/1.out"
MOODLE = "Ana_1_assignsubmission_file/a.c Bia_2_assignsubmission_file/a.c"


def classified(names, **options):
    Path("program").write_text("int main() { return 0; }")
    Path("part").write_text("int f() { return 0; }")
    tree = Tree({n: File("part" if "util" in n else "program") for n in names.split()})
    return classify(tree, "turma.zip", ["ex1", "ex2"], LANGUAGES, **options)


@pytest.mark.parametrize(
    ("names", "kind", "tests", "why"),
    [
        ("ex1.c ex2.c", TreeKind.STUDENT, 0, "one person"),
        ("ana/ana_ex1.c ana/ana_ex2.c", TreeKind.STUDENT, 0, "one person"),
        ("src/main.c src/util.c include/util.h docs/a.pdf", TreeKind.STUDENT, 0, "one person"),
        ("Ana_1_assignsubmission_file/a.c", TreeKind.STUDENT, 0, "one person"),
        (f"main.c {TESTS}", TreeKind.PROGRAM, 2, "one program"),
        ("ana.c bia.c", TreeKind.CLASS, 0, "several people"),
        ("ana/1.out bia/1.out", TreeKind.CLASS, 0, "no program"),
        ("ana.c bia.c 1.in 1.out", TreeKind.CLASS, 2, "several people"),
        (f"{MOODLE} casos/1.in casos/1.out", TreeKind.CLASS, 2, "download"),
        (f"ana/1.out bia/1.out {TESTS}", TreeKind.CLASS, 2, "no program"),
        ("1.in 1.out", TreeKind.TESTS, 2, "no one's work"),
        (
            "problem.yaml data/secret/1.in submissions/accepted/a.c",
            TreeKind.TESTS,
            3,
            "no one's work",
        ),
    ],
)
def test_the_kind_and_its_reason(names, kind, tests, why):
    found = classified(names)
    assert (found.kind, len(found.tests.files)) == (kind, tests)
    assert why in found.explanation


@pytest.mark.parametrize("options", [{"is_named": True}, {"declared": TreeKind.STUDENT}])
def test_a_student_brings_no_tests_and_no_rules(options):
    found = classified(f"main.c exercise.toml checker.py {TESTS}", **options)
    assert (found.kind, found.tests.files) == (TreeKind.STUDENT, {})
    assert list(found.work.files) == ["main.c", *TESTS.split()]


@pytest.mark.parametrize(
    ("names", "folder", "is_guess"),
    [
        ("turma/ana/a.c turma/bia/a.c", "turma", False),
        ("entregas/ana/a.c entregas/bia/a.c", "entregas", True),
        ("x/y/Ana_1_assignsubmission_file/a.c", "x/y", False),
        ("ana/ex1/a.c ana/ex2/a.c", "", False),
        ("ana/src/main.c ana/src/util.c", "", False),
    ],
)
def test_a_class_is_found_inside_the_folders_that_wrap_it(names, folder, is_guess):
    found = classified(names, declared=TreeKind.CLASS)
    assert (found.kind, found.folder, found.is_guess) == (TreeKind.CLASS, folder, is_guess)
