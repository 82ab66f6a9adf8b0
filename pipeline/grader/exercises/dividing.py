"""Divides a test set into the tests of each exercise."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from pipeline.compare.solver import contradiction
from pipeline.errors import UsageError
from pipeline.grader.exercises.contents import PROBLEM
from pipeline.grader.exercises.survey import Survey, folder_of
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.exercises.votes import Voters, problem_by_vote
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import open_source

_Problem = Problem[Any]
_KEYS_TRIED = 10


class UnknownProblem(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(Text("{cause}: say which with -p", cause=cause))
        self.cause = cause


class Part(NamedTuple):
    """The tests of one exercise."""

    name: str | None
    problem: _Problem | None
    test_cases: list[TestCase]


class Divider:
    """With no `voters` there is no class, and the tests' own keys are to be audited."""

    def __init__(self, tests: Survey, voters: Voters | None, registry: Registry) -> None:
        self._tests = tests
        self._voters = voters
        self._registry = registry
        self.inferences: list[Note] = []

    def for_problem(self, problem: _Problem) -> Part:
        """The tests that are named for it or for none; or else all."""
        by_problem = self._by_problem(is_chosen=True)
        own = [*by_problem.get(problem, ()), *by_problem.get(None, ())]
        return Part(problem.name, problem, own or self._tests.test_cases)

    def parts(self) -> list[Part]:
        by_problem = self._by_problem(is_chosen=False)
        if list(by_problem) == [None] and not self._tests.is_list and (hinted := self._hinted()):
            return [Part(hinted.name, hinted, self._tests.test_cases)]
        known = [
            Part(problem.name, problem, test_cases)
            for problem, test_cases in by_problem.items()
            if problem and self._is_meant(problem, test_cases)
        ]
        own = {
            key: test_cases
            for key, test_cases in by_problem.items()
            if key not in (k.problem for k in known)
        }
        if len(by_problem) > 1 or (own and self._is_list()):
            return known + _by_folder(own)
        return known + [Part(None, None, test_cases) for test_cases in own.values()]

    def _by_problem(self, is_chosen: bool) -> dict[_Problem | None, list[TestCase]]:
        """The tests by the problem that their paths name."""
        by_problem: dict[_Problem | None, list[TestCase]] = defaultdict(list)
        for test_case in self._tests.test_cases:
            folder = folder_of(test_case)
            found = self._registry.mentioned_in(f"{self._tests.label}/{self._path_of(test_case)}")
            found = [] if self._is_its_own(folder) else found
            if len(found) > 1 and not is_chosen:
                raise UnknownProblem(Text("{file} is named for two problems", file=test_case.file))
            by_problem[found[0] if found else None].append(test_case)
        return by_problem

    def _path_of(self, test_case: TestCase) -> str:
        """A package is one exercise, whatever its tests are called."""
        folders = (each for each in ("", folder_of(test_case)) if self._tests.is_package(each))
        return next(folders, test_case.file)

    def _is_its_own(self, folder: str) -> bool:
        """Whether its tests have a problem.py; or a package, whose rules are to grade a class."""
        tests = self._tests
        return any(
            PROBLEM in tests.inside(each).files or (bool(self._voters) and tests.is_package(each))
            for each in ("", folder)
        )

    def _is_list(self) -> bool:
        """Whether the top folders are exercises, and not groups of one exercise's tests."""
        tests, voters = self._tests, self._voters
        if tests.is_list is not None or not voters or not any(voters.programs):
            return bool(tests.is_list)
        is_list = voters.take_for_a_list(tests.folders)
        self.inferences.append(_how_folders_were_taken(tests, is_list))
        return is_list

    def _hinted(self) -> _Problem | None:
        """The problem that a name outside the test set says, if the keys bear it out."""
        tests, voters, registry = self._tests, self._voters, self._registry
        hints = registry.mentioned_in(tests.parent)
        if not hints and voters:
            hints = registry.mentioned_in(voters.class_label)
        is_by_vote = not hints
        if is_by_vote and voters and not tests.declares():
            hints = list(map(registry.named, voters.on_problems(registry).by_most))
        if (
            len(hints) != 1
            or self._is_its_own("")
            or not self._may_solve(hints[0], tests.test_cases)
        ):
            return None
        if is_by_vote and voters and voters.class_label:
            self.inferences.append(problem_by_vote([hints[0].name]))
        return hints[0]

    def _is_meant(self, problem: _Problem, test_cases: list[TestCase]) -> bool:
        """A teacher's exercise may only share a built-in problem's name."""
        if not self._registry.is_built_in(problem) or self._may_solve(problem, test_cases):
            return True
        self.inferences.append(
            note(
                "own-exercise",
                "{name} is your own exercise, since its keys are not the answers of the"
                " built-in problem; for the built-in one, use -p {name}",
                name=problem.name,
            )
        )
        return False

    def _may_solve(self, problem: _Problem, test_cases: list[TestCase]) -> bool:
        """Against keys that are to grade a class, or a solution, its solver must agree once."""
        keyed = [test_case for test_case in test_cases if test_case.answer][:_KEYS_TRIED]
        has_own_code = self._tests.has_code() or self._tests.has_code(folder_of(test_cases[0]))
        is_unopposed = not has_own_code and not (keyed and self._voters)
        return is_unopposed or any(_agrees(problem, test_case) for test_case in keyed)


def _how_folders_were_taken(tests: Survey, is_list: bool) -> Note:
    values = {"names": ", ".join(tests.folders), "tests": tests.label}
    if is_list:
        return note(
            "list-by-vote",
            "each of the folders {names} is an exercise, as most students' programs suggest; to"
            " say it yourself, write `list = true` (or false) in {tests}/exercise.toml",
            **values,
        )
    return note(
        "one-exercise-by-vote",
        "the folders {names} hold the tests of one exercise, as most students' programs"
        " suggest; to say it yourself, write `list = false` (or true) in {tests}/exercise.toml",
        **values,
    )


def _by_folder(tests: dict[_Problem | None, list[TestCase]]) -> list[Part]:
    """Tests in no folder go by the built-in name that they have, if any."""
    by_name: dict[str | None, list[TestCase]] = defaultdict(list)
    for namesake, test_cases in tests.items():
        for test_case in test_cases:
            by_name[
                printable(folder_of(test_case)) or (namesake.name if namesake else None)
            ].append(test_case)
    return [Part(name, None, test_cases) for name, test_cases in by_name.items()]


def _agrees(problem: _Problem, test_case: TestCase) -> bool:
    with (
        suppress(Rejected),
        open_source(test_case.input) as given,
        open_source(test_case.answer or "") as key,
    ):
        return contradiction(problem, given, key, 2 * key.size + 4096) is None
    return False
