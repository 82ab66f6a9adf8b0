"""Dropped programs, tests and classes are graded."""

import pytest

from tests.support.command import LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import (
    IGNORES_UNDRAWN_C,
    RIGHT_C,
    TWO_TESTS,
    results_in,
    tarred,
    under,
    zipped,
)


def rows(folder):
    return [(s["name"], s["verdict"], len(s["tests"])) for s in results_in(folder)["submissions"]]


def test_archives_of_tests_and_of_answers(site):
    answers = {"ana/1.out": LOTERIA_ANSWER, "ana/2.out": "1 3", "bia/1.out": LOTERIA_ANSWER}
    drops = {
        "loteria_keys.zip": zipped(TWO_TESTS | {"2.out": "1\n"}),
        "turma.zip": zipped(under("tests", TWO_TESTS) | answers),
        "loteria_broken.zip": zipped(TWO_TESTS)[:60],
        "keys.zip": zipped(TWO_TESTS),
    }
    write_tree(site.inbox, drops)
    pipeline("run", settle=0, status=1)
    assert rows(site.outbox / "loteria_keys") == [("loteria_keys.zip", "WA", 2)]
    assert rows(site.outbox / "turma") == [("ana", "AC", 2), ("bia", "NO", 2)]
    assert site.record("turma")["status"] == "graded"
    assert "damaged" in (site.outbox / "loteria_broken.err").read_text()
    assert "unknown-problem" in (site.outbox / "keys.err").read_text()


def test_programs_are_refused_unless_asked_for(site):
    write_tree(site.inbox, {"loteria_ana.c": RIGHT_C, "loteria.zip": zipped({"ana/a.c": RIGHT_C})})
    pipeline("run", settle=0, status=1)
    for stem in ("loteria_ana", "loteria"):
        assert "--run-programs" in (site.outbox / f"{stem}.err").read_text()


@pytest.mark.needs("sandbox", "gcc")
def test_dropped_programs_and_classes(site):
    moodle = {
        "Ana_1_assignsubmission_file/main.c": RIGHT_C,
        "Bia_2_assignsubmission_file/main.c": IGNORES_UNDRAWN_C,
    }
    drops = {
        "loteria_ana.c": RIGHT_C,
        "loteria_class.zip": zipped(moodle),
        "loteria_own.zip": zipped(moodle | under("tests", TWO_TESTS)),
        "ex1_caio.zip": zipped({"main.c": '#include "all.h"\n//main(', "all.h": RIGHT_C}),
        "ex1_davi.zip": zipped({"src/a.c": '#include "../include/f.h"\n', "include/f.h": RIGHT_C}),
        "loose.zip": zipped({"ana.c": RIGHT_C, "bia.c": RIGHT_C} | TWO_TESTS),
        "casos.zip": zipped(moodle | under("casos", TWO_TESTS)),
    }
    write_tree(site.root, under("problems/ex1", TWO_TESTS) | under("inbox", drops))
    pipeline("run", "--run-programs", settle=0, shrink_time=0, status=1)
    assert site.record("loteria_ana")["verdict"] == "AC"
    assert rows(site.outbox / "loteria_class") == [("Ana", "AC", 28), ("Bia", "WA", 28)]
    assert rows(site.outbox / "loteria_own") == [("Ana", "AC", 2), ("Bia", "WA", 2)]
    assert rows(site.outbox / "ex1_caio") == [("ex1_caio.zip", "AC", 2)]
    assert rows(site.outbox / "ex1_davi") == [("ex1_davi.zip", "AC", 2)]
    assert rows(site.outbox / "loose") == [("ana", "AC", 2), ("bia", "AC", 2)]
    assert rows(site.outbox / "casos") == [("Ana", "AC", 2), ("Bia", "WA", 2)]


def test_code_in_a_text_is_a_program_too_and_a_review_is_no_judge_error(site):
    tests = under("tests", TWO_TESTS)
    drops = {
        "text.zip": zipped(tests | {"Ana_1_assignsubmission_file/a.txt": RIGHT_C}),
        "paper.zip": zipped(tests | {"Ana_1_assignsubmission_file/a.pdf": "%PDF-"}),
        "loteria.tar.xz": tarred(TWO_TESTS, compression="xz"),
    }
    write_tree(site.inbox, drops)
    pipeline("run", settle=0, status=1)
    assert "--run-programs" in (site.outbox / "text.err").read_text()
    assert (site.record("paper")["verdict"], site.record("loteria.tar")["verdict"]) == ("NO", "AC")
