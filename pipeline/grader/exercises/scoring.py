"""Which of an exercise's tests are hidden, and what each is worth."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from pipeline.archives.tree import folders_above
from pipeline.errors import UsageError
from pipeline.grader.exercises.config import Rulebook
from pipeline.grader.exercises.groups import Combination, TestGroup
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.display import printable
from pipeline.messages.text import Text, all_of, joined
from pipeline.reading.names import folded

HIDING_FOLDERS = {"hidden", "secret", "ocultos"}


@dataclass(frozen=True)
class TestSelector:
    """Finds one exercise's tests by the patterns of its rules."""

    test_cases: Sequence[TestCase]
    folder: str  # the exercise's, within the test set

    def matching(self, pattern: str) -> frozenset[str]:
        pattern = pattern.removeprefix("./").rstrip("/")
        return frozenset(
            name
            for name, forms in self._forms.items()
            if any(fnmatchcase(f, pattern) for f in forms)
        )

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        """A test goes by its name, its input's, or a folder's; with or without a `tests/` above."""
        given = [
            self._own(test_case.name).split("/")[:-1]
            for test_case in self.test_cases
            if not test_case.is_generated
        ]
        shared = "".join(f"{each}/" for each in posixpath.commonprefix(given))
        forms = {}
        for test_case in self.test_cases:
            paths = [self._own(test_case.name), self._own(test_case.file)]
            paths += [path.removeprefix(shared) for path in paths]
            forms[printable(test_case.name)] = [
                *paths,
                *(f for path in paths for f in folders_above(path)),
            ]
        return forms

    def _own(self, name: str) -> str:
        return name.removeprefix(f"{self.folder}/")


def hidden_among(tests: TestSelector, book: Rulebook, around: str) -> frozenset[str]:
    """`around` is the folders that hold the set. A list's pattern need not fit every exercise."""
    hidden = {
        printable(test_case.name)
        for test_case in tests.test_cases
        if not HIDING_FOLDERS.isdisjoint(folded(f"{around}/{test_case.file}").split("/")[:-1])
    }
    for pattern in book.rules.hidden:
        found = tests.matching(pattern)
        if not found and book.file_of("hidden") is book.own:
            raise no_match(book, "hidden", pattern, tests)
        hidden |= found
    return frozenset(hidden)


def groups_of(tests: TestSelector, book: Rulebook) -> TestGroup | None:
    """None if the rules have none."""
    groups = []
    for rule in book.rules.groups:
        found = {pattern: tests.matching(pattern) for pattern in rule.tests}
        if unmatched := [pattern for pattern, names in found.items() if not names]:
            raise no_match(book, "groups", unmatched[0], tests)
        name = printable(rule.name or ", ".join(rule.tests))
        members = sorted(frozenset().union(*found.values()))
        combination = Combination.LOWEST if rule.all_or_nothing else Combination.MEAN
        groups.append(TestGroup.of_tests(name, members, rule.points, combination))
    held = [(group.name, set(group.tests)) for group in groups]
    for test in (printable(test_case.name) for test_case in tests.test_cases if groups):
        holders = [name for name, members in held if test in members]
        if len(holders) != 1:
            said = Text("the test {test} is in no group", test=test)
            if holders:
                names = all_of(*holders[:2])
                said = Text("the test {test} is in two groups: {names}", test=test, names=names)
            raise UsageError(joined(": ", book.file_of("groups").name, said))
    if groups and not any(rule.points for rule in book.rules.groups):
        raise UsageError(Text("{file}: no group has any points", file=book.file_of("groups").name))
    return TestGroup("", tuple(groups)) if groups else None


def no_match(book: Rulebook, key: str, pattern: str, tests: TestSelector) -> UsageError:
    names = ", ".join(
        test_case.name.removeprefix(f"{tests.folder}/") for test_case in tests.test_cases[:5]
    )
    message = Text(
        "{key} has the pattern {pattern!r}, which matches no test; they are named like {names}",
        key=key,
        pattern=pattern,
        names=names,
    )
    return UsageError(printable(joined(": ", book.file_of(key).name, message)))
