import io
import struct
import subprocess
import tarfile
import unicodedata
import zipfile
import zlib
from pathlib import Path

import pytest

from pipeline import UsageError
from pipeline.archives.isolation import unpack
from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.links import with_links_followed
from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.pruning import Pruning
from tests.support.command import pipeline, write_tree
from tests.support.grading import tarred, zipped

FILES = {"exercício/ação.c": b"int main() {}\n" * 9000, "leia.txt": b"oi"}
LIMITS = ArchiveLimits(entries=100, size=1 << 20, depth=3)


def tree_of(data, limits=LIMITS):
    Path("packed").write_bytes(data)
    return unpack("packed", "x.zip", Path.cwd(), limits, Pruning()).tree


def contents(tree):
    return {name: Path(path).read_bytes() for name, path in tree.files.items()}


def packed_by_7z(*options):
    folder = write_tree(Path("source"), FILES)
    command = ["7z", "a", *options, "../made.bin", "."]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, env={"LC_ALL": "C.UTF-8"})
    return Path("made.bin").read_bytes()


def rar(files):
    """Version 5, with the files stored as they are. No free program writes this format."""

    def number(value):
        groups = [value >> shift & 0x7F for shift in range(0, value.bit_length() or 1, 7)]
        return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])

    def block(*fields):
        body = b"".join(each if isinstance(each, bytes) else number(each) for each in fields)
        body = number(len(body)) + body
        return struct.pack("<I", zlib.crc32(body)) + body

    packed = b"Rar!\x1a\x07\x01\x00" + block(1, 0, 0)
    for name, data in files.items():
        checksum, raw = struct.pack("<I", zlib.crc32(data)), name.encode()
        packed += block(2, 2, len(data), 4, len(data), 0o100644, checksum, 0, 1, len(raw), raw)
        packed += data
    return packed + block(5, 0, 0)


@pytest.mark.parametrize(
    "data",
    [
        *(zipped(FILES, method) for method in (0, 8, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)),
        *(tarred(FILES, compression=each) for each in ("", "gz", "bz2", "xz")),
        rar(FILES),
    ],
    ids=lambda data: data[:4].hex(),
)
def test_each_format_gives_the_same_files(data):
    assert contents(tree_of(data)) == FILES


@pytest.mark.needs("7z")
@pytest.mark.parametrize("options", ["-t7z", "-tzip -mm=Deflate64", "-tzip -mm=PPMd"])
def test_what_7_zip_writes(options):
    assert contents(tree_of(packed_by_7z(*options.split()))) == FILES


@pytest.mark.needs("7z")
@pytest.mark.parametrize("options", ["-t7z -px", "-t7z -px -mhe=on", "-tzip -px"])
def test_a_password_is_named_as_the_cause(options):
    with pytest.raises(UsageError, match="it is encrypted"):
        tree_of(packed_by_7z(*options.split()))


@pytest.mark.needs("7z")
def test_a_changed_byte_under_deflate64_is_noticed():
    data = bytearray(packed_by_7z("-tzip", "-mm=Deflate64"))
    data[zipfile.ZipFile("made.bin").getinfo("exercício/ação.c").header_offset + 55] ^= 1
    with pytest.raises(UsageError, match="damaged"):
        tree_of(bytes(data))


def test_without_libarchive_only_the_file_that_needs_it_suffers(tmp_path, monkeypatch):
    answer = {"1.out": b"2"}
    work = {"c/ana.rar": rar(answer), "c/bia.zip": zipped(answer, zipfile.ZIP_LZMA)}
    write_tree(tmp_path, work | {"t/1.in": "1", "t/1.out": "2"})
    monkeypatch.setenv("LIBARCHIVE", str(tmp_path / "no-such-library.so"))
    said = pipeline("grade", "--class", "c", "--tests", "t", "-o", "out", status=1).stdout
    assert "ana.rar: reading it needs libarchive" in said
    assert "bia,,exercise,AC" in Path("out/grades.csv").read_text()


@pytest.mark.parametrize(
    "name", ["x.ZIP", "x.7z", "x.rar", "x.tar.xz", "x.tar-1.gz", "x.tar (2).gz"]
)
def test_names_of_archives(name):
    assert is_archive(name) and without_archive_suffix(name) == "x"


@pytest.mark.parametrize(
    ("name", "raw"),
    [
        ("João Conceição", "João Conceição".encode("cp850")),
        ("José Muñoz", "José Muñoz".encode("cp437")),
        ("João Conceição", unicodedata.normalize("NFD", "João Conceição").encode()),
    ],
)
def test_names_in_old_code_pages_and_nfd(name, raw):
    archive = zipped({"#" * len(raw) + "\\1.out": ""}).replace(b"#" * len(raw), raw)
    assert list(tree_of(archive).files) == [f"{name}/1.out"]


@pytest.mark.parametrize(("written_for", "name"), [(b"a??o.c", "ação.c"), (b"old.c", "a??o.c")])
def test_the_unicode_path_field_counts_unless_it_is_stale(written_for, name):
    info = zipfile.ZipInfo("a??o.c")
    field = struct.pack("<BI", 1, zlib.crc32(written_for)) + "ação.c".encode()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert list(tree_of(zipped({info: ""})).files) == [name]


def flagged(archive, offset, value):
    """With one byte of the first entry's central header changed."""
    data = bytearray(archive)
    data[data.index(b"PK\x01\x02") + offset] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (flagged(zipped(FILES), 10, zipfile.ZIP_BZIP2), "damaged"),
        (flagged(zipped(FILES), 24, 1), "damaged"),  # it lies about its size
        (zipped(FILES)[:-30], "damaged"),
        (tarred(FILES)[:-5], "damaged"),
        (tarred(FILES, compression="xz")[:-30], "damaged"),
        (rar(FILES)[:999], "damaged"),
        (b"not an archive", "not a zip, tar, 7z or RAR"),
        (zipped(dict.fromkeys(map(str, range(101)), "")), "more than 100 entries"),
        (zipped({"a": bytes(3 << 20)}), "max_archive_size"),
        (zipped({"a": bytes(3 << 20)}, zipfile.ZIP_BZIP2), "max_archive_size"),
        (tarred({"a": bytes(3 << 20)}), "max_archive_size"),
        (rar({"a": bytes(2 << 20)}), "max_archive_size"),
        (tarred({"a" * 5000: ""}), "more than 4096 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_clearly_and_leaves_nothing(tmp_path, data, said):
    with pytest.raises(UsageError, match=said):
        tree_of(data)
    assert [path.name for path in tmp_path.iterdir()] == ["packed"]


def test_entries_that_point_outside_links_and_twins_are_listed(tmp_path):
    secret = write_tree(tmp_path, {"secret": "x"}) / "secret"
    files = {"a": "1", "./a": "2", "../b": "", str(tmp_path / "c"): ""}
    links = [("d", str(secret)), ("e", "../secret"), ("f", "f"), ("g/h", "..")]
    tree = with_links_followed(tree_of(tarred(files, links)), 100)
    assert contents(tree) == {"a": b"2"} and not (tmp_path / "c").exists()
    assert [line.rpartition(": ")[2] for line in tree.skipped("x")] == [
        "a later entry with the same name was used",
        *["it points outside the archive"] * 2,
        *["it is a link or a device"] * 4,
    ]


def test_links_that_point_inside_are_followed():
    links = [("b/2", "../a/1"), ("b/3", "2"), ("c", "b")]
    tree = with_links_followed(tree_of(tarred({"a/1": "x"}, links)), 100)
    assert contents(tree) == dict.fromkeys(["a/1", "b/2", "b/3", "c/2", "c/3"], b"x")


def test_a_hard_link_is_followed(tmp_path):
    (write_tree(tmp_path, {"d/a/1": "x"}) / "d/2").hardlink_to("d/a/1")
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add("d")
    assert contents(with_links_followed(tree_of(packed.getvalue()), 100)) == {
        "d/2": b"x",
        "d/a/1": b"x",
    }


def test_links_cannot_multiply_past_the_limit():
    links = [(f"{level + 1}/{n}", f"../{level}") for level in range(6) for n in range(9)]
    with pytest.raises(UsageError, match="its links lead to more than 100"):
        with_links_followed(tree_of(tarred({"0/a": "x"}, links)), 100)
