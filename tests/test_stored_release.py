"""The folders that release 1.1 left behind open whole, and are carried on with the right values.

They were written by that release, and are never edited. Only the lock and the log's `started`
lines were left out, since those name the machine that made them.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from pipeline import Record, Results
from tests.releases.differences import differences
from tests.support.command import FIXTURES, pipeline

STORED = FIXTURES / "release-1.1"
REGRADE = ["grade", "--class", "turma", "--tests", "lista", "--worksheet", "planilha.csv"]
# Between Ana's second drop, which is right, and her third. Bia's waiting drop came later still.
DEADLINE = "2026-12-29T03:02:47+00:00"
WAITING_SINCE = "2026-12-29T03:02:54"


def restore(name):
    """Copy a stored folder into the current one. Git keeps no empty inbox, so that is made here."""
    shutil.copytree(STORED / name, ".", dirs_exist_ok=True)
    Path("inbox").mkdir(exist_ok=True)


def results_in(folder):
    return Results.model_validate_json(Path(folder, "results.json").read_bytes())


def record_of(stem):
    return Record.model_validate_json(Path(f"outbox/{stem}.json").read_bytes())


def grades_in(folder):
    return {student.name: student.grade for student in results_in(folder).students}


def logged_inputs():
    events = map(json.loads, Path("outbox/pipeline.jsonl").read_text().splitlines())
    return [event["input"] for event in events if event["event"] == "job"]


def unfinished_jobs():
    status = json.loads(pipeline("status", "--json").stdout)
    return status["waiting"] + status["in_progress"]


def test_every_record_and_result_opens_whole():
    results = list(STORED.rglob("results.json"))
    records = [path for path in STORED.glob("lab/outbox/**/*.json") if path not in results]
    assert (len(results), len(records)) == (6, 6)
    for model, paths in [(Results, results), (Record, records)]:
        for path in paths:
            opened = model.model_validate_json(path.read_bytes()).model_dump(mode="json")
            assert list(differences(json.loads(path.read_bytes()), opened)) == []


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize("has_cache", [True, False], ids=["with-cache", "without-cache"])
def test_regrading_keeps_the_adjustments_and_the_grades(has_cache):
    restore("report")
    before = results_in("notas")
    if not has_cache:
        shutil.rmtree("notas/.grading/cache")
    pipeline(*REGRADE, "--late", "10", "-o", "notas", status=1)

    after = results_in("notas")
    assert after.created_at != before.created_at
    added = {"unused": True, "adjustments": {"__all__": {"score"}}}
    now, then = ([e.model_dump(exclude=added) for e in each.students] for each in (after, before))
    assert now == then
    assert after.changes == []
    assert grades_in("notas") == {"Ana Lima": 9, "Bia Reis": 6.5, "Caio Dias": 4}
    comments = [each.comment for student in after.students for each in student.adjustments]
    assert comments == ["Read from the PDF", "Explained it in person"]
    assert [each.verdict for each in after.submissions] == ["AC", "AC", "WA", "NO", "WA", "NO"]
    with open("notas/worksheet.csv", encoding="utf-8-sig", newline="") as sheet:
        assert [row["Grade"] for row in csv.DictReader(sheet)] == ["9.00", "6.50", "4.00"]


@pytest.mark.needs("sandbox")
def test_a_stored_adjustment_waits_if_its_program_was_replaced():
    restore("report")
    Path("turma/Caio Dias_103_assignsubmission_file/ex1.py").write_text("print(0)\n")
    pipeline(*REGRADE, "--late", "10", "-o", "notas", status=1)
    assert grades_in("notas") == {"Ana Lima": 9, "Bia Reis": 6.5, "Caio Dias": None}


@pytest.mark.needs("sandbox")
def test_the_stored_cache_does_not_answer_for_a_changed_test():
    restore("report")
    Path("lista/ex1/2.out").write_text("15\n")
    pipeline(*REGRADE, "--late", "10", "-o", "notas", status=1)
    assert grades_in("notas") == {"Ana Lima": 6.75, "Bia Reis": 9, "Caio Dias": 4}


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize(
    ("flags", "grades"),
    [
        ([], {"ana": 25, "bia": 100, "caio": 50, "davi": 0}),
        (["--deadline", DEADLINE], {"ana": 50, "bia": 50, "caio": 50, "davi": 0}),
    ],
    ids=["last-drops", "superseded-drops"],
)
def test_a_labs_history_gives_its_gradebook(flags, grades):
    """Bia has a zip and a drop that still waits, and Caio a program in two loose files."""
    restore("lab")
    pipeline("grade", "--dropped", *flags, "-o", "notas", status=1)
    assert grades_in("notas") == grades


@pytest.mark.needs("sandbox")
def test_a_labs_waiting_drop_is_finished_and_keeps_its_time():
    restore("lab")
    earlier = logged_inputs()
    assert unfinished_jobs() == 1
    pipeline("run", settle=0)

    record = record_of("bia/ex2")
    assert (record.problem, record.verdict) == ("ex2", "AC")
    assert record.received_at.isoformat().startswith(WAITING_SINCE)
    assert Path("outbox/bia/ex2/feedback.txt").is_file()
    assert (logged_inputs(), unfinished_jobs()) == ([*earlier, "bia/ex2.py"], 0)
    pipeline("grade", "--dropped", "-o", "notas", status=1)
    assert grades_in("notas") == {"ana": 25, "bia": 100, "caio": 50, "davi": 0}


@pytest.mark.needs("sandbox")
def test_a_class_that_was_cut_short_is_finished_exactly_once():
    """Two of its four programs were in the cache when the daemon was killed."""
    restore("cut-short")
    (claimed,) = STORED.glob("cut-short/outbox/.work/*/in/turma.zip")
    pipeline("run", settle=0, status=1)
    record = record_of("turma")
    assert (record.status, record.submissions) == ("graded", 4)
    assert grades_in("outbox/turma") == {"ana": 100, "bia": 50, "caio": 0, "davi": 100}

    pipeline("run", settle=0)
    assert (record_of("turma"), logged_inputs(), unfinished_jobs()) == (record, ["turma.zip"], 0)
    (original,) = Path("outbox").rglob("turma.zip")
    assert original == Path("outbox", record.original)
    assert original.read_bytes() == claimed.read_bytes()
