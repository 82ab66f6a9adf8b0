"""Which files are unit tests, and which pairs beside them are only their data."""

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.formats.unit import subject_named_by, with_unit_tests
from pipeline.grader.exercises.test_cases import PairedTests
from pipeline.grader.exercises.test_cases import TestCase as Case
from tests.support.command import write_tree

CALLS = "from calc import add\ndef test_add():\n    assert add(1, 2) == 3\n"
JUNIT = "import org.junit.*;\npublic class Prova { @Test public void a() {} }"
PAIR = {"1.in": "1 2\n", "1.out": "3\n"}


def found_in(folder, files):
    write_tree(folder, files)
    tree = Tree({name: File(str(folder / name)) for name in files})
    pairs = (
        [Case("1", "1", "1.in", tree.files["1.in"], tree.files["1.out"])] if "1.in" in files else []
    )
    return with_unit_tests(PairedTests(pairs, []), tree)


@pytest.mark.parametrize(
    ("name", "text", "is_test"),
    [
        ("test_calc.py", CALLS, True),
        ("calc_test.py", CALLS, True),
        ("test_damaged.py", f"{CALLS}\0", True),
        ("src/test/java/Prova.java", JUNIT, True),
        ("CalcTest.java", "class CalcTest extends BaseTest {}", True),
        ("contest.py", CALLS, False),
        ("test_data.py", "VALUES = [1, 2]\n", False),
        ("files/test_calc.py", CALLS, False),
        ("1.files/test_calc.py", CALLS, False),
        ("generators/test_gen.py", CALLS, False),
        ("test_checker.py", CALLS, False),
    ],
)
def test_a_file_is_told_by_its_name_its_folder_and_its_content(tmp_path, name, text, is_test):
    assert bool(found_in(tmp_path, {name: text}).test_cases) == is_test


@pytest.mark.parametrize(
    ("text", "tests", "unpaired"),
    [
        (CALLS, ["1.in", "test_a.py"], []),
        (CALLS.replace("1, 2", "*open('1.in')"), ["test_a.py"], []),
        (CALLS.replace("calc", "solution"), ["1.in"], ["test_a.py"]),
        ("import subprocess\ndef test_all(): subprocess.run('1.in')", ["1.in"], ["test_a.py"]),
    ],
)
def test_pairs_beside_a_file_of_tests(tmp_path, text, tests, unpaired):
    found = found_in(tmp_path, PAIR | {"test_a.py": text})
    assert ([each.file for each in found.test_cases], found.unpaired) == (tests, unpaired)


@pytest.mark.parametrize(
    "name", ["test_calc.py", "calc_test.py", "a/CalcTest.java", "TesteCalc.java"]
)
def test_what_a_file_is_named_for(name):
    assert subject_named_by(name) == "calc"
