import io
import tarfile
import unicodedata
import zipfile

import pytest

from pipeline import UsageError, grade
from tests.support.command import LOTERIA, LOTERIA_ANSWER, write_tree
from tests.support.grading import TWO_TESTS, under, verdicts, zipped

LAYOUTS = [
    ("data/secret/{}.in", "data/secret/{}.ans"),
    ("{}.in", "{}.out"),
    ("{}.in", "{}.in.out"),
    ("p/1/{}.in", "p/1/{}.sol"),
    ("p/10/in{}", "p/10/out{}"),
    ("p/test{}/in", "p/test{}/out"),
    ("p/teste{}/entrada", "p/teste{}/saída"),
    ("p.i{}", "p.o{}"),
    ("input/A_{}", "output/A_{}"),
    ("tests/input/test-{}", "tests/output/test-{}"),
    ("in/inFaith{}.txt", "out/outFaith{}.txt"),
    ("INPUT{}.TXT", "OUTPUT{}.TXT"),
    ("caso_{}.txt", "caso_{}_saida.txt"),
]
STRAYS = dict.fromkeys(["p/in~", "limits", "p/points", "__MACOSX/._1.in", "README.md"], "x")


def tarred(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return packed.getvalue()


def outcomes(results):
    return [(test.name, test.verdict) for test in results.submissions[0].tests]


@pytest.mark.parametrize(("given", "answer"), LAYOUTS)
@pytest.mark.parametrize("form", ["t", "t.zip", "t.tar.gz"])
def test_every_layout_in_every_container(tmp_path, given, answer, form):
    files = dict(STRAYS)
    for number, key in ((10, "wrong"), (2, LOTERIA_ANSWER)):
        files |= {given.format(number): LOTERIA, answer.format(number): key}
    packed = {
        "t": under("t", files),
        "t.zip": {form: zipped(files)},
        "t.tar.gz": {form: tarred(files)},
    }
    write_tree(tmp_path, packed[form])
    results = grade(tests=form, problem="loteria")
    assert [verdict for _, verdict in outcomes(results)] == ["AC", "WA"]
    assert results.unpaired == []


def test_a_vpl_file(tmp_path):
    cases = 'Case = um\r\ninput=1 2\r\n3\r\noutput="6\r\n"\r\n\r\n'
    cases += "case=dois\ngrade reduction=9%\ninput= 4\noutput=4"
    write_tree(tmp_path, {"t/vpl_evaluate.cases": cases, "ana/um.out": "6", "ana/dois.out": "5"})
    assert outcomes(grade(["ana"], tests="t")) == [("dois", "WA"), ("um", "AC")]


def test_a_bad_test_or_key_never_fails_a_student(tmp_path):
    tests = TWO_TESTS | {
        "2.out": "1\n",
        "3.in": "1 1 1\n",
        "3.out": "",
        "4.out": "",
        "5.in": LOTERIA,
    }
    answers = {"1.out": LOTERIA_ANSWER, "2.txt": "1 3", "respostas/loteria_5.out": LOTERIA_ANSWER}
    write_tree(tmp_path, under("loteria", tests) | under("ana", answers))
    results = grade(["ana"], tests="loteria")
    (suite,) = results.problems
    assert outcomes(results) == [("1", "AC"), ("2", "AC"), ("5", "AC")]
    assert results.submissions[0].score == 100
    assert ([t.name for t in suite.invalid], [t.name for t in suite.wrong_keys]) == (["3"], ["2"])
    assert results.unpaired == ["4.out", "5.in"]


def test_an_unknown_problem_is_graded_by_its_own_keys(tmp_path):
    tests = {"a/1.in": "?", "a/1.out": "x", "b/1.in": "?", "b/1.out": "y", "c.in": "?"}
    write_tree(tmp_path, under("t", tests) | {"ana/mine/a/1.out": "x", "ana/1.out": "y"})
    results = grade(["ana"], tests="t")
    assert (outcomes(results), results.unpaired) == ([("a/1", "AC"), ("b/1", "NO")], ["c.in"])
    with pytest.raises(UsageError, match="no name says its problem"):
        grade(tests="t")


def test_entries_that_point_outside_links_and_twins_are_listed(tmp_path):
    secret = write_tree(tmp_path, {"secret": LOTERIA}) / "secret"
    hostile = {"../3.in": LOTERIA, str(tmp_path / "4.in"): LOTERIA, "./2.out": "1 3 \n"}
    write_tree(tmp_path, {"loteria.tgz": tarred(TWO_TESTS | hostile, [("5.in", str(secret))])})
    results = grade(tests="loteria.tgz")
    assert outcomes(results) == [("1", "AC"), ("2", "AC")]
    reasons = [line.rpartition(": ")[2] for line in results.skipped]
    assert reasons == ["it points outside the archive"] * 2 + [
        "a later entry with the same name was used",
        "it is a link or a device",
    ]
    assert not (tmp_path / "4.in").exists()


@pytest.mark.parametrize(
    ("name", "raw"),
    [
        ("João Conceição", "João Conceição".encode("cp850")),
        ("José Muñoz", "José Muñoz".encode("cp437")),
        ("João Conceição", unicodedata.normalize("NFD", "João Conceição").encode()),
    ],
)
def test_names_in_old_code_pages_and_nfd(tmp_path, name, raw):
    archive = zipped({"#" * len(raw) + "\\1.out": LOTERIA_ANSWER, "z/1.out": ""})
    write_tree(tmp_path, {"c.zip": archive.replace(b"#" * len(raw), raw), **under("t", TWO_TESTS)})
    assert list(verdicts(grade(class_="c.zip", tests="t"))) == [name, "z"]


def flagged(archive, offset, value):
    """With one byte of the first entry's central header changed."""
    data = bytearray(archive)
    data[data.index(b"PK\x01\x02") + offset] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "content", "limit", "said"),
    [
        ("t.zip", flagged(zipped(TWO_TESTS), 8, 1), {}, "encrypted"),
        ("t.zip", flagged(zipped(TWO_TESTS), 10, zipfile.ZIP_BZIP2), {}, "compression method"),
        ("t.zip", flagged(zipped(TWO_TESTS), 24, 1), {}, "damaged"),  # it lies about its size
        ("t.zip", zipped(TWO_TESTS)[:-30], {}, "damaged"),
        ("t.tgz", tarred(TWO_TESTS)[:-30], {}, "damaged"),
        ("t.zip", b"not an archive", {}, "not a zip, tar or tar.gz"),
        ("t.zip", zipped(TWO_TESTS), {"ENTRIES": "3"}, "more than 3 entries"),
        ("t.zip", zipped({"1.in": bytes(3 << 20)}), {"SIZE": "1MiB"}, "max_archive_size"),
        ("t.tgz", tarred({"1.in": bytes(3 << 20)}), {"SIZE": "1MiB"}, "max_archive_size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_clearly(tmp_path, monkeypatch, name, content, limit, said):
    for key, value in limit.items():
        monkeypatch.setenv(f"PIPELINE_MAX_ARCHIVE_{key}", value)
    write_tree(tmp_path, {name: content})
    with pytest.raises(UsageError, match=said):
        grade(tests=name, problem="loteria")
