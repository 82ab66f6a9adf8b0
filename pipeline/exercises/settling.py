"""Settles the exercises, once: from what the teacher gave, and only then from the class."""

from pathlib import Path
from typing import Any

from natsort import natsorted

from pipeline.exercises.dividing import Divider, Part, UnknownProblem
from pipeline.exercises.fitting import stem_of
from pipeline.exercises.generating import generated_exercise
from pipeline.exercises.model import Assignment, Exercise
from pipeline.exercises.names import name_of
from pipeline.exercises.rules import Rules, rules_of
from pipeline.exercises.survey import Survey, folder_of
from pipeline.exercises.votes import Voters
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.problems.registry import Registry

_NAMES_FOR_ANY_TESTS = ("t", "test", "tests", "teste", "testes", "casos", "cases", "data")


def settle(
    tests: Survey | None,
    chosen: Problem[Any] | None,
    voters: Voters | None,
    registry: Registry,
    scratch: Path,
) -> Assignment:
    """With no `voters` there is no class, and the tests' own keys are to be audited."""
    if tests is None:
        if chosen:
            return Assignment([generated_exercise(chosen, scratch)], [], [])
        assert voters
        return _named_by_class(voters, registry, scratch)

    divider = Divider(tests, voters, registry)
    parts = [divider.for_problem(chosen)] if chosen else divider.parts()
    has_keys = any(pair.key for pair in tests.pairs)
    unpaired = {*tests.unpaired, *(pair.file for pair in tests.pairs if has_keys and not pair.key)}
    exercises = []
    own = natsorted((part for part in parts if not part.problem), key=lambda part: part.name or "")
    for part in [*(part for part in parts if part.problem), *own]:
        is_beside_a_list = part.name is None and tests.is_list
        keyed = [pair for pair in part.pairs if pair.key]
        if part.problem:
            exercises.append(_exercise(part, tests))
        elif keyed and voters and not is_beside_a_list:  # an audit needs a solver
            exercises.append(_exercise(part._replace(pairs=keyed), tests))
        else:
            unpaired |= {pair.file for pair in part.pairs}
    if not exercises:
        raise UnknownProblem(f"{tests.name} needs a solver, but no name says its problem")
    return Assignment(exercises, natsorted(map(printable, unpaired)), divider.inferences)


def _named_by_class(voters: Voters, registry: Registry, scratch: Path) -> Assignment:
    """With no tests: the problems in the class's own name, and those that most students name."""
    labelled, vote = registry.mentioned_in(voters.class_label), voters.problems(registry)
    added = [each for each in vote.by_most if each not in labelled]
    left_out = [each for each in vote.by_few if each not in labelled]
    problems = sorted([*labelled, *added], key=lambda each: each.name)
    if not problems:
        raise UnknownProblem("there are no tests, and no name says which problem this is")
    inferences: list[Note] = []
    for said, named in (("problem-by-vote", added), ("problem-of-few", left_out)):
        if named and voters.class_label:
            inferences.append(note(said, names=", ".join(each.name for each in named)))
    return Assignment([generated_exercise(each, scratch) for each in problems], [], inferences)


def _exercise(part: Part, tests: Survey) -> Exercise:
    folders = set(map(folder_of, part.pairs))
    folder = folders.pop() if len(folders) == 1 and part.name else ""
    rules = rules_of(tests.tree, tests.label, folder) or Rules()
    around = [folder] if part.name else _names_around(tests)
    aliases = tuple(filter(None, [*around, *rules.aliases]))
    return Exercise(part.name, part.problem, part.pairs, aliases, is_strict=rules.strict)


def _names_around(tests: Survey) -> list[str]:
    """`--tests lista1/ex2` and `--tests ex2/testes` both say which program to grade."""
    parts = [stem_of(part) for part in tests.label.split("/")]
    names = [part for part in parts if name_of(part).plain not in _NAMES_FOR_ANY_TESTS]
    parent = tests.parent.rpartition("/")[2]
    if not names and name_of(parent).is_like_an_exercise:
        return [parent]
    return names[-1:]
