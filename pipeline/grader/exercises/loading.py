"""Makes one exercise of a part of the test set, and of what lies in its folder."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError, ProblemError, UsageError
from pipeline.grader.exercises import generating
from pipeline.grader.exercises.config import ConfigFile, Rulebook
from pipeline.grader.exercises.contents import DATA, PROBLEM, tool_file
from pipeline.grader.exercises.dividing import Part
from pipeline.grader.exercises.equipping import Equipper
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.overruling import Overruling
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.scoring import TestSelector, groups_of, hidden_among
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.exercises.suggested import is_suggested
from pipeline.grader.exercises.survey import Survey
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.exercises.workshop import MayNotRun, Workshop
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.kit.problem import Problem, defines
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.loading import load_exercise_problem
from pipeline.problems.names import name_of

_NAMES_FOR_ANY_TESTS = ("t", "test", "tests", "teste", "testes", "casos", "cases", "data")


@dataclass(frozen=True)
class Loader:
    part: Part
    folder: str  # the exercise's, within the test set
    tests: Survey
    shop: Workshop

    @cached_property
    def package(self) -> Package | None:
        """The one that holds all of its tests."""
        own = {test_case.file for test_case in self.part.test_cases}
        for path, package in self.tests.packages.items():
            theirs = {test_case.file for test_case in package.test_cases}
            if own == theirs:
                return package
            if own & theirs and not package.is_guess:
                raise UsageError(
                    Text(
                        "{path} is a package, which must be an exercise by itself: give it as"
                        " --tests, or make it a top folder of the list",
                        path=printable(f"{self.tests.label}/{path}"),
                    )
                )
        return None

    @cached_property
    def book(self) -> Rulebook:
        said = ConfigFile(self.origin, self.package.rules) if self.package else None
        return replace(self.tests.rulebook(self.folder), package=said)

    @cached_property
    def terms(self) -> Limits:
        return self._overruling.terms(self.shop.terms)

    @cached_property
    def name(self) -> str | None:
        """A folder that is declared to be an exercise is named by itself."""
        around = self._names_around() if self.tests.declares() else []
        return self.part.name or next(map(printable, around), None)

    @cached_property
    def problem(self) -> Problem[Any] | None:
        """Raises `ProblemError` if the folder's own is broken."""
        is_loaded = self.tests.is_trusted and not self._is_packaged
        if self.part.problem or not is_loaded or PROBLEM not in self._files:
            return self.part.problem
        return load_exercise_problem(Path(self._files[PROBLEM]), self.name or "exercise")

    @property
    def inferences(self) -> list[Note]:
        unused = self._overruling.inferences(self.origin)
        if PROBLEM in self._files and not self.tests.is_trusted:
            unused.append(
                note(
                    "problem-not-loaded",
                    "{file} was not used: such code is loaded only from a folder that the command"
                    " names",
                    file=f"{self.origin}/{PROBLEM}",
                )
            )
        if "generator" in self._tools and not self.can_make_keys and not self.shop.is_probing:
            unused.append(
                note(
                    "generator-not-used",
                    "the generator of {folder} was not used: its inputs need a solution or a"
                    " checker",
                    folder=self.origin,
                )
            )
        return unused

    @property
    def origin(self) -> str:
        return printable("/".join(filter(None, [self.tests.label, self.folder])))

    def equipment(self, *roles: str) -> Programs:
        tests = {
            path
            for test_case in self.part.test_cases
            for path in (test_case.input, test_case.answer)
            if path
        }
        tree, checker = self.tests.inside(self.folder), self._overruling.checker
        included = self._overruling.included(tree.folders.get(DATA, Tree()))
        equipper = Equipper(tree, self.origin, self.book, self.terms, included, checker, self.shop)
        equipment = equipper.equipment(roles, tests)
        is_own = self.problem is not None and self.part.problem is None
        return equipment if is_own else replace(equipment, problem_file=None)

    def exercise(self, seed: int = 1) -> Exercise:
        """Where its own code fails, it has the `fault`, and whatever tests it came with."""
        problem, equipment, test_cases = None, Programs(), self.part.test_cases
        try:
            problem = self.problem
            equipment = self.equipment(*self._roles())
            test_cases = self._pairs(equipment, seed) if not equipment.fault else test_cases
        except (UsageError, NoSandbox):
            raise
        except PipelineError as fault:
            equipment = replace(equipment, fault=str(fault))
        rules = self.book.rules
        around = [self.folder] if self.part.name else self._names_around()
        aliases = tuple(filter(None, [*around, *rules.aliases, rules.title]))
        exercise = Exercise(
            self.name,
            problem,
            list(map(self._overruling.test_case, test_cases)),
            aliases,
            self.terms,
            rules,
            equipment,
            solutions=self.solutions,
            can_be_audited=self.can_be_audited,
            is_package=self._is_packaged,
            folder=self.tests.inside(self.folder),
            generator=equipment.generator,
        )
        if equipment.fault:
            return exercise
        if self.shop.is_probing and "generator" in self._tools and not equipment.generator:
            idle = self.equipment("generator")  # apart, since its fault must cost no one a grade
            exercise = replace(exercise, generator=idle.generator, generator_fault=idle.fault)
        tests = TestSelector(test_cases, self.folder)
        hidden = hidden_among(tests, self.book, self.tests.label) | self._overruling.hidden
        groups = self._overruling.groups or groups_of(tests, self.book)
        return replace(exercise, scoring=Scoring(groups, rules.presentation_credit), hidden=hidden)

    @property
    def can_make_keys(self) -> bool:
        """Whether an input with no key can be a test: something solves it, or rules on outputs."""
        has_tool = not self._tools.isdisjoint({"solution", "checker", "interactor"})
        return self._has_solver or has_tool or self._overruling.checker is not None

    @property
    def can_be_audited(self) -> bool:
        """A package's keys, or an interactor's, need not be right outputs."""
        return self._has_solver or (self.can_make_keys and not self._only_tests_solutions)

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        """The solutions that are only tested, as those of a package or an interactor are."""
        if not self._only_tests_solutions or (self._has_solver and not self.shop.may_run):
            return ()
        loose = self.tests.inside(self.folder).loose
        own = (name for name in loose.files if tool_file(name) == "solution")
        beside = (Solution(name, loose.only({name}), "solution") for name in own)
        return (*(self.package.solutions if self.package else ()), *beside)

    @property
    def _only_tests_solutions(self) -> bool:
        return self._is_packaged or "interactor" in self._tools

    @property
    def _is_packaged(self) -> bool:
        return self.package is not None and not self.package.is_guess

    @cached_property
    def _overruling(self) -> Overruling:
        has_solver = self.part.problem is not None and defines(self.part.problem, "solve")
        return Overruling(self.package, self.book, self.shop.flags, has_solver)

    @property
    def _has_solver(self) -> bool:
        try:
            return self.problem is not None and defines(self.problem, "solve")
        except ProblemError:
            return True  # loading the exercise says what is wrong

    @property
    def _files(self) -> dict[str, str]:
        return self.tests.inside(self.folder).loose.files

    @cached_property
    def _tools(self) -> set[str]:
        """A package has its tests already, with their keys."""
        roles = set(filter(None, map(tool_file, self._files)))
        return roles - {"solution", "generator"} if self._is_packaged else roles

    def _roles(self) -> set[str]:
        """The tools that are of use. A problem's solver does the work of a solution."""
        roles = set(self._tools)
        if self._has_solver or "interactor" in roles:
            roles -= {"solution"}
        if not self.can_make_keys:
            roles -= {"generator"}
        if not self.shop.may_run:
            has_more = roles - {"solution"} or self._overruling.checker
            if has_more or (
                roles and not all(test_case.answer for test_case in self.part.test_cases)
            ):
                raise MayNotRun(Text("{origin} has programs of its own", origin=self.origin))
            return set()
        return roles

    def _pairs(self, equipment: Programs, seed: int) -> list[TestCase]:
        """Where the tests are in groups, generated ones count only if a group takes them."""
        given, rules = self.part.test_cases, self.book.rules
        if not self.can_make_keys:
            given = [test_case for test_case in given if test_case.answer]
        made = self._generated(given, equipment, seed)
        if given and made and rules.groups:
            tests = TestSelector(made, self.folder)
            patterns = (pattern for group in rules.groups for pattern in group.tests)
            made = made if any(map(tests.matching, patterns)) else []
        if not given and not made:
            raise UsageError(
                Text("{origin} has no test with a key, and no way to make one", origin=self.origin)
            )
        return [*given, *made]

    def _generated(self, given: list[TestCase], equipment: Programs, seed: int) -> list[TestCase]:
        """A problem's own tests serve only where the teacher wrote none."""
        if self._overruling.groups:  # a package's, which would take none of them
            return []
        if tool := equipment.generator:
            count, shop = self.book.rules.generated_tests, self.shop
            return generating.from_generator(
                tool, seed, count, self.folder, shop.suites, shop.scratch
            )
        if self.problem and self.can_make_keys and all(map(is_suggested, given)):
            return generating.from_problem(self.problem, seed, self.folder, self.shop.scratch)
        return []

    def _names_around(self) -> list[str]:
        """`--tests lista1/ex2` and `--tests ex2/testes` both say which program to grade."""
        parts = [stem_of(part) for part in self.tests.label.split("/")]
        names = [part for part in parts if name_of(part).plain not in _NAMES_FOR_ANY_TESTS]
        parent = self.tests.parent.rpartition("/")[2]
        if not names and name_of(parent).is_like_an_exercise:
            return [parent]
        return names[-1:]
