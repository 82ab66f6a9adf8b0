"""Which of a student's drops has the current feedback, and who waits for whom."""

import json

import pytest

from tests.support.command import pipeline, wait_for, write_tree
from tests.support.grading import results_in, zipped
from tests.support.lab import PRODUCT, SUM, WRONG, verdict_on, write_problems

pytestmark = pytest.mark.needs("sandbox", "gcc")
SLEEPER = "#include <unistd.h>\nint main() { sleep(999); }\n"
RIGHT_PYTHON = "print(sum(map(int, input().split())))\n"


def graded(site, name, content):
    site.drop(name, content)
    pipeline("run", run_programs=True, settle=0, status=None)


def current(site, student):
    records = (json.loads(path.read_text()) for path in site.outbox.glob(f"{student}/*.json"))
    return sorted((each["input"], each["verdict"]) for each in records)


def scores(folder):
    pipeline("grade", "--dropped", "-p", "ex1", "-o", folder, status=None)
    return {each["name"]: each["score"] for each in results_in(folder)["submissions"]}


def test_programs_that_hang_hold_up_no_one_not_even_their_authors(site):
    write_problems(site)
    site.start(run_programs=True, workers=1, time_limit=600)
    for student in ("eva", "ivo"):
        site.drop(f"{student}/ex1.c", SLEEPER)
    wait_for(lambda: site.events("long job"))
    assert verdict_on(site, "ana/ex1.c", SUM) == "AC"
    assert verdict_on(site, "eva/ex1.c", SUM) == "AC"
    assert [each["input"] for each in site.events("job")] == ["ana/ex1.c", "eva/ex1.c"]


def test_an_overtaken_version_is_still_graded_straight_into_the_archive(site, tmp_path):
    write_problems(site)
    for number, content in enumerate((WRONG, PRODUCT, SUM)):
        batch = site.outbox / f".work/20260101-000000-0000000{number}"
        write_tree(batch, {"in/ana/ex1.c": content, "received": str(1_700_000_000 + number)})
    pipeline("run", run_programs=True, workers=1, status=1)
    assert [job["verdict"] for job in site.jobs()] == ["AC", "WA", "WA"]
    assert current(site, "ana") == [("ana/ex1.c", "AC")]
    assert len(list(site.outbox.glob("_archive/*/*.superseded/ana/ex1/feedback.txt"))) == 2
    assert all((site.outbox / job["record"]).exists() for job in site.jobs())
    assert scores(tmp_path / "notas") == {"ana": 100}


def test_an_overtaken_version_is_read_among_the_files_of_its_own_time(site, tmp_path):
    """One name serves for two exercises, with a header that changes between them."""
    write_problems(site)
    main = '#include "util.h"\n' + SUM.replace("a + b", "F(a, b)")
    drops = [
        ("util.h", "#define F(a, b) a + b\n"),
        ("main.c", main),
        ("util.h", "#define F(a, b) a * b\n"),
        ("main.c", main + "\n"),
    ]
    for number, (name, content) in enumerate(drops):
        batch = site.outbox / f".work/20260101-000000-0000000{number}"
        write_tree(batch, {f"in/ana/{name}": content, "received": str(1_700_000_000 + number)})
    pipeline("run", run_programs=True, workers=1, status=None)
    assert site.record("ana/main")["problem"] == "ex2"
    pipeline("grade", "--dropped", "-o", "notas")
    assert [each["score"] for each in results_in(tmp_path / "notas")["submissions"]] == [100, 100]


def test_the_same_exercise_in_another_language_replaces_the_feedback(site):
    write_problems(site)
    graded(site, "ana/ex1.py", RIGHT_PYTHON)
    graded(site, "ana/ex1.c", WRONG)
    assert current(site, "ana") == [("ana/ex1.c", "WA")]
    assert "ex1.c" in (site.outbox / "ana/ex1/feedback.txt").read_text()
    graded(site, "ana/ex1.zip", zipped({"ex1.c": SUM}))
    assert current(site, "ana") == [("ana/ex1.zip", "AC")]

    for name, content in {"ex1.pdf": "%PDF-", "ex1.py": RIGHT_PYTHON, "ex1.c": WRONG}.items():
        graded(site, f"bia/{name}", content)
    assert current(site, "bia") == [("bia/ex1.c", "WA"), ("bia/ex1.pdf", None)]


def test_a_header_or_another_exercise_replaces_nothing(site):
    write_problems(site)
    graded(site, "ana/ex1.h", "#define ONE 1\n")
    graded(site, "ana/ex1.c", '#include "ex1.h"\n' + SUM)
    graded(site, "ana/ex1.h", "#define ONE 2\n")
    graded(site, "bia/main.py", RIGHT_PYTHON)
    graded(site, "bia/main.c", PRODUCT)
    assert current(site, "ana") == [("ana/ex1.c", "AC"), ("ana/ex1.h", "AC")]
    assert current(site, "bia") == [("bia/main.c", "AC"), ("bia/main.py", "AC")]


def test_a_conflict_copy_replaces_nothing_and_alone_is_a_blank(site, tmp_path):
    write_problems(site)
    graded(site, "ana/ex1.c", SUM)
    copies = [
        "ana/ex1.sync-conflict-20260914-101500-ABCDEFG.c",
        "ana/ex1 (Cópia em conflito de Ana 2026-09-14).c",
        "bia/ex1 (conflicted copy 2026-09-14 101500).c",
    ]
    write_tree(site.inbox, dict.fromkeys(copies, WRONG) | {"caio/ex1.c:Zone.Identifier": "[Zone]"})
    pipeline("run", run_programs=True, settle=0, status=1)
    assert all("a sync tool made this copy" in job["reason"] for job in site.jobs()[1:])
    assert len(site.jobs()) == 4
    copy = "ex1 (PC (2)'s conflicted copy 2026-09-14).c"
    graded(site, "davi/ex1.zip", zipped({"ex1.c": WRONG, copy: SUM}))
    assert scores(tmp_path / "notas") == {"ana": 100, "bia": None, "caio": 0, "davi": 0}
    pipeline("grade", "--dropped", "-o", "both", status=1)
    ana, *_ = results_in(tmp_path / "both")["students"]
    assert ana["score"] == 50
