import os
import unicodedata

import pytest

from pipeline import Rejected, UsageError
from pipeline.problems.catalog import Catalog
from pipeline.problems.registry import Registry
from pipeline.reading.source import Source
from tests.support.command import LOTERIA, pipeline, write_tree
from tests.support.solving import CATALOG

DOUBLE = """from pipeline import Case, Problem, Sample

class One(Case):
    n: int

class Double(Problem):
    name = "dobro"
    schema = One
    samples = [Sample("2\\n", "4\\n")]

    def solve(self, case):
        return 2 * case.n
"""


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("loteria01.txt", "loteria"),
        ("Teste-TERRAFORMAÇÃO (2).TXT", "terraformacao"),
        (unicodedata.normalize("NFD", "terraformação.in"), "terraformacao"),
        ("tenta.in", "figurinhas"),
        ("Figurinha.txt", "figurinhas"),
        ("loteria/figurinha.txt", "loteria"),
        ("stickers_tenta.in", "figurinhas"),
        ("loteria/3/in1", "loteria"),
        ("loteria/tenta/in1", "figurinhas"),
        ("tenta/lottery.in", "loteria"),
    ],
)
def test_the_name_or_the_nearest_folder_decides(path, problem):
    assert CATALOG.of_file(path, Source(b"")).name == problem


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("lotria.in", "the closest is loteria; the content is valid for loteria"),
        ("loterias.in", "the closest is loteria"),
        ("tetna.in", "the closest is tenta"),
        *((f"{name}.in", "the problems are") for name in ("teste", "entrada", "venda", "bateria")),
        ("loteria_tenta.in", "mentions loteria and figurinhas"),
        ("1.in", "the problems are figurinhas, loteria, terraformacao"),
    ],
)
def test_a_name_is_never_guessed(path, said):
    with pytest.raises(Rejected, match=said):
        CATALOG.of_file(path, Source(LOTERIA))


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (DOUBLE.replace("n: int", "n: int)"), "bad.py:4: SyntaxError"),
        (DOUBLE.replace("schema = One", "schema = Two"), "bad.py:8: NameError"),
        (DOUBLE + "raise SystemExit(1)", "bad.py:13: SystemExit"),
        (DOUBLE.replace("dobro", "x2"), "bad.py:6: Double's name must be letters only"),
        (DOUBLE.replace("def solve", "def answer"), "bad.py:6: Double needs a solve method"),
        (DOUBLE.replace("n: int", "n: dict"), "bad.py:6: One.n cannot be read"),
        ("x = 1", "bad.py: it defines no Problem"),
    ],
)
def test_a_broken_file_is_reported_with_its_line_and_stops_no_other(tmp_path, source, said):
    registry = Registry(write_tree(tmp_path, {"bad.py": source, "good.py": DOUBLE}))
    (fault,) = registry.faults
    assert said in fault
    assert Catalog(registry).named("dobro").name == "dobro"


def test_two_problems_with_one_name_are_both_named(tmp_path):
    registry = Registry(write_tree(tmp_path, {"a.py": DOUBLE, "b.py": DOUBLE}))
    with pytest.raises(UsageError, match=r"a\.py and .*b\.py"):
        Catalog(registry).named("dobro")


def test_a_package_adds_a_problem_through_its_entry_point(tmp_path, monkeypatch):
    files = {
        "course.py": DOUBLE,
        "course-1.dist-info/METADATA": "Name: course\nVersion: 1\n",
        "course-1.dist-info/entry_points.txt": "[contest_pipeline.problems]\ndobro = course:Double",
    }
    monkeypatch.setenv("PYTHONPATH", str(write_tree(tmp_path / "site", files)), prepend=os.pathsep)
    write_tree(tmp_path, {"inbox/dobro.txt": "21\n"})
    pipeline("run")
    assert (tmp_path / "outbox/dobro.out").read_text() == "42\n"


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("2 * case.n", "3 * case.n"), "expected '4', got '6'"),
        (("2 * case.n", "case.m"), "dobro.py:12: AttributeError"),
        (("return 2 * case.n", "print(4)"), "must return or yield"),
        (('"2\\n"', '"x\\n"'), "'x' is not an integer"),
        (("case.n\n", "case.n\n    def generate(self, r): yield 'a', One(n='x')"), "dobro.py:13"),
    ],
)
def test_verify_says_what_is_wrong(tmp_path, edit, said):
    write_tree(tmp_path, {"problems/dobro.py": DOUBLE.replace(*edit)})
    report = pipeline("problems", "--verify", "dobro", status=1).stdout
    assert "FAILED" in report and said in report


def test_code_is_never_loaded_from_the_inbox(tmp_path):
    write_tree(tmp_path, {"inbox/problems/dobro.py": DOUBLE})
    said = pipeline("run", problems="inbox/problems", status=2).stderr
    assert "cannot be in the inbox" in said
