"""Settles the exercises, once: from what the teacher gave, and only then from the class."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from natsort import natsorted

from pipeline.checking.solver import contradiction
from pipeline.errors import UsageError
from pipeline.exercises.fitting import stem_of
from pipeline.exercises.generating import generated_exercise
from pipeline.exercises.model import Assignment, Exercise, Pair
from pipeline.exercises.names import name_of
from pipeline.exercises.rules import rules_of
from pipeline.exercises.survey import Survey, folder_of
from pipeline.exercises.votes import Voters
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import open_source

_Problem = Problem[Any]
_KEYS_TRIED = 10
_NAMES_FOR_ANY_TESTS = ("t", "test", "tests", "teste", "testes", "casos", "cases", "data")


class UnknownProblem(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}: say which with -p")
        self.cause = cause


class _Group(NamedTuple):
    """What the tests of one exercise have in common."""

    problem: _Problem | None
    name: str | None


def settle(
    tests: Survey | None,
    chosen: _Problem | None,
    voters: Voters | None,
    registry: Registry,
    scratch: Path,
) -> Assignment:
    """With no `voters` there is no class, and the tests' own keys are to be audited."""
    if tests is not None:
        return _Settler(tests, voters, registry).assignment(chosen)
    problems, inferences = [chosen] if chosen else [], []
    if not problems and voters:
        labelled, vote = registry.mentioned_in(voters.class_label), voters.problems(registry)
        added, left_out = ([p for p in each if p not in labelled] for each in vote)
        problems = sorted([*labelled, *added], key=lambda each: each.name)
        for said, named in (("problem-by-vote", added), ("problem-of-few", left_out)):
            if named and voters.class_label:
                inferences.append(note(said, names=", ".join(each.name for each in named)))
    if not problems:
        raise UnknownProblem("there are no tests, and no name says which problem this is")
    return Assignment([generated_exercise(each, scratch) for each in problems], [], inferences)


class _Settler:
    def __init__(self, tests: Survey, voters: Voters | None, registry: Registry) -> None:
        self._tests = tests
        self._voters = voters
        self._registry = registry
        self._inferences: list[Note] = []

    def assignment(self, chosen: _Problem | None) -> Assignment:
        tests = self._tests
        by_problem = self._by_problem(is_chosen=chosen is not None)
        if chosen:
            own = [*by_problem.get(chosen, ()), *by_problem.get(None, ())]
            groups = {_Group(chosen, chosen.name): own or tests.pairs}
        else:
            groups = self._groups(by_problem)

        has_keys = any(pair.key for pair in tests.pairs)
        unpaired = [pair.file for pair in tests.pairs if has_keys and not pair.key]
        exercises = []
        for group, pairs in groups.items():
            usable = pairs if group.problem else self._usable(group, pairs, groups)
            if usable:
                exercises.append(self._exercise(group, usable))
            else:
                unpaired += [pair.file for pair in pairs]
        if not exercises:
            raise UnknownProblem(f"{tests.name} needs a solver, but no name says its problem")
        known = [each for each in exercises if each.problem]
        own_exercises = [each for each in exercises if not each.problem]
        return Assignment(
            known + natsorted(own_exercises, key=lambda each: each.name or ""),
            natsorted(map(printable, {*tests.unpaired, *unpaired})),
            self._inferences,
        )

    def _by_problem(self, is_chosen: bool) -> dict[_Problem | None, list[Pair]]:
        """The tests by the problem that their paths name."""
        by_problem: dict[_Problem | None, list[Pair]] = defaultdict(list)
        for pair in self._tests.pairs:
            found = self._registry.mentioned_in(f"{self._tests.label}/{pair.file}")
            if len(found) > 1 and not is_chosen:
                raise UnknownProblem(f"{pair.file} is named for two problems")
            by_problem[found[0] if found else None].append(pair)
        return by_problem

    def _groups(self, by_problem: dict[_Problem | None, list[Pair]]) -> dict[_Group, list[Pair]]:
        is_list = self._is_declared_list()
        if list(by_problem) == [None] and not is_list and (hinted := self._hinted()):
            return {_Group(hinted, hinted.name): self._tests.pairs}
        groups: dict[_Group, list[Pair]] = defaultdict(list)
        own: list[tuple[Pair, str | None]] = []  # the teacher's, each with the name in its path
        for problem, pairs in by_problem.items():
            if problem and self._is_meant(problem, pairs):
                groups[_Group(problem, problem.name)] = pairs
            else:
                name = problem.name if problem and len(by_problem) > 1 else None
                own += [(pair, name) for pair in pairs]
        if own and not is_list:
            is_list = len(by_problem) > 1 or self._is_list_by_vote()
        for pair, name in own:
            folder = printable(folder_of(pair)) if is_list else None
            groups[_Group(None, folder or name)].append(pair)
        return groups

    def _is_declared_list(self) -> bool:
        tests = self._tests
        return any(tests.declares(f) or name_of(f).is_like_an_exercise for f in tests.folders)

    def _is_list_by_vote(self) -> bool:
        """Otherwise the folders only group the tests of one exercise."""
        tests, folders = self._tests, self._tests.folders
        if not self._voters or tests.declares() or len(folders) < 2 or "" in tests.by_folder:
            return False
        is_list = self._voters.name_files_after(folders)
        if any(self._voters.programs):
            said = "list-by-vote" if is_list else "one-exercise-by-vote"
            self._inferences.append(note(said, names=", ".join(folders), tests=tests.name))
        return is_list

    def _hinted(self) -> _Problem | None:
        """A name outside the test set never overrules all of the teacher's keys."""
        tests, voters, registry = self._tests, self._voters, self._registry
        hints = registry.mentioned_in(tests.parent)
        if not hints and voters:
            hints = registry.mentioned_in(voters.class_label)
        is_by_vote = not hints
        if is_by_vote and voters and not tests.declares():
            hints = voters.problems(registry).by_most
        if len(hints) != 1 or not self._may_solve(hints[0], tests.pairs):
            return None
        if is_by_vote and voters and voters.class_label:
            self._inferences.append(note("problem-by-vote", names=hints[0].name))
        return hints[0]

    def _is_meant(self, problem: _Problem, pairs: list[Pair]) -> bool:
        """A teacher's exercise may only share a built-in problem's name."""
        if not self._registry.is_built_in(problem) or self._may_solve(problem, pairs):
            return True
        self._inferences.append(note("own-exercise", name=problem.name))
        return False

    def _may_solve(self, problem: _Problem, pairs: list[Pair]) -> bool:
        keyed = [pair for pair in pairs if pair.key][:_KEYS_TRIED]
        return not keyed or not self._voters or any(_agrees(problem, pair) for pair in keyed)

    def _usable(
        self, group: _Group, pairs: list[Pair], groups: dict[_Group, list[Pair]]
    ) -> list[Pair]:
        """With no solver, a test needs its key, and an audit has nothing to go by."""
        is_list = any(each.name and not each.problem for each in groups)
        is_stray = group.name is None and is_list and self._is_declared_list()
        return [pair for pair in pairs if pair.key] if self._voters and not is_stray else []

    def _exercise(self, group: _Group, pairs: list[Pair]) -> Exercise:
        tests = self._tests
        folders = set(map(folder_of, pairs))
        folder = folders.pop() if len(folders) == 1 and group.name else ""
        aliases = [folder] if group.name else self._names_around_the_tests()
        exercise = Exercise(group.name, group.problem, pairs, tuple(filter(None, aliases)))
        if rules := rules_of(tests.tree, tests.label, folder):
            all_aliases = (*exercise.aliases, *rules.aliases)
            return replace(exercise, aliases=all_aliases, is_strict=rules.strict)
        return exercise

    def _names_around_the_tests(self) -> list[str]:
        """`--tests lista1/ex2` and `--tests ex2/testes` both say which program to grade."""
        parts = [stem_of(part) for part in self._tests.label.split("/")]
        names = [part for part in parts if name_of(part).plain not in _NAMES_FOR_ANY_TESTS]
        parent = self._tests.parent.rpartition("/")[2]
        if not names and name_of(parent).is_like_an_exercise:
            return [parent]
        return names[-1:]


def _agrees(problem: _Problem, pair: Pair) -> bool:
    with suppress(Rejected), open_source(pair.input) as given, open_source(pair.key or "") as key:
        return contradiction(problem, given, key, 2 * key.size + 4096) is None
    return False
