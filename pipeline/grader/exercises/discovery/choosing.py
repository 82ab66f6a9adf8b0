"""Chooses the exercises to grade: by what the teacher gave, and only then by the class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from natsort import natsorted

from pipeline.errors import UsageError
from pipeline.grader.exercises.discovery.discover import discover
from pipeline.grader.exercises.discovery.dividing import UnknownProblem
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.exercises.discovery.votes import Voters, note_on_vote
from pipeline.grader.exercises.fitting import problems_named_in
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.kit.problem import Problem
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog, shared_name
from pipeline.problems.entries import Entry, shadowed
from pipeline.problems.names import name_of


def choose_exercises(
    tests: TestSet | None,
    name: str | None,
    voters: Voters | None,
    catalog: Catalog[AssignmentSpec],
) -> AssignmentSpec:
    """Return the exercises for `--tests` and `-p NAME`. With no `voters` there is no class."""
    named = catalog.named(name) if name else None
    if isinstance(named, Entry):
        chosen = _on_other_tests(named, tests, voters, catalog) if tests else named.content
    elif tests:
        chosen = discover(tests, catalog, voters, named)
    elif named:
        chosen = _assignment_of(named)
    else:
        assert voters
        chosen = _named_by_class(voters, catalog)
    if named or tests:
        chosen = _without_shadowed(chosen)
    if paths := namesakes_among(chosen.exercises):
        raise UnknownProblem(shared_name(paths))
    return replace(chosen, skipped=tests.tree.skipped(tests.label)) if tests else chosen


def _assignment_of(found: Problem[Any] | Entry[AssignmentSpec]) -> AssignmentSpec:
    """Return the exercises of anything in the catalog."""
    if isinstance(found, Entry):
        return found.content
    return AssignmentSpec([ExerciseSpec.of_problem(found)])


def namesakes_among(specs: Sequence[ExerciseSpec]) -> list[str]:
    """Return the paths of exercises that are in different lists and share one name, or []."""
    by_name: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for spec in specs:
        by_name[name_of(spec.name or "").plain][spec.lists] = "/".join(spec.path)
    return next((list(paths.values()) for paths in by_name.values() if len(paths) > 1), [])


def _without_shadowed(chosen: AssignmentSpec) -> AssignmentSpec:
    """Leave out, with a note, each exercise whose name one in an outer list also has."""
    left_out = shadowed([each.path for each in chosen.exercises])
    if not left_out:
        return chosen
    warning = note(
        "shadowed",
        "{paths} was not graded, since an exercise outside that list has the same name",
        paths=", ".join(natsorted(map("/".join, left_out))),
    )
    kept = [each for each in chosen.exercises if each.path not in left_out]
    return replace(chosen, exercises=kept, inferences=[*chosen.inferences, warning])


def _on_other_tests(
    entry: Entry[AssignmentSpec], tests: TestSet, voters: Voters | None, catalog: Catalog[Any]
) -> AssignmentSpec:
    """Return an exercise of the problems folder with these tests in place of its own.

    If the entry is a list, only its settings are used, since it has no programs of its own.
    """
    spec, *others = entry.content.exercises
    if others:
        parents = [e for e in spec.parents if all(e in other.parents for other in others)]
        if tests.is_list:
            return discover(replace(tests, parents=parents), catalog, voters)
        spec = ExerciseSpec(entry.name, label=entry.name, parents=parents)
    if not all(each.is_guess for each in (*spec.packages, *tests.packages)):
        raise UsageError(
            Text("a package has its own tests and rules: give --tests or -p, not both")
        )
    return AssignmentSpec([replace(spec, test_cases=tests.test_cases)], tests.unpaired)


def _named_by_class(voters: Voters, catalog: Catalog[AssignmentSpec]) -> AssignmentSpec:
    """Return the exercises that the class's own name, or most students' files, name.

    A member of a list counts only if nothing at the top of the problems folder is named.
    """
    chosen = _named_among(catalog.top, voters, catalog)
    if not chosen.exercises:
        chosen = _named_among(catalog.entries, voters, catalog)
    if not chosen.exercises:
        raise UnknownProblem(Text("there are no tests, and no name says which problem this is"))
    return chosen


def _named_among(
    entries: Sequence[Entry[AssignmentSpec]], voters: Voters, catalog: Catalog[AssignmentSpec]
) -> AssignmentSpec:
    """Return those of the `entries`, or the Python problems, that the class names."""

    def entries_in(path: str) -> list[str]:
        return [each.full_name for each in catalog.entries_in(path, entries)]

    def named_in(path: str) -> list[str]:
        return entries_in(path) or [each.name for each in problems_named_in(path, catalog)]

    if labelled := [each.name for each in catalog.problems_in(voters.class_label)]:
        vote = voters.on_problems(catalog)
    else:
        everything = [each.full_name for each in entries]
        labelled = everything if voters.is_lab else entries_in(voters.class_label)
        vote = voters.vote(named_in)
    added = [name for name in vote.by_most if name not in labelled]
    left_out = [name for name in vote.by_few if name not in labelled]
    chosen = AssignmentSpec([])
    for name in natsorted([*labelled, *added]):
        chosen += _assignment_of(catalog.named(name))
    inferences = list(chosen.inferences)
    if voters.is_lab and len(entries) > 1:
        inferences.append(_note_on_whole_folder([each.name for each in entries]))
    if voters.class_label and added:
        inferences.append(note_on_vote(added))
    if voters.class_label and left_out:
        inferences.append(_note_on_few_votes(left_out))
    return replace(chosen, unpaired=[], inferences=inferences)


def _note_on_whole_folder(names: list[str]) -> Note:
    return note(
        "whole-shelf",
        "all that is in the problems folder was graded: {names}; to choose, use -p or --tests",
        names=", ".join(names),
    )


def _note_on_few_votes(names: list[str]) -> Note:
    return note(
        "problem-of-few",
        "{names} was not graded, since at most half of the class named a file after it; to grade"
        " it, put it in the name of the class, or give its tests",
        names=", ".join(names),
    )
