"""Students drop their work in their own folders, and the teacher grades what was dropped."""

import csv
import json
import os
import time
from datetime import date, datetime

import pytest

from tests.support.command import LOTERIA_ANSWER, pipeline, wait_for, write_tree
from tests.support.grading import under, zipped
from tests.support.lab import (
    ENDLESS,
    PROBLEMS,
    PRODUCT,
    SECRET,
    SUM,
    WRONG,
    verdict_on,
    write_problems,
)

pytestmark = pytest.mark.needs("sandbox", "gcc")


@pytest.fixture
def lab(site):
    write_problems(site)
    site.start(run_programs=True)
    return site


def grades(*flags, status=1):
    pipeline("grade", "--dropped", "-o", "notas", *flags, status=status)
    with open("notas/results.json") as file:
        return {each["name"]: each["grade"] for each in json.load(file)["students"]}


def test_a_drop_is_graded_on_the_problems_folder_and_shows_only_what_its_author_may_see(lab):
    assert verdict_on(lab, "ana/ex1.c", WRONG) == "WA"
    assert "expected '5', got '-2'" in (lab.outbox / "ana/ex1/feedback.txt").read_text()
    for path in filter(os.path.isfile, (lab.outbox / "ana").rglob("*")):
        assert SECRET.encode() not in path.read_bytes(), path
    assert SECRET not in (lab.outbox / "pipeline.jsonl").read_text()

    assert verdict_on(lab, "ana/ex1.c", SUM) == "AC"
    assert verdict_on(lab, "ana/Questao 02_final.c", PRODUCT) == "AC"
    assert verdict_on(lab, "ana/main.c", PRODUCT) == "AC"
    assert verdict_on(lab, "ana/ex7.c", SUM) == "unknown-problem"
    assert verdict_on(lab, "bia/lista.zip", zipped({"q1.c": SUM, "q2.c": WRONG})) == "WA"
    assert (lab.record("ana/main")["problem"], lab.record("bia/lista")["submissions"]) == ("ex2", 2)
    (earlier,) = lab.outbox.glob("_archive/*/*.superseded/ana/ex1.json")
    assert json.loads(earlier.read_text())["verdict"] == "WA"


def test_exercises_change_with_no_restart_and_a_broken_one_spoils_no_other(lab):
    assert verdict_on(lab, "ana/ex2.c", SUM) == "WA"
    write_problems(lab, {"ex2/1.out": "5\n", "ex3/1.in": "1 1\n", "ex3/solution.c": "int segredo("})
    assert verdict_on(lab, "ana/ex2.c", SUM) == "AC"
    assert verdict_on(lab, "ana/ex3.c", SUM) == "JE"
    assert "ex3" in lab.events("broken exercise")[0]["reason"]
    assert "segredo" not in (lab.outbox / "ana/ex3/results.json").read_text()
    assert verdict_on(lab, "ana/main.c", SUM) == "AC"
    write_problems(lab, {"ex3/solution.c": SUM})
    assert verdict_on(lab, "ana/ex3.c", SUM) == "AC"


def test_what_is_dropped_sets_none_of_its_own_rules(lab):
    own = {"tests/1.in": "1 1\n", "tests/1.out": "-1\n", "main.c": WRONG}
    rules = {"exercise.toml": "presentation_credit = 1", "checker.py": "exit(42)"}
    assert verdict_on(lab, "ana/ex1.zip", zipped(own | rules)) == "WA"
    assert verdict_on(lab, "loteria_ana.zip", zipped(own)) == "WA"
    teachers = {"tests/1.in": "1 1\n", "tests/1.out": "-1\n", "ana/a.c": WRONG, "bia/b.c": WRONG}
    assert verdict_on(lab, "ex1_turma.zip", zipped(teachers)) == "AC"


def test_what_a_share_an_editor_and_an_ide_leave_gets_no_record(site):
    write_problems(site)
    left = ["@eaDir/x.c", "#recycle/ana/ex1.c", "ana/.ex1.c.swp", "ana/ex1.o", "ana/ex1.exe"]
    write_tree(site.inbox, dict.fromkeys(left, SUM) | {"ana/ex1": b"\x7fELF\2", "ana/ex2.c": ""})
    write_tree(site.inbox, {"ana/ex1.c___jb_tmp___": SUM})
    (site.inbox / "bia").mkdir()
    site.start(run_programs=True, tidy_after=0.1)
    (site.inbox / "ana/ex1.c___jb_tmp___").rename(site.inbox / "ana/ex1.c")
    assert site.record("ana/ex1")["verdict"] == "AC"
    site.pass_a_scan()
    site.wait_until_idle()
    assert len(site.jobs()) == 2 and (site.inbox / "bia").is_dir()


def test_a_flood_waits_its_turn_on_one_pool_and_status_shows_it(site):
    write_problems(site)
    daemon = site.start("--run-programs", time_limit=0.5, workers=2, extra_workers=1)
    for number in range(30):
        site.drop(f"eva/ex2_v{number}.c", ENDLESS)
    for number in range(3):
        site.drop(f"ex2_turma{number}.zip", zipped({"a/a.c": ENDLESS, "b/b.c": ENDLESS + " "}))
    wait_for(lambda: not os.listdir(site.inbox / "eva"))
    before = len(site.events("job"))
    assert verdict_on(site, "ana/ex1.c", SUM) == "AC"
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER
    assert len(site.events("job")) - before < 12
    workers = [each for each in daemon.children() if "watch" in each.cmdline()]
    assert len(workers) <= 4  # two, the extra one, and one for small files
    first = json.loads(pipeline("status", "--json").stdout)["queue"][0]
    assert first["sender"] == "eva" and first["waiting"] > 10

    deadline = datetime.now().isoformat()  # her turn comes later, but she was in time
    daemon.kill()
    pipeline("grade", "--dropped", "--deadline", deadline, "-o", "notas", status=1, time_limit=0.1)
    with open("notas/grades.csv", encoding="utf-8-sig") as file:
        assert any("eva" in row and "TLE" in row for row in csv.reader(file))


def test_the_gradebook_takes_each_last_drop_by_the_deadline(lab):
    (lab.inbox / "duda").mkdir()
    for name, content in [
        ("ana/ex1.c", WRONG),
        ("ana/ex1_final.c", SUM),
        ("ana/main.c", PRODUCT),
        ("bia/lista.zip", zipped({"ex1.c": SUM, "ex2.c": PRODUCT})),
        ("bia/ex2.c", WRONG),
        ("caio/ex1.pdf", b"%PDF-1.4\n\0"),
        ("eva/ex1.c", SUM),
    ]:
        verdict_on(lab, name, content)
    forged = lab.record("eva/ex1") | {"input": "duda/ex1.c", "id": "forged"}
    verdict_on(lab, "caio/forged.json", json.dumps(forged))
    deadline = datetime.now().isoformat()
    write_tree(lab.root, {"old.c": PRODUCT})
    os.utime("old.c", (time.time() - 9999,) * 2)
    os.rename("old.c", lab.inbox / "eva/ex2.c")
    assert lab.record("eva/ex2")["verdict"] == "AC"
    verdict_on(lab, "eva/ex1.c", WRONG)

    on_time = {"ana": 100, "bia": 50, "caio": None, "duda": 0, "eva": 50}
    assert grades("--deadline", deadline) == on_time
    assert "not counted: ex2.c (" in (lab.root / "notas/feedback/eva.txt").read_text()
    assert grades("--deadline", deadline, "--late", 20) == on_time | {"eva": 90}
    assert grades("--deadline", deadline, "--grace", 60)["eva"] == 50  # her wrong ex1 counts too
    assert "not counted" not in (lab.root / "notas/feedback/eva.txt").read_text()
    write_tree(lab.root, {"a.csv": "student,deadline\nbia,9999-01-01\n"})
    early = grades("--deadline", "2020-01-01", "--adjust", "a.csv", "--grace", 5)
    assert (early["ana"], early["bia"]) == (0, 50)
    assert grades("-p", "ex2") == {"ana": 100, "bia": 0, "caio": None, "duda": 0, "eva": 100}


def calling(function):
    return '#include "util.h"\n' + SUM.replace("a + b", f"{function}(a, b)")


def part(function, expression):
    return {
        "util.h": f"int {function}(int, int);",
        "util.c": f"int {function}(int a, int b) {{ return {expression}; }}",
    }


def test_no_later_drop_takes_marks_from_a_right_program(lab):
    drops = [
        ("zips/lista.zip", zipped({"ex1.c": calling("soma"), **part("soma", "a + b")})),
        ("zips/lista.zip", zipped({"ex2.c": calling("vezes"), **part("vezes", "a * b")})),
        ("parts/ex1.py", "from ex1_partes import soma\nprint(soma())"),
        ("parts/ex1_partes.py", "ler = input().split()\ndef soma(): return sum(map(int, ler))"),
        ("parts/ex2.c.txt", PRODUCT),
        ("reuse/ex1.c", WRONG),
        ("reuse/main.c", SUM),
        ("reuse/main.c", PRODUCT),
        ("reuse/main.c", SUM.replace("a + b", "5")),  # by chance it passes a test of ex1
        ("rules/ex1.zip", b"PK\3\4 damaged"),
        ("rules/ex1.c", WRONG),
        ("rules/ex2.zip", zipped({"ex2.c": PRODUCT, "checker.py": "exit(42)"})),
    ]
    for name, content in drops:
        verdict_on(lab, name, content)
    lab.drop("rules/ex1.py", "")
    assert grades() == {"parts": 100, "reuse": 100, "rules": 50, "zips": 100}

    verdict_on(lab, "nameless/main.c", SUM)
    deadline = datetime.now().isoformat()
    verdict_on(lab, "nameless/ex1.c", WRONG)
    verdict_on(lab, "nameless/lista.zip", zipped({"primeiro.c": SUM, "outro.c": PRODUCT}))
    assert grades("--deadline", deadline, "--late", 20)["nameless"] == 90


def test_a_path_that_names_a_list_decides_between_two_with_the_same_exercises(site):
    swapped = {
        name.replace("ex1", "ex0").replace("ex2", "ex1"): PROBLEMS[name] for name in PROBLEMS
    }
    write_problems(site, under("lista1", PROBLEMS) | under("lista2", swapped))
    site.start(run_programs=True)
    assert verdict_on(site, "ana/entrega.zip", zipped({"lista1/ex1.c": SUM})) == "AC"
    assert verdict_on(site, "ana/lista2_ex1.c", PRODUCT) == "AC"
    assert verdict_on(site, "bia/ex1.c", SUM) == "two-problems"
    assert "lista1/ex1 or lista2/ex1" in (site.outbox / "bia/ex1.err").read_text()
    assert verdict_on(site, "bia/main.c", SUM) == "unknown-problem"
    assert grades("-p", "lista1") == {"ana": 50, "bia": 50}
    assert grades("-p", "lista2") == {"ana": 50, "bia": 50}  # main.c solves its ex0
    assert grades("--tests", "problems/lista1") == {"ana": 50, "bia": 50}


def test_a_program_can_be_dropped_a_file_at_a_time_and_since_leaves_out_earlier_drops(lab):
    assert verdict_on(lab, "ana/ex2.c", PRODUCT) == "AC"
    header, source = part("soma", "a + b").values()
    verdict_on(lab, "ana/soma.c", source)
    since = datetime.now().isoformat()
    assert verdict_on(lab, "ana/ex1.c", calling("soma")) == "CE"
    assert verdict_on(lab, "ana/util.h", header) == "AC"
    assert [lab.record("ana/util")[key] for key in ("problem", "part_of")] == ["ex1", "ana/ex1.c"]
    assert grades(status=0) == {"ana": 100}
    assert grades("--since", since) == {"ana": 50}
    assert grades("--since", f"{date.today()}", status=0) == {"ana": 100}


def test_a_drop_for_an_exercise_with_no_weight_gets_its_feedback(lab):
    write_problems(lab, {"lista/ex8/exercise.toml": "weight = 0", "lista/ex8/solution.c": SUM})
    write_problems(lab, under("lista", {"ex8/1.in": "1 1", "ex9/1.in": "1 1", "ex9/1.out": "2"}))
    assert verdict_on(lab, "ana/ex8.c", SUM) == "AC"


def test_a_program_in_a_text_counts_though_the_solution_answered_it_as_an_input(site):
    write_problems(site, {"ex1/1.in": "2 3\n", "ex1/solution.c": SUM})
    write_tree(site.inbox, {"ana/ex1.txt": SUM})
    pipeline("run", "--run-programs", settle=0)
    assert site.record("ana/ex1")["status"] == "solved"
    assert grades(status=0) == {"ana": 100}


def test_work_that_the_daemon_has_not_taken_or_has_lost_is_a_blank(site):
    write_problems(site, {name: text for name, text in PROBLEMS.items() if name.startswith("ex1")})
    write_tree(site.inbox, {"ana/ex1.c": SUM, "bia/ex1.c": SUM})
    pipeline("run", "--run-programs", settle=0)
    (site.outbox / site.record("bia/ex1")["original"]).write_text(PRODUCT)
    site.drop("caio/ex1.c", SUM)
    assert grades() == {"ana": 100, "bia": None, "caio": None}


@pytest.mark.parametrize(
    "flags, said",
    [
        (["--dropped", "--deadline", "amanhã"], "is not a time"),
        (["--deadline", "10:30", "--tests", "."], "needs --dropped"),
        (["--since", "10:30", "--tests", "."], "--since needs --dropped"),
        (["--dropped", "--since", "2027-03-09", "--deadline", "2027-03-08"], "is after --deadline"),
        (["--dropped", "--class", "."], "takes the place"),
        (["--dropped", "--late", "10"], "needs --deadline"),
        (["--dropped", "--deadline", "2027-03-08 9:30"], "is not a folder"),
    ],
)
def test_wrong_usage_names_its_cause(flags, said):
    assert said in pipeline("grade", "-o", "notas", *flags, status=2).stderr
