"""Finds the teacher's pytest, unittest or JUnit files. Preparing lists the tests in each."""

import posixpath
import re
from collections.abc import Iterator

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.contents import DATA, PROGRAM_ROLES, is_code_of_exercise
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.exercises.formats.extras import is_of_one_test
from pipeline.grader.exercises.test_cases import PairedTests, TestCase
from pipeline.grader.programs.harnesses.python import imports_left_to_the_student
from pipeline.grader.syntax import outline_of
from pipeline.reading.encoding import decoded_start
from pipeline.reading.roles import Role, role_of
from pipeline.reading.source import open_source

_LENGTH_READ = 1 << 20
_HOLDS_TESTS = {  # a file defines tests, or inherits them
    ".py": re.compile(r"(?m)^[ \t]*(?:async )?def test|^class \w+\(.*Test|^class Test\w*\(\w"),
    ".java": re.compile(r"(?s)\bjunit\..*(?:@[\w.]*Test|extends\s+TestCase)|\wTests?\s+extends\s"),
}
_TEST_WORD = re.compile(r"^(?i:teste?s?)(?:_|(?=[A-Z]))|(?:_test|Test|_teste|Teste)s?$")
_OF_THE_EXERCISE = ("problem", *(role for role in PROGRAM_ROLES if role != "solution"))
_SOLUTION = re.compile(r"(?i)\bsolution\b")
_STARTS_A_PROGRAM = re.compile(r"\bsubprocess\b|\bos\.(?:system|popen)\b|\bProcessBuilder\b")


def with_unit_tests(paired: PairedTests, tree: Tree) -> PairedTests:
    """Add a tree's files of unit tests to its pairs, and drop the pairs that are only their data.

    A file that only tries the teacher's own solution on the pairs is no test, and is left unpaired.
    """
    texts = {
        name: text for name, path in tree.files.items() if (text := _text_of_tests(name, path))
    }
    if not texts:
        return paired
    whole = [each for each in paired.test_cases if each.is_answered or each.file.endswith(".in")]
    strays = [
        name for name in texts if _only_tests_solution(texts[name], name, list(_near(name, whole)))
    ]
    texts = {name: text for name, text in texts.items() if name not in strays}

    def is_data(test: TestCase) -> bool:
        near = (text for name, text in texts.items() if any(_near(name, [test])))
        is_plain = not test.is_answered and role_of(test.file) is not Role.INPUT
        return any(is_plain or _reads(text, test) for text in near)

    units = [TestCase(name, name, name, tree.files[name], None, is_unit=True) for name in texts]
    named = {word for text in texts.values() for word in re.findall(r"[\w.-]+", text)}
    unpaired = [e for e in paired.unpaired if e not in texts and posixpath.basename(e) not in named]
    pairs = [each for each in paired.test_cases if not is_data(each)]
    return PairedTests([*pairs, *units], list(dict.fromkeys([*unpaired, *strays])))


def subject_named_by(file: str) -> str:
    """Return what a file of tests is named for: `calc` for test_calc.py and for CalcTest.java."""
    return _TEST_WORD.sub("", posixpath.splitext(posixpath.basename(file))[0]).lower()


def _text_of_tests(name: str, path: str) -> str:
    """Return a file's text if its name, folder and content show unit tests; otherwise ""."""
    *folders, base = name.split("/")
    stem, extension = posixpath.splitext(base)
    if extension not in _HOLDS_TESTS:
        return ""
    is_elsewhere = any(
        e == DATA or is_of_one_test(e) or is_named_like(e, FolderKind.TOOLS) for e in folders
    )
    is_of_exercise = is_code_of_exercise(base) or subject_named_by(base) in _OF_THE_EXERCISE
    is_so_named = extension == ".java" or (re.search("(?:^|[^a-z])test|Test", stem) is not None)
    if is_elsewhere or is_of_exercise or not is_so_named:
        return ""
    with open_source(path) as source:
        text = decoded_start(source, _LENGTH_READ)  # a damaged file of tests is not passed over
    return text if _HOLDS_TESTS[extension].search(text) else ""


def _near(file: str, tests: list[TestCase]) -> Iterator[TestCase]:
    """Yield the tests that may belong to the same exercise as a file of unit tests."""
    top = _exercise_of(file)
    return (each for each in tests if not top or _exercise_of(each.file) in ("", top))


def _exercise_of(file: str) -> str:
    top, slash, _ = file.partition("/")
    return (
        top
        if slash
        and not is_named_like(top, FolderKind.NO_EXERCISE | FolderKind.HIDDEN | FolderKind.PROJECT)
        else ""
    )


def _reads(text: str, test: TestCase) -> bool:
    """Return whether a string in some code ends with a test's input, or with its `.in`."""
    base = re.escape(posixpath.basename(test.file))
    ending = r"|[*}]\.in" if test.file.endswith(".in") else ""
    return re.search(rf"""(?:["'/]{base}{ending})["']""", text) is not None


def _only_tests_solution(text: str, name: str, pairs: list[TestCase]) -> bool:
    """Return whether a file of unit tests beside these pairs is for the teacher's own code."""
    if not pairs:
        return False
    runs_them = _STARTS_A_PROGRAM.search(text) and any(_reads(text, each) for each in pairs)
    if runs_them or _SOLUTION.search(text) or subject_named_by(name) == "solution":
        return True
    if not name.endswith(".py") or re.search(r"""\.py["']""", text):
        return False
    return not any(imports_left_to_the_student(outline_of(text, "python"), []))
