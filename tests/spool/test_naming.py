import hashlib
import os

from pipeline import Record
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.daemon import numbered_input
from tests.support.grading import TWO_TESTS, zipped


def drop_and_run(site, name, content, status=0):
    site.drop(name, content)
    pipeline("run", settle=0, status=status)


def visible(site):
    own = ("_archive", ".work", "pipeline.jsonl")
    paths = (path.relative_to(site.outbox) for path in site.outbox.rglob("*") if path.is_file())
    return sorted(str(path) for path in paths if path.parts[0] not in own)


def test_the_record_says_what_happened(site):
    drop_and_run(site, "week3/loteria_01.txt", LOTERIA)
    record = Record.model_validate_json((site.outbox / "week3/loteria_01.json").read_bytes())
    assert (record.input, record.problem, record.cases) == ("week3/loteria_01.txt", "loteria", 2)
    assert record.sha256 == hashlib.sha256(LOTERIA).hexdigest()
    assert (site.outbox / record.original).read_bytes() == LOTERIA
    assert site.answer("week3/loteria_01") == LOTERIA_ANSWER


def test_a_name_dropped_again_moves_the_old_result_to_the_archive(site):
    drop_and_run(site, "tenta.in", "1 x\n0\n", status=1)
    assert "tenta.in:1:3: error[not-an-integer]" in (site.outbox / "tenta.err").read_text()
    for number in (1, 2):
        drop_and_run(site, "tenta.in", numbered_input(number)[0])
    assert visible(site) == ["tenta.json", "tenta.out"] and site.answer("tenta") == b"2\n"
    old = sorted(path.name for path in site.outbox.glob("_archive/*/*.superseded/*"))
    assert old == ["tenta.err", "tenta.json", "tenta.json", "tenta.out"]


def test_the_later_of_two_inputs_keeps_its_extension(site):
    for number, name in enumerate(["tenta.in", "tenta.txt", "tenta", "tenta.txt"]):
        drop_and_run(site, name, numbered_input(number)[0])
    answers = [site.answer(stem) for stem in ("tenta", "tenta.txt", "tenta~2")]
    assert answers == [b"0\n", b"3\n", b"2\n"]


def test_awkward_names_all_get_an_outcome(site):
    names = [
        os.fsdecode(b"tenta_\xe7\xe3o.in"),
        "tenta_" + "x" * 249,
        "tenta_" + "é" * 123 + ".in",
        "tenta\nline.in",
        "-tenta $(x) *.in",
        "_archive/tenta.in",
        "pipeline.jsonl/tenta.in",
        "tenta.in",
        "tenta.txt",
        "tenta.json/1.in",
        "tenta.out/1.in",
        "tenta/" + "d" * 255 + "/1.in",
    ]
    contents = {name: numbered_input(number)[0] for number, name in enumerate(names)}
    write_tree(site.inbox, contents)
    assert pipeline("run").stdout.startswith(f"{len(names)} files: {len(names)} solved")
    answers = [(site.outbox / name).read_bytes() for name in visible(site) if name.endswith(".out")]
    assert sorted(map(int, answers)) == list(range(len(names)))
    assert "tenta_\\xe7\\xe3o.in" in [job["input"] for job in site.jobs()]


def test_a_file_of_the_users_is_archived_rather_than_overwritten(site):
    write_tree(site.outbox, {"tenta.out": "mine", "loteria.json": "mine too"})
    site.drop("loteria.in")
    drop_and_run(site, "tenta.in", numbered_input(1)[0])
    assert [path.read_text() for path in site.outbox.glob("_archive/**/tenta.out")] == ["mine"]
    assert (site.outbox / "loteria.json").read_text() == "mine too"
    assert site.answer("loteria.in") == LOTERIA_ANSWER


def test_a_folder_of_reports_and_a_mirrored_folder_stay_apart(site):
    for _ in range(2):
        drop_and_run(site, "loteria.zip", zipped(TWO_TESTS))
    drop_and_run(site, "loteria/1.in", LOTERIA)
    assert (site.outbox / "loteria/report.html").exists()
    assert len(list(site.outbox.glob("_archive/*/*.superseded/loteria/report.html"))) == 1
    assert site.answer("loteria_/1") == LOTERIA_ANSWER
