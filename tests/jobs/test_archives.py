"""Archives of inputs, dropped or given to `solve` and `check`."""

import io
import json
import shutil
import signal
import tarfile
import zipfile
from itertools import count
from pathlib import Path

import pytest

from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.daemon import Site, numbered_input
from tests.support.grading import zipped

MIXED = {
    "loteria_01.txt": LOTERIA,
    "semana 2/figurinhas.in": "2 9 7\n0\n",
    "semana 2/figurinhas.txt": "\ufeff1 5\r\n0\r\n",
    "semana 2/tenta_ruim.txt": "2 1 1\n0\n",
    "sem_nome.txt": "1 5\n0\n",
    "enunciado.pdf": b"%PDF-1.4\n\0",
}


def results_under(folder):
    """Each result's content; of a record, the fields that do not tell where or when it was."""
    found = {}
    for path in (each for each in folder.rglob("*") if each.is_file()):
        content = path.read_text().replace("lote.zip/", "lote/")
        if path.suffix == ".json":
            varying = ("id", "original", "received_at", "finished_at", "duration_ms")
            content = {k: v for k, v in json.loads(content).items() if k not in varying}
        found[str(path.relative_to(folder))] = content
    return found


def test_each_member_gets_what_it_would_have_got_alone(site, tmp_path):
    write_tree(tmp_path / "alone/lote", dict(sorted(MIXED.items())))
    loose = pipeline("run", "--inbox", "alone", "--outbox", "loose", settle=0, workers=1, status=1)
    site.drop("lote.zip", zipped(MIXED | {"__MACOSX/._loteria_01.txt": "x", "Thumbs.db": "x"}))
    assert pipeline("run", status=1).stdout == loose.stdout
    ours, theirs = (results_under(each / "lote") for each in (site.outbox, tmp_path / "loose"))
    namesakes = [name for name in {*ours, *theirs} if "figurinhas" in name]  # the first is plain
    assert {k: v for k, v in ours.items() if k not in namesakes} == {
        k: v for k, v in theirs.items() if k not in namesakes
    }
    assert site.answer("lote/semana 2/figurinhas") == b"7 9\n9 7\n"
    assert site.answer("lote/semana 2/figurinhas.txt") == b"5\n"

    record = site.record("lote")
    assert (record["status"], record["counts"]) == (
        "solved",
        {"solved": 3, "rejected": 3, "failed": 0},
    )
    assert site.record("lote/loteria_01")["original"] == record["original"]
    logged = [job["record"] for job in site.jobs()]
    assert logged[-1] == "lote.json" and len(logged) == 7
    assert all((site.outbox / each).exists() for each in logged)
    state = json.loads(pipeline("status", "--json").stdout)
    assert (state["solved"], state["rejected"]) == (3, 3)


def test_the_name_of_an_archive_or_of_one_inside_it_gives_the_problem(site):
    with tarfile.open(site.inbox / "Loteria (2).tar.gz", "w:gz") as archive:
        for name, content in {"01.txt": LOTERIA, "tenta.zip": zipped({"1.in": "1 7\n0\n"})}.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    pipeline("run", settle=0)
    assert site.answer("Loteria (2)/01") == LOTERIA_ANSWER
    assert site.answer("Loteria (2)/tenta/1") == b"7\n"


def test_a_member_that_crashes_hangs_or_is_too_large_costs_only_itself(site):
    site.add_tricks()
    members = {f"{n}.in": f"{n}\n" for n in range(20)}
    members |= {"3.in": "die\n", "9.in": "wait\n", "12.in": "raise\n", "15.in": "x" * 9000}
    site.drop("trick.zip", zipped(members))
    said = pipeline("run", job_timeout=0.5, max_input_size=8000, status=3).stdout
    assert said == "20 files: 16 solved, 0 graded, 1 rejected, 3 failed\n"
    reasons = {3: "its worker died", 9: "job_timeout", 12: "ZeroDivision", 15: "max_input_size"}
    for number, reason in reasons.items():
        assert reason in (site.outbox / f"trick/{number}.err").read_text()
        assert not (site.outbox / f"trick/{number}.out").exists()
    assert site.answer("trick/10") == b"10\n"


def test_an_entry_that_cannot_be_read_or_named_costs_only_itself(site):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("good.in", "../outside.in", "d" * 300 + "/long.in", "d/" * 900 + "deep.in"):
            archive.writestr(name, "1 7\n0\n")
        archive.writestr("spoilt.in", "1 123456\n0\n")
        archive.writestr("inner.zip", "no zip")
        link = zipfile.ZipInfo("link.in")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "good.in")
    site.drop("tenta.zip", packed.getvalue().replace(b"123456", b"654321"))
    pipeline("run", status=1)
    reasons = {job["input"]: job.get("reason") for job in site.jobs() if job["status"] != "solved"}
    assert reasons == {
        "tenta.zip/..\\outside.in": "it points outside the archive",
        "tenta.zip/inner.zip": "it is damaged, or is not a zip, tar, 7z or RAR archive",
        "tenta.zip/link.in": "it is a link or a device",
        "tenta.zip/spoilt.in": "it is damaged in the archive; pack it again",
    }
    assert [path.read_text() for path in site.outbox.glob("tenta/**/*.out")] == ["7\n"] * 3
    assert not list(site.root.glob("**/outside*"))


def test_a_large_archive_is_shared_out_and_a_later_one_replaces_it_whole(site):
    site.drop("tenta.zip", zipped({f"{n}.in": numbered_input(n)[0] for n in range(600)}))
    pipeline("run")
    assert [site.answer(f"tenta/{n}") for n in range(600)] == [b"%d\n" % n for n in range(600)]
    site.drop("tenta.zip", zipped({"x.in": ""}))
    pipeline("run", status=1)
    assert sorted(each.name for each in (site.outbox / "tenta").iterdir()) == ["x.err", "x.json"]
    assert site.record("tenta")["status"] == "rejected"
    assert len(list(site.outbox.glob("_archive/*/*.superseded/tenta/*.out"))) == 600


@pytest.mark.parametrize(
    "files",
    [
        {"1.in": LOTERIA, "1.out": LOTERIA_ANSWER},
        {"1.in": LOTERIA, "ana/main.py": "print(1)"},
        {"ana/trabalho.txt": "#include <stdio.h>\nint main() { return 0; }\n"},
        {"Ana_1_assignsubmission_file/1.txt": "1\n"},
        {"ana.zip": zipped({"main.c": "int main() {}"}), "leia.txt": "1"},
        {"enunciado.pdf": "%PDF-"},
        {"ana/01.txt": LOTERIA_ANSWER, "bia/01.txt": "7\n"},
    ],
    ids=[
        "answers",
        "a program",
        "code in a text",
        "a download",
        "inner archives",
        "no inputs",
        "plain",
    ],
)
def test_any_other_archive_is_the_graders(site, files):
    site.drop("loteria.zip", zipped(files))
    pipeline("run", status=None)
    assert site.record("loteria")["counts"] is None


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_both_solved(site):
    with zipfile.ZipFile(site.inbox / "tenta.zip", "w") as archive:
        for number in (1, 2):
            archive.writestr("a.in", numbered_input(number)[0])
    pipeline("run")
    assert [site.answer(stem) for stem in ("tenta/a", "tenta/a~2")] == [b"1\n", b"2\n"]


def test_the_file_that_kept_a_batch_from_being_solved_is_named(site):
    site.drop("loteria.zip", zipped({"1.in": LOTERIA, "2.in": LOTERIA, "2.out": LOTERIA_ANSWER}))
    pipeline("run", status=1)
    assert site.record("loteria")["message"].endswith("batch of inputs, since it holds 2.out")


def test_plain_texts_in_folders_are_inputs_if_one_is_valid(site):
    site.drop("loteria.zip", zipped({"a/01.txt": "7\n", "b/01.txt": LOTERIA}))
    pipeline("run", status=1)
    assert site.answer("loteria/b/01") == LOTERIA_ANSWER


def test_what_a_build_left_in_a_class_counts_against_no_limit(site):
    site.drop("loteria.zip", zipped({"ana/build/big.dat": bytes(99_000), "ana/01.out": "1"}))
    pipeline("run", max_archive_size=9000, status=1)
    assert site.record("loteria")["status"] == "graded"


def test_a_kill_at_any_step_loses_nothing_and_shows_nothing_partial(tmp_path):
    content = zipped({"1.in": numbered_input(1)[0], "a/2.in": ""})
    for step in count(1):
        (root := tmp_path / str(step)).mkdir()
        with Site(root) as site:
            site.drop("tenta.zip", content)
            status = pipeline("run", cwd=root, kill_at=step, status=None).returncode
            assert status in (1, -signal.SIGKILL)
            is_there = (site.outbox / "tenta").exists()
            assert is_there or not (site.outbox / "tenta.json").exists()
            assert not is_there or len(list(site.outbox.glob("tenta/**/*.*"))) == 4
            pipeline("run", cwd=root, status=None)
            assert site.answer("tenta/1") == b"1\n" and (site.outbox / "tenta/a/2.err").exists()
            site.assert_one_outcome_each([content])
        shutil.rmtree(root)
        if status == 1:
            break
    assert step > 20


def test_solve_and_check_take_archives_as_they_take_folders(tmp_path):
    files = {"01.txt": LOTERIA, "a/02.txt": "1 1\n", "01.out": "1\n", "leia.pdf": ""}
    write_tree(
        tmp_path, {"loteria.zip": zipped(files), "tenta.zip": "no zip", "tenta.in": "1 7\n0\n"}
    )
    said = pipeline("solve", "loteria.zip", "tenta.zip", "tenta.in", "-o", "out", status=1).stderr
    assert "loteria.zip/a/02.txt:1:" in said and "tenta.zip: error[unreadable]: it is dam" in said
    assert "skipped as no input: loteria.zip/leia.pdf" in said and "2 of 4 solved" in said
    answers = {each.name: each.read_bytes() for each in Path("out").rglob("*")}
    assert answers == {"01.out": LOTERIA_ANSWER, "tenta.out": b"7\n"}
    assert pipeline("check", "loteria.zip", status=1).stdout == "1 of 2 valid\n"
    assert "need -o DIR" in pipeline("solve", "loteria.zip", status=2).stderr
