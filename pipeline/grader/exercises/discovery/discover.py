"""Finds the exercises that a test set holds. It reads names and settings, and runs no program."""

from dataclasses import replace
from typing import Any

from natsort import natsorted

from pipeline.errors import UsageError
from pipeline.grader.exercises.discovery.dividing import Divider, ExerciseTests, UnknownProblem
from pipeline.grader.exercises.discovery.test_set import (
    TestSet,
    folder_of,
    found_and_expected,
    may_be_exercise,
)
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.exercises.formats import DetectedPackage
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined
from pipeline.problems.catalog import Catalog
from pipeline.problems.names import name_of


def discover(
    tests: TestSet,
    catalog: Catalog[Any],
    voters: Voters | None,
    problem: Problem[Any] | None = None,
) -> AssignmentSpec:
    """Return the exercises of a test set, or the one that its tests make for a chosen `problem`.

    The class's `voters` count only where the teacher's side is silent. With none, the tests'
    own answers are to be audited.
    """
    divider = Divider(tests, voters, catalog)
    parts = [divider.for_problem(problem)] if problem else divider.parts()
    inner_lists = tests.inner_lists if tests.is_list and not problem else {}
    specs = []
    unpaired = [file for file in tests.unpaired if file.partition("/")[0] not in inner_lists]
    for part in parts:
        spec = _spec_of(part, tests, _own_folder(part, tests))
        if not _is_exercise(spec, tests) or (part.name is None and tests.is_list):
            unpaired += [each.file for each in spec.test_cases]
            continue
        specs.append(spec)
        if tests.has_answers and part.problem:
            unpaired += [each.file for each in spec.test_cases if not (each.answer or each.is_unit)]
    list_file = tests.own_config if any(each.folder for each in specs) else None
    list_files = {tests.path: list_file} if list_file else {}
    found = AssignmentSpec(specs, unpaired, inferences=divider.inferences, list_files=list_files)
    for folder in natsorted(inner_lists):
        inner = discover_named(inner_lists[folder], catalog, voters)
        found += replace(inner, unpaired=[f"{folder}/{file}" for file in inner.unpaired])
    if not found.exercises:
        raise nothing_to_grade_on(tests)
    return found


def discover_named(tests: TestSet, catalog: Catalog[Any], voters: Voters | None) -> AssignmentSpec:
    """Return the exercises of a folder that is known by its name, as in the problems folder.

    Unless it is a list, it is one exercise, even if its files are named after a known problem.
    """
    if tests.is_list:
        return discover(tests, catalog, voters)
    spec = _spec_of(ExerciseTests(printable(tests.name), None, tests.items), tests, "")
    spec = replace(spec, lists=tests.lists)
    if tests.only_member:  # it also answers to its list's name
        *lists, name = tests.only_member
        spec = replace(spec, name=name, lists=tuple(lists), aliases=(lists[-1],))
    return AssignmentSpec([spec], tests.unpaired)


def nothing_to_grade_on(tests: TestSet) -> UsageError:
    """Return the error that says why no exercise could be made of a test set."""
    if tests.is_package() or any(map(tests.is_package, tests.folders)):
        return UsageError(
            Text("{tests} has no solutions of its own to run: give a submission", tests=tests.name)
        )
    if tests.has_answers:
        return UnknownProblem(
            Text("{tests} needs a solver, but no name says its problem", tests=tests.name)
        )
    message = Text("no input in {tests} has a key", tests=tests.name)
    otherwise = Text("Without keys it needs a solver, but no name says its problem")
    return UnknownProblem(joined(". ", message, found_and_expected(tests.tree.files), otherwise))


def _is_exercise(spec: ExerciseSpec, tests: TestSet) -> bool:
    """Return whether a spec holds more than inputs that nothing can answer.

    A folder with only inputs, or only answers, counts as a broken exercise if others are complete.
    """
    is_declared = bool(spec.problem or spec.packages) or tests.declares(spec.folder)
    is_broken = bool(spec.folder) and may_be_exercise(spec.folder) and tests.has_answers
    return is_declared or is_broken or any(each.is_answered for each in spec.test_cases)


def _spec_of(part: ExerciseTests, tests: TestSet, folder: str) -> ExerciseSpec:
    """Return an exercise with the files and settings of `folder`, which is "" for the whole set."""
    name = part.name
    alias = folder if name else _name_from_path(tests)
    if name is None and alias and tests.declares():
        name = printable(alias)
    declared = [each for each in part.items if isinstance(each, DetectedPackage)]
    guessed = [each for each in tests.packages if each.is_guess and folder in ("", folder_of(each))]
    return ExerciseSpec(
        name=name,
        problem=part.problem,
        test_cases=[each for each in part.items if isinstance(each, TestCase)],
        packages=declared or guessed,
        aliases=(alias,) if alias else (),
        lists=tests.path,
        tree=tests.inside(folder),
        folder=folder,
        label=tests.label,
        parents=tests.parents_of(folder),
        own=tests.config_in(folder),
        is_trusted=tests.is_trusted,
    )


def _own_folder(part: ExerciseTests, tests: TestSet) -> str:
    """Return the top folder that is the exercise, or "" if the whole set is."""
    folders = set(map(folder_of, part.items))
    folders = folders or {each for each in tests.tree.folders if printable(each) == part.name}
    has_every_test = not tests.is_list and len(part.items) == len(tests.items)
    return folders.pop() if len(folders) == 1 and part.name and not has_every_test else ""


def _name_from_path(tests: TestSet) -> str:
    """Return the exercise's name that the set's own path gives, or "".

    Both `lista1/ex2` and `ex2/testes` give `ex2`.
    """
    for stem in map(stem_of, reversed(tests.label.split("/"))):
        if not is_named_like(name_of(stem).plain, FolderKind.NO_EXERCISE):
            return stem
    parent = tests.parent.rpartition("/")[2]
    return parent if name_of(parent).is_like_an_exercise else ""
