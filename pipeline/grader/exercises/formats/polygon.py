"""Loads a Polygon package: `problem.xml`, numbered tests, a testlib checker and scored groups."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import ConfigDict, Field

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.checking.conventions import Testlib
from pipeline.grader.checking.setups import Setup
from pipeline.grader.exercises.formats.documents import DocumentModel, FileName, validated, xml_in
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.groups import Combination, Dependency, TestGroup, Worth
from pipeline.grader.exercises.limits import LanguageLimits, PackageLimits
from pipeline.grader.exercises.package import CheckerSource, Package, contest_config
from pipeline.grader.exercises.solutions import ACCEPTED, ANY, Expectation, Solution, Verdicts
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.sandbox.calls import Call
from pipeline.messages.display import printable
from pipeline.messages.text import Text, plural

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_FILE = "problem.xml"
_UNSUPPORTED = ("assets/interactor", "assets/scorer", "files/resources/file/assets")
_Pattern = Annotated[str, Field(pattern=r"^[^%]*%(0[0-9])?d[^%]*$")]
_FAILURES: dict[str, Verdicts] = {
    "wrong-answer": frozenset({"WA"}),
    "presentation-error": frozenset({"PE"}),
    "time-limit-exceeded": frozenset({"TLE"}),
    "memory-limit-exceeded": frozenset({"MLE"}),
    "time-limit-exceeded-or-memory-limit-exceeded": frozenset({"TLE", "MLE"}),
    "rejected": ANY - ACCEPTED,
}
_EXPECTATIONS = {
    **{tag: Expectation(failures | ACCEPTED, failures) for tag, failures in _FAILURES.items()},
    **dict.fromkeys(("main", "accepted"), Expectation(ACCEPTED)),
    "time-limit-exceeded-or-accepted": Expectation(ACCEPTED | {"TLE"}),
}


class _Element(DocumentModel):
    """An XML element, read as its attributes and the texts of its children."""

    model_config = ConfigDict(extra="ignore", alias_generator=lambda name: name.replace("_", "-"))


class _Judging(_Element):
    input_file: FileName = ""
    output_file: FileName = ""
    run_count: Literal["1"] = "1"
    treat_points_from_checker_as_percent: bool = False


class _Testset(_Element):
    time_limit: int = Field(gt=0, le=3_600_000)  # ms
    memory_limit: int = Field(ge=4 << 20, le=1 << 40)
    test_count: int = Field(gt=0, le=100_000)
    input_path_pattern: _Pattern
    answer_path_pattern: _Pattern


class _Test(_Element):
    sample: bool = False
    group: str = ""
    points: float = Field(0, ge=0)


class _Group(_Element):
    name: str
    points: float | None = Field(None, ge=0)
    points_policy: Literal["complete-group", "each-test"] = "each-test"


def detects(tree: Tree) -> bool:
    return _FILE in tree.files and not {"tests", "files", "solutions"}.isdisjoint(tree.folders)


def load(root: PackageRoot) -> Package:
    problem = xml_in(root, _FILE)
    if rule := next((each for each in _UNSUPPORTED if problem.find(each) is not None), None):
        raise root.unsupported(_FILE, rule)
    element = problem.find("judging/testset[@name='tests']")
    if element is None:
        raise root.fault(_FILE, Text("{key} is missing", key='testset name="tests"'))
    judging = validated(_Judging, _values_in(problem.find("judging")), root, _FILE)
    testset = validated(_Testset, _values_in(element), root, _FILE)
    tests = [
        validated(_Test, _values_in(each), root, _FILE) for each in element.findall("tests/test")
    ]
    tests += [_Test.model_validate({})] * (testset.test_count - len(tests))
    test_cases = _test_cases(root, judging, testset, tests)
    by_name = {test_case.name: test for test_case, test in zip(test_cases, tests, strict=True)}
    title = _values_in(problem.find("names/name")).get("value")
    return Package(
        test_cases,
        _scores(root, element, by_name),
        contest_config(title, problem.get("short-name")),
        limits=PackageLimits(
            {"": LanguageLimits(testset.time_limit / 1000, testset.memory_limit >> 20)}
        ),
        comparison=Comparison("tokens", case_sensitive=True),
        checker=_checker(root, problem),
        has_other_files=True,
        hidden=frozenset(name for name, test in by_name.items() if not test.sample),
        solutions=tuple(
            Solution(file, root.alone(file), tag, (_EXPECTATIONS[tag],))
            for each in problem.findall("assets/solutions/solution")
            if (tag := each.get("tag", "")) in _EXPECTATIONS
            and (file := _values_in(each.find("source")).get("path", "")) in root.tree.files
        ),
    )


def _values_in(element: "Element | None") -> dict[str, str]:
    """Return an element's attributes and the texts of its children, by name."""
    if element is None:
        return {}
    return {each.tag: (each.text or "").strip() for each in element} | element.attrib


def _test_cases(
    root: PackageRoot, judging: _Judging, testset: _Testset, tests: list[_Test]
) -> list[TestCase]:
    files = [
        (testset.input_path_pattern % number, testset.answer_path_pattern % number)
        for number in range(1, len(tests) + 1)
    ]
    if missing := [each for both in files for each in both if each not in root.tree.files]:
        why = plural(
            "it lacks {count} file of its tests, {first}. Download the full package from Polygon,"
            " and not the standard one; or run its doall.sh, which writes the tests",
            "it lacks {count} files of its tests, such as {first}. Download the full package from"
            " Polygon, and not the standard one; or run its doall.sh, which writes the tests",
            len(missing),
            first=missing[0],
        )
        raise root.fault("", why)
    call = Call(
        input_file="" if judging.input_file == "stdin" else judging.input_file,
        output_file="" if judging.output_file == "stdout" else judging.output_file,
    )
    is_percent = judging.treat_points_from_checker_as_percent
    return [
        root.test_case(
            given, given, answer, Setup(call, full_points=100 if is_percent else test.points)
        )
        for (given, answer), test in zip(files, tests, strict=True)
    ]


def _scores(root: PackageRoot, testset: "Element", tests: dict[str, _Test]) -> TestGroup:
    elements = {each.get("name", ""): each for each in testset.findall("groups/group")}
    members: dict[str, list[Worth]] = {}
    for name, test in tests.items():
        members.setdefault(test.group, []).append(Worth(name, test.points))
    groups = []
    for name, worths in members.items():
        settings = validated(_Group, {"name": name} | _values_in(elements.get(name)), root, _FILE)
        group = TestGroup(printable(name), tuple(worths))
        if settings.points_policy == "complete-group":
            points = settings.points or sum(each.points for each in worths)
            group = TestGroup.of_tests(group.name, group.tests, points, Combination.LOWEST)
        needs = (
            Dependency(printable(each), frozenset(worth.test for worth in members.get(each, ())))
            for each in _needed_by(name, elements)
        )
        groups.append(replace(group, needs=tuple(needs)))
    if any(isinstance(part, Worth) and part.points for each in groups for part in each.parts):
        return TestGroup("", tuple(groups))
    return TestGroup.pass_fail(tests)


def _needed_by(group: str, elements: "dict[str, Element]") -> list[str]:
    """Return the groups that a group depends on, directly or through another."""
    found = [group]
    for name in found:
        direct = elements[name].findall("dependencies/dependency") if name in elements else []
        found += sorted({each.get("group", "") for each in direct} - set(found))
    return found[1:]


def _checker(root: PackageRoot, problem: "Element") -> CheckerSource | None:
    checker = problem.find("assets/checker")
    if checker is None:
        return None
    if (kind := checker.get("type", "testlib")) != "testlib":
        raise root.unsupported(_FILE, f"checker type: {kind}")
    file = _values_in(checker.find("source")).get("path", "")
    if not re.search(r"\.(cpp|cc|cxx|c|py)$", file):  # the others need their own testlib
        raise root.unsupported(_FILE, f"checker: {file}")
    if file not in root.tree.files:
        raise root.fault(file, Text("there is no such file"))
    headers = root.tree.loose | root.tree.inside("files").loose
    return CheckerSource(
        file, root.alone(file) | headers.where(lambda n: n.endswith(".h")), Testlib()
    )
