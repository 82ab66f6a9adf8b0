"""Settles the exercises, once: from what the teacher gave, and only then from the class."""

from pathlib import Path
from typing import Any

from natsort import natsorted

from pipeline.archives.folders import read_folder
from pipeline.archives.pruning import Pruning
from pipeline.errors import UsageError
from pipeline.grader.exercises.dividing import Divider, Part, UnknownProblem
from pipeline.grader.exercises.fitting import problems_named_in
from pipeline.grader.exercises.generating import from_problem
from pipeline.grader.exercises.loading import Loader
from pipeline.grader.exercises.model import Assignment, Exercise
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.scoring import TestSelector, no_match
from pipeline.grader.exercises.shelf import Shelf
from pipeline.grader.exercises.survey import Survey, folder_of, found_and_expected, survey
from pipeline.grader.exercises.votes import Voters, problem_by_vote, problem_of_few, whole_shelf
from pipeline.grader.exercises.workshop import Workshop
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note
from pipeline.messages.text import Text, joined
from pipeline.problems.registry import Registry


def settle(
    tests: Survey | None,
    chosen: str | None,
    voters: Voters | None,
    registry: Registry,
    shop: Workshop,
) -> Assignment:
    """With no `voters` there is no class, and the tests' own keys are to be audited."""
    shelf = Shelf(registry)
    if chosen and (name := shelf.named(chosen)):
        return _from_shelf(shelf.folders[name], tests, voters, registry, shop)
    problem = registry.named(chosen) if chosen else None
    if tests:
        divider = Divider(tests, voters, registry)
        parts = [divider.for_problem(problem)] if problem else _all_parts(divider, tests)
        return _loaded(parts, tests, bool(voters), divider.inferences, shop)
    if problem:
        return Assignment([_generated(problem, shop)], [], [])
    assert voters
    return _named_by_class(voters, registry, shelf, shop)


def shelf_loader(folder: Path, shop: Workshop, other_tests: Survey | None = None) -> Loader:
    """Of a folder that is one exercise. `other_tests` take the place of its own."""
    tree = read_folder(folder, Pruning(), follows_links=True)
    tests = survey(tree, str(folder), shop, is_trusted=True, may_be_empty=True)
    if other_tests and any(
        not e.is_guess for s in (tests, other_tests) for e in s.packages.values()
    ):
        raise UsageError(
            Text("a package has its own tests and rules: give --tests or -p, not both")
        )
    test_cases = (other_tests or tests).test_cases
    return Loader(Part(printable(folder.name), None, test_cases), "", tests, shop)


def _from_shelf(
    folder: Path,
    other_tests: Survey | None,
    voters: Voters | None,
    registry: Registry,
    shop: Workshop,
) -> Assignment:
    loader = shelf_loader(folder, shop, other_tests)
    if loader.tests.is_list and not other_tests:
        return settle(loader.tests, None, voters, registry, shop)
    unpaired = (other_tests or loader.tests).unpaired
    return Assignment([loader.exercise()], unpaired, loader.inferences)


def _all_parts(divider: Divider, tests: Survey) -> list[Part]:
    """Known problems come first. An exercise whose tests are all to be made is a part too."""
    parts = divider.parts()
    if tests.is_list:
        parts += [Part(printable(f), None, []) for f in tests.folders if f not in tests.by_folder]
    own = natsorted((part for part in parts if not part.problem), key=lambda part: part.name or "")
    return [*(part for part in parts if part.problem), *own] or [Part(None, None, [])]


def _loaded(
    parts: list[Part], tests: Survey, has_class: bool, inferences: list[Note], shop: Workshop
) -> Assignment:
    has_keys = any(test_case.answer for test_case in tests.test_cases)
    unpaired, loaders = set(tests.unpaired), []
    for part in parts:
        loader = Loader(part, _folder_of(part, tests), tests, shop)
        keyless = {test_case.file for test_case in part.test_cases if not test_case.answer}
        is_beside_a_list = part.name is None and tests.is_list
        is_keyed = has_class and (
            len(keyless) < len(part.test_cases) or tests.declares(loader.folder)
        )
        is_usable = loader.can_make_keys or is_keyed
        if not has_class:
            is_usable = loader.can_be_audited or bool(loader.solutions)
        if is_beside_a_list or not is_usable:
            unpaired |= {test_case.file for test_case in part.test_cases}
            continue
        loaders.append(loader)
        if has_keys and (part.problem or not loader.can_make_keys):
            unpaired |= keyless
    if not loaders:
        raise _unusable(tests)
    exercises = [loader.exercise() for loader in loaders]
    _check_the_lists_rules(loaders, exercises)
    inferences = [*inferences, *(each for loader in loaders for each in loader.inferences)]
    return Assignment(exercises, natsorted(map(printable, unpaired)), inferences)


def _unusable(tests: Survey) -> UsageError:
    """Why no exercise could be made of it."""
    if tests.is_package() or any(map(tests.is_package, tests.folders)):
        said = Text(
            "{tests} has no solutions of its own to run: give a submission", tests=tests.name
        )
        return UsageError(said)
    if any(test_case.answer for test_case in tests.test_cases):
        return UnknownProblem(
            Text("{tests} needs a solver, but no name says its problem", tests=tests.name)
        )
    said = Text("no input in {tests} has a key", tests=tests.name)
    otherwise = Text("Without keys it needs a solver, but no name says its problem")
    return UnknownProblem(joined(". ", said, found_and_expected(tests.tree.files), otherwise))


def _folder_of(part: Part, tests: Survey) -> str:
    """The top folder that is the exercise; or none, if the whole set is."""
    folders = set(map(folder_of, part.test_cases)) or {
        f for f in tests.folders if printable(f) == part.name
    }
    is_whole_set = part.name is None or (
        not tests.is_list and len(part.test_cases) == len(tests.test_cases)
    )
    return folders.pop() if len(folders) == 1 and not is_whole_set else ""


def _check_the_lists_rules(loaders: list[Loader], exercises: list[Exercise]) -> None:
    first = loaders[0]
    if not any(each.rules.weight for each in exercises):
        raise UsageError(
            Text("{file}: no exercise has any weight", file=first.book.file_of("weight").name)
        )
    top = first.tests.rulebook()
    if not first.folder or top.own is None or any(each.equipment.fault for each in exercises):
        return
    selectors = [
        TestSelector(e.test_cases, each.folder) for each, e in zip(loaders, exercises, strict=True)
    ]
    for pattern in top.own.rules.hidden:
        if not any(each.matching(pattern) for each in selectors):
            raise no_match(top, "hidden", pattern, selectors[0])


def _named_by_class(voters: Voters, registry: Registry, shelf: Shelf, shop: Workshop) -> Assignment:
    """With no tests: what the class's own name says, and what most students name."""

    def on_shelf(path: str) -> list[str]:
        return next(filter(None, map(shelf.mentioned_in, reversed(path.split("/")))), [])

    labelled = [each.name for each in registry.mentioned_in(voters.class_label)]
    if shelf.folders and not labelled:
        labelled = list(shelf.folders) if voters.is_lab else on_shelf(voters.class_label)
        vote = voters.vote(lambda path: on_shelf(path) or _names_in(path, registry))
    else:
        vote = voters.on_problems(registry)
    added = [name for name in vote.by_most if name not in labelled]
    left_out = [name for name in vote.by_few if name not in labelled]
    exercises: list[Exercise] = []
    inferences: list[Note] = []
    for name in natsorted([*labelled, *added]):
        if name in shelf.folders:
            own = _from_shelf(shelf.folders[name], None, voters, registry, shop)
            exercises, inferences = exercises + own.exercises, inferences + own.inferences
        else:
            exercises.append(_generated(registry.named(name), shop))
    if not exercises:
        raise UnknownProblem(Text("there are no tests, and no name says which problem this is"))
    if len({each.name for each in exercises}) < len(exercises):
        raise UnknownProblem(Text("two lists have an exercise of the same name"))
    if voters.is_lab and len(shelf.folders) > 1:
        inferences.append(whole_shelf(list(shelf.folders)))
    if voters.class_label and added:
        inferences.append(problem_by_vote(added))
    if voters.class_label and left_out:
        inferences.append(problem_of_few(left_out))
    return Assignment(exercises, [], inferences)


def _names_in(path: str, registry: Registry) -> list[str]:
    return [each.name for each in problems_named_in(path, registry)]


def _generated(problem: Problem[Any], shop: Workshop) -> Exercise:
    test_cases = from_problem(problem, 1, "", shop.scratch)  # the seed of `pipeline generate`
    equipment = Programs(build_config=shop.build_config(shop.terms))
    return Exercise(problem.name, problem, test_cases, terms=shop.terms, equipment=equipment)
