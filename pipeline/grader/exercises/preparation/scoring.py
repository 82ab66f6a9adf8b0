"""Decides which of an exercise's tests are hidden, and what each is worth."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import combinations

from pipeline.archives.tree import folders_above
from pipeline.errors import UsageError
from pipeline.grader.exercises.config import ConfigFile, GroupConfig
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.folder_names import is_in_hidden_folder
from pipeline.grader.exercises.groups import Combination, Scoring, TestGroup
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.display import printable
from pipeline.messages.text import Text, all_of, joined
from pipeline.reading.names import common_folders


@dataclass(frozen=True)
class TestSelector:
    """Finds one exercise's tests by the patterns in its `exercise.toml`."""

    test_cases: Sequence[TestCase]
    folder: str  # the exercise's, within the test set

    def matching(self, pattern: str) -> frozenset[str]:
        """Return the names of the tests that a path or a glob selects."""
        pattern = pattern.removeprefix("./").rstrip("/")
        return frozenset(
            name
            for name, forms in self._forms.items()
            if pattern in forms or any(fnmatchcase(f, pattern) for f in forms)
        )

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        """The paths by which a pattern may match each test.

        They are its name, its input's name and the folders above those, each with and without the
        folders that all the tests share, such as `tests/`. A unit test also goes by any run of the
        parts of its name: its file, its class, and its function with or without the parameters.
        """
        given = (self._paths_of(test)[0] for test in self.test_cases if not test.is_generated)
        shared = "".join(f"{folder}/" for folder in common_folders(given))
        forms = {}
        for test in self.test_cases:
            paths = self._paths_of(test)
            paths += [path.removeprefix(shared) for path in paths]
            folders = [folder for path in paths for folder in folders_above(path)]
            forms[test.shown_name] = [*paths, *folders]
            if test.is_unit:
                forms[test.shown_name] += _forms_of_unit(test, paths)
        return forms

    def _paths_of(self, test: TestCase) -> list[str]:
        """Return a test's name and its file's, within the exercise. A unit test's is no path."""
        paths = [test.file] if test.is_unit else [test.name, test.file]
        return [each.removeprefix(f"{self.folder}/") for each in paths]


def _forms_of_unit(test: TestCase, files: list[str]) -> Iterator[str]:
    """Yield each run of the parts of `file::Class::function[parameters]`."""
    stem = posixpath.splitext(posixpath.basename(test.file))[0]
    for name in (test.name, test.id):  # a hidden test's name lacks its parameters
        inner, bracket, label = name.partition("::")[2].partition("[")
        for file in (*files, posixpath.basename(test.file), stem):
            parts = [file, *inner.split("::")]
            for first, last in combinations(range(len(parts) + 1), 2):
                yield "::".join(parts[first:last])
                if last == len(parts):
                    yield "::".join(parts[first:]) + bracket + label


def with_scoring(exercise: Exercise) -> Exercise:
    """Return the exercise with its hidden tests and its groups, from its settings and package."""
    tests, package = TestSelector(exercise.test_cases, exercise.spec.folder), exercise.package
    hidden = hidden_among(exercise.test_cases, exercise) | exercise.hidden
    hidden |= package.hidden if package else frozenset()
    groups = package.scores if package and package.scores else _groups_of(tests, exercise)
    scoring = Scoring(groups, exercise.config.presentation_credit)
    return replace(exercise, scoring=scoring, hidden=hidden)


def check_hidden_patterns(file: ConfigFile, members: Sequence[Exercise]) -> None:
    """Refuse a list's pattern that hides no test of any member, since it must be a mistake."""
    if not members or any(each.fault for each in members):
        return
    selectors = [TestSelector(each.test_cases, each.spec.folder) for each in members]
    for pattern in file.config.hidden:
        if not any(each.matching(pattern) for each in selectors):
            raise _no_match(file, "hidden", pattern, selectors[0])


def hidden_among(test_cases: Sequence[TestCase], exercise: Exercise) -> frozenset[str]:
    """Return the tests that a folder's name or a pattern hides.

    The exercise's own patterns must each match a test; a list's need not match in this exercise.
    """
    spec = exercise.spec
    tests = TestSelector(test_cases, spec.folder)
    hidden = {e.shown_name for e in test_cases if is_in_hidden_folder(f"{spec.label}/{e.file}")}
    if exercise.package:
        hidden -= exercise.package.shown
    for pattern in exercise.config.hidden:
        found, file = tests.matching(pattern), spec.file_of("hidden")
        if not found and file is spec.own:
            raise _no_match(file, "hidden", pattern, tests)
        hidden |= found
    return frozenset(hidden)


def _groups_of(tests: TestSelector, exercise: Exercise) -> TestGroup | None:
    """Return the teacher's groups, each test being in exactly one; or None if there are none."""
    if not exercise.config.groups:
        return None
    file = exercise.spec.file_of("groups")
    groups = [_group_of(each, tests, file) for each in exercise.config.groups]
    members = [set(group.tests) for group in groups]
    for test in (each.shown_name for each in tests.test_cases):
        holders = [group.name for group, own in zip(groups, members, strict=True) if test in own]
        if not holders:
            message = Text("the test {test} is in no group", test=test)
            raise UsageError(joined(": ", file.name, message))
        if len(holders) > 1:
            names = all_of(*holders[:2])
            message = Text("the test {test} is in two groups: {names}", test=test, names=names)
            raise UsageError(joined(": ", file.name, message))
    if not any(each.points for each in exercise.config.groups):
        raise UsageError(Text("{file}: no group has any points", file=file.name))
    return TestGroup("", tuple(groups))


def _group_of(group: GroupConfig, tests: TestSelector, file: ConfigFile) -> TestGroup:
    found = {pattern: tests.matching(pattern) for pattern in group.tests}
    if unmatched := [pattern for pattern, names in found.items() if not names]:
        raise _no_match(file, "groups", unmatched[0], tests)
    patterns = group.tests
    if any(each.is_unit for each in tests.test_cases):  # the name must not show hidden parameters
        patterns = [each.partition("[")[0] for each in patterns]
    name = printable(group.name or ", ".join(patterns))
    members = sorted(frozenset().union(*found.values()))
    combination = Combination.LOWEST if group.all_or_nothing else Combination.MEAN
    return TestGroup.of_tests(name, members, group.points, combination)


def _no_match(file: ConfigFile, key: str, pattern: str, tests: TestSelector) -> UsageError:
    names = ", ".join(each.name.removeprefix(f"{tests.folder}/") for each in tests.test_cases[:5])
    message = Text(
        "{key} has the pattern {pattern!r}, which matches no test; they are named like {names}",
        key=key,
        pattern=pattern,
        names=names,
    )
    return UsageError(printable(joined(": ", file.name, message)))
