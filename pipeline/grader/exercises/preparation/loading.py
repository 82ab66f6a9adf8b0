"""The first step of preparing: reads the package and `problem.py`, and merges the settings."""

from dataclasses import replace
from pathlib import Path

from pipeline.compare.assessing import comparison_for
from pipeline.errors import ProblemError, UsageError
from pipeline.grader.exercises.contents import PROBLEM
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.merging import merge
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.loading import load_exercise_problem


def load(spec: ExerciseSpec, context: GradingContext) -> Exercise:
    """Return the exercise with its settings and its given tests, and nothing yet compiled.

    Wrong settings raise `UsageError`. A broken `problem.py` is the exercise's `fault`.
    """
    for fault in (spec.fault, *(each.fault for each in spec.config_files)):
        if fault:
            raise UsageError(fault)
    merged = merge(
        context.defaults,
        [each.config for each in spec.parents],
        _package_of(spec, context),
        spec.own_config,
        context.flags,
        has_solver=spec.problem is not None,
    )
    package = merged.package
    exercise = Exercise(
        spec,
        spec.problem,
        merged.config,
        merged.limits,
        package=package,
        test_cases=package.test_cases if package else spec.test_cases,
        unpaired=package.unpaired if package else [],
    )
    exercise = _with_own_problem(exercise)
    comparison = comparison_for(exercise.problem, merged.comparison)
    return replace(exercise, comparison=comparison, inferences=_notes_on(exercise, context))


def _package_of(spec: ExerciseSpec, context: GradingContext) -> Package | None:
    """Load the exercise's package. A guessed one counts only if it has the very same tests."""
    if not spec.packages:
        return None
    first, *others = spec.packages
    if not first.is_guess and (others or spec.test_cases):
        raise UsageError(
            Text(
                "{path} is a package, which must be an exercise by itself: give it as"
                " --tests, or make it a top folder of the list",
                path=printable(f"{spec.label}/{first.folder}"),
            )
        )
    package = replace(first.load(spec.label, context), origin=spec.origin)
    if not first.is_guess:
        return package
    extras = {each.input: each.extras for each in spec.test_cases}
    if {each.input for each in package.test_cases} != extras.keys():
        return None
    test_cases = [each._replace(extras=extras[each.input]) for each in package.test_cases]
    return replace(package, test_cases=test_cases)


def _with_own_problem(exercise: Exercise) -> Exercise:
    """Load the exercise's `problem.py`, if it has one that may be loaded."""
    spec = exercise.spec
    path = spec.tree.files.get(PROBLEM)
    if spec.problem or exercise.is_package or not spec.is_trusted or path is None:
        return exercise
    try:
        return replace(exercise, problem=load_exercise_problem(Path(path), spec.name or "exercise"))
    except ProblemError as fault:
        return replace(exercise, fault=str(fault))


def _notes_on(exercise: Exercise, context: GradingContext) -> list[Note]:
    """Return the package's notes, and one for each file of the teacher's that cannot be used."""
    spec = exercise.spec
    notes = list(exercise.package.inferences) if exercise.package else []
    if PROBLEM in spec.tree.files and not spec.is_trusted:
        notes.append(
            note(
                "problem-not-loaded",
                "{file} was not used: such code is loaded only from a folder that the command"
                " names",
                file=f"{spec.origin}/{PROBLEM}",
            )
        )
    has_use = exercise.can_make_answers or context.is_probing or exercise.fault
    if "generator" in exercise.roles and not has_use:
        notes.append(
            note(
                "generator-not-used",
                "the generator of {folder} was not used: its inputs need a solution or a checker",
                folder=spec.origin,
            )
        )
    return notes
