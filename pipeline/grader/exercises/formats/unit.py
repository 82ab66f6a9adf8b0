"""The teacher's pytest, unittest or JUnit files. Each is one test, until its own are listed."""

import posixpath
import re

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.contents import DATA, PROGRAM_ROLES, is_code_of_exercise
from pipeline.grader.exercises.formats.extras import is_of_one_test
from pipeline.grader.exercises.test_cases import Loaded, TestCase
from pipeline.grader.programs.sources import text_of
from pipeline.reading.roles import Role, mark

_LARGEST = 1 << 20
_PYTEST = re.compile(
    r"(?m)^(?:(?:async )?def test|class Test\w*.*:(?s:.*)^[ \t]+(?:async )?def test)"
)
_UNITTEST = re.compile(
    r"(?m)^class \w+\(.*TestCase\b|^class \w+\((?s:.*)^[ \t]+def test\w*\(self\b"
)
_JUNIT = re.compile(r"\b(?:org\.junit|junit\.framework)\b(?s:.*)(?:@[\w.]*Test|extends\s+TestCase)")
_OF_THE_EXERCISE = ("problem", *(role for role in PROGRAM_ROLES if role != "solution"))
_TEST_WORD = re.compile(r"^(?i:teste?s?)(?:_|(?=[A-Z]))|(?:_test|Test|_teste|Teste)s?$")


def with_unit_tests(paired: Loaded, tree: Tree) -> Loaded:
    """Add a tree's files of unit tests to its pairs, less those pairs that are only their data."""
    texts = {name: text for name, path in tree.files.items() if (text := _tests_in(name, path))}
    if not texts:
        return paired

    def is_data(file: str) -> bool:
        return any(posixpath.basename(file) in each for each in texts.values())

    def is_test(test: TestCase) -> bool:
        return (test.has_key or mark(test.file).role is Role.INPUT) and not is_data(test.file)

    units = [TestCase(name, name, name, tree.files[name], None, is_unit=True) for name in texts]
    unpaired = [each for each in paired.unpaired if not is_data(each) and each not in texts]
    return Loaded([*filter(is_test, paired.test_cases), *units], unpaired)


def subject_named_by(file: str) -> str:
    """Return what a file of tests is named for: `calc` for test_calc.py and for CalcTest.java."""
    return _TEST_WORD.sub("", posixpath.splitext(posixpath.basename(file))[0]).lower()


def _tests_in(name: str, path: str) -> str:
    """Return the text of a file that holds unit tests of a student's code, or else ""."""
    *folders, base = name.split("/")
    is_python, is_java = base.endswith(".py"), base.endswith(".java")
    if not (is_python or is_java) or any(e == DATA or is_of_one_test(e) for e in folders):
        return ""
    if (
        is_code_of_exercise(base)
        or base == "conftest.py"
        or subject_named_by(base) in _OF_THE_EXERCISE
    ):
        return ""
    text = text_of(path, _LARGEST)
    if is_java:
        return text if _JUNIT.search(text) else ""
    is_so_named = "test" in base.lower() and (_PYTEST.search(text) or _UNITTEST.search(text))
    return text if is_so_named else ""
