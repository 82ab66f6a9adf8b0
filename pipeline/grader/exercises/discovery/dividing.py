"""Divides a test set's tests and packages among its exercises."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from natsort import natsorted

from pipeline.compare.solver import contradiction
from pipeline.errors import UsageError
from pipeline.grader.exercises.contents import PROBLEM
from pipeline.grader.exercises.discovery.test_set import Item, TestSet, folder_of
from pipeline.grader.exercises.discovery.votes import Voters, note_on_vote
from pipeline.grader.exercises.formats import paired
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import open_source

_Problem = Problem[Any]
_ANSWERS_TRIED = 10


class UnknownProblem(UsageError):
    """Nothing says which problem or exercise is to be graded."""

    def __init__(self, cause: str) -> None:
        super().__init__(Text("{cause}: say which with -p", cause=cause))
        self.cause = cause


class ExerciseTests(NamedTuple):
    """The tests, or the package, of one exercise."""

    name: str | None
    problem: _Problem | None
    items: list[Item]


class Divider:
    """Divides one test set. With no `voters` there is no class, and the set is to be audited."""

    def __init__(self, tests: TestSet, voters: Voters | None, catalog: Catalog[Any]) -> None:
        self._tests = tests
        self._voters = voters
        self._catalog = catalog
        self.inferences: list[Note] = []

    def for_problem(self, problem: _Problem) -> ExerciseTests:
        """Return the tests that are named for this problem or for none; or else all of them."""
        by_problem = self._by_problem(self._tests.items, is_chosen=True)
        own = [*by_problem.get(problem, ()), *by_problem.get(None, ())]
        return ExerciseTests(problem.name, problem, own or self._tests.items)

    def parts(self) -> list[ExerciseTests]:
        """Return a part for each exercise that is in no inner list. Known problems come first."""
        tests = self._tests
        if tests.is_list:
            parts = self._divided([e for e in tests.items if folder_of(e) not in tests.inner_lists])
        else:
            problem = tests.problem_set_by("", self._catalog)
            without_tests = ExerciseTests(problem.name if problem else None, problem, [])
            parts = self._divided(tests.items) or [without_tests]
        if tests.is_list or len(parts) > 1:  # then a folder with no test is an exercise too
            folders = dict.fromkeys([*tests.folders, *tests.folders_with_only_answers])
            others = {*tests.folders_with_tests, *tests.inner_lists}
            for folder in (each for each in folders if each not in others):
                problem = tests.problem_set_by(folder, self._catalog)
                parts.append(ExerciseTests(printable(folder), problem, []))
        return _in_order(parts)

    def _divided(self, items: list[Item]) -> list[ExerciseTests]:
        """Give each known problem its tests. The rest are one exercise, or one for each folder."""
        by_problem = self._by_problem(items, is_chosen=False)
        is_unnamed = list(by_problem) == [None] and not self._tests.is_list
        if is_unnamed and (suggested := self._suggested_problem()):
            return [ExerciseTests(suggested.name, suggested, items)]
        known = [
            ExerciseTests(problem.name, problem, own)
            for problem, own in by_problem.items()
            if problem and self._is_really_for(problem, own)
        ]
        taken = [part.problem for part in known]
        rest = {problem: own for problem, own in by_problem.items() if problem not in taken}
        if len(by_problem) > 1 or (rest and self._is_list()):
            return known + _by_folder(rest)
        return known + [ExerciseTests(None, None, own) for own in rest.values()]

    def _by_problem(self, items: list[Item], is_chosen: bool) -> dict[_Problem | None, list[Item]]:
        """Group tests by the problem that their paths name. A package goes by its top folder.

        A path that names two problems is refused, unless the problem `is_chosen` already.
        """
        by_problem: dict[_Problem | None, list[Item]] = defaultdict(list)
        is_self_contained = cache(self._is_self_contained)
        for item in items:
            folder = folder_of(item)
            path = item.file if isinstance(item, TestCase) else folder
            found = self._catalog.problems_in(f"{self._tests.label}/{path}")
            found = [] if is_self_contained(folder) else found
            if len(found) > 1 and not is_chosen:
                raise UnknownProblem(Text("{file} is named for two problems", file=path))
            by_problem[found[0] if found else None].append(item)
        return by_problem

    def _is_self_contained(self, folder: str) -> bool:
        """Return whether a folder needs no known problem, whatever its name.

        That is so if it has a problem.py, or is a package on which a class is to be graded.
        """
        tests = self._tests
        return any(
            PROBLEM in tests.inside(each).files or (bool(self._voters) and tests.is_package(each))
            for each in ("", folder)
        )

    def _is_list(self) -> bool:
        """Return whether the top folders are exercises, and not groups of one exercise's tests."""
        tests, voters = self._tests, self._voters
        if tests.is_list is not None or not voters or not any(voters.programs):
            return bool(tests.is_list)
        is_list = voters.take_for_a_list(tests.folders)
        self.inferences.append(_note_on_folders(tests, is_list))
        return is_list

    def _suggested_problem(self) -> _Problem | None:
        """Return the problem that a name outside the set suggests, if the answers agree."""
        tests, voters, catalog = self._tests, self._voters, self._catalog
        hints = catalog.problems_in(tests.parent)
        if not hints and voters:
            hints = catalog.problems_in(voters.class_label)
        is_by_vote = not hints
        if is_by_vote and voters and not tests.declares():
            winners = voters.on_problems(catalog).by_most
            hints = list(filter(None, map(catalog.registry.get, winners)))
        if (
            len(hints) != 1
            or self._is_self_contained("")
            or not self._may_solve(hints[0], tests.items)
        ):
            return None
        if is_by_vote and voters and voters.class_label:
            self.inferences.append(note_on_vote([hints[0].name]))
        return hints[0]

    def _is_really_for(self, problem: _Problem, items: list[Item]) -> bool:
        """Return whether tests are for this problem, and do not just share a built-in's name."""
        if not self._catalog.registry.is_built_in(problem) or self._may_solve(problem, items):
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

    def _may_solve(self, problem: _Problem, items: list[Item]) -> bool:
        """Return whether the problem's solver may be used on these tests.

        If the tests have answers that are to grade a class, or the exercise has code of its own,
        the solver must agree with at least one answer.
        """
        answered = [each for item in items for each in _tests_of(item) if each.is_answered]
        has_own_code = self._tests.has_code() or self._tests.has_code(folder_of(items[0]))
        if not has_own_code and not (answered and self._voters):
            return True
        tried = [each for each in answered if each.answer][:_ANSWERS_TRIED]
        return any(_agrees(problem, each) for each in tried)


def _in_order(parts: list[ExerciseTests]) -> list[ExerciseTests]:
    own = natsorted((part for part in parts if not part.problem), key=lambda part: part.name or "")
    return [*(part for part in parts if part.problem), *own]


def _tests_of(item: Item) -> list[TestCase]:
    """Return a test, or those of a package's tests that pair up by their names."""
    return [item] if isinstance(item, TestCase) else paired.load(item.tree).test_cases


def _note_on_folders(tests: TestSet, is_list: bool) -> Note:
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


def _by_folder(by_problem: dict[_Problem | None, list[Item]]) -> list[ExerciseTests]:
    """Make a part of each top folder. Loose tests go by the problem that they are named for."""
    by_name: dict[str | None, list[Item]] = defaultdict(list)
    for namesake, items in by_problem.items():
        otherwise = namesake.name if namesake else None
        for item in items:
            by_name[printable(folder_of(item)) or otherwise].append(item)
    return [ExerciseTests(name, None, items) for name, items in by_name.items()]


def _agrees(problem: _Problem, test: TestCase) -> bool:
    """Return whether the problem takes a test's input, and its solver gives the test's answer."""
    assert test.answer
    with suppress(Rejected), open_source(test.input) as given, open_source(test.answer) as answer:
        return contradiction(problem, given, answer, 2 * answer.size + 4096) is None
    return False
