"""Prepares exercises: builds their programs, generates their tests, and writes the answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from natsort import natsorted

from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Assignment, Exercise
from pipeline.grader.exercises.preparation import generating
from pipeline.grader.exercises.preparation.accepted import with_accepted_tests
from pipeline.grader.exercises.preparation.answers import Purpose, unwritten_tests, with_answers
from pipeline.grader.exercises.preparation.building import build_programs, with_build_config
from pipeline.grader.exercises.preparation.code_tests import with_code_tests
from pipeline.grader.exercises.preparation.extras import with_extras
from pipeline.grader.exercises.preparation.loading import load
from pipeline.grader.exercises.preparation.scoring import (
    TestSelector,
    check_hidden_patterns,
    with_scoring,
)
from pipeline.grader.exercises.preparation.unit_tests import with_unit_tests
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.exercises.suggested import is_suggested
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.programs.drivers.harness import CodeTests
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined


def prepare_all(spec: AssignmentSpec, context: GradingContext, purpose: Purpose) -> Assignment:
    """Prepare each exercise. An audit leaves out those that have nothing to be audited by."""
    loaded = [load(each, context) for each in spec.exercises]  # every wrong setting shows first
    exercises, unpaired = [], list(spec.unpaired)
    for each in loaded:
        if purpose is Purpose.AUDIT and not (each.can_be_audited or each.solutions):
            unpaired += [*each.unpaired, *(test.file for test in each.test_cases)]
        else:
            exercises.append(prepare(each, context, purpose))
            unpaired += exercises[-1].unpaired
    if exercises and not any(each.config.weight for each in exercises):
        name = exercises[0].spec.file_of("weight").name
        raise UsageError(Text("{file}: no exercise has any weight", file=name))
    for file in spec.list_files.values():
        check_hidden_patterns(file, [each for each in exercises if file in each.spec.parents])
    inferences = [*spec.inferences, *(note for each in exercises for note in each.inferences)]
    return Assignment(exercises, natsorted(set(map(printable, unpaired))), spec.skipped, inferences)


def prepare(loaded: Exercise, context: GradingContext, purpose: Purpose, seed: int = 1) -> Exercise:
    """Prepare what `load` returned. If its own code fails, every test has that `fault`."""
    write_answers = partial(with_answers, context=context, purpose=purpose)
    exercise = _after(with_tests(loaded, context, seed), write_answers)
    return with_fault(exercise, exercise.fault) if exercise.fault else exercise


def with_fault(exercise: Exercise, fault: str) -> Exercise:
    """Return the exercise as one on which no one can be judged."""
    failed = [each._replace(fault=fault) for each in unwritten_tests(exercise).values()]
    return replace(exercise, tests=failed, fault=fault)


def with_tests(loaded: Exercise, context: GradingContext, seed: int = 1) -> Exercise:
    """Build the exercise's programs, and list all its tests with what each is worth."""
    return _after(
        loaded,
        lambda each: with_build_config(each, context),
        lambda each: replace(each, programs=_programs_of(each, context)),
        lambda each: _with_all_tests(each, context, seed),
        lambda each: with_extras(each, context),
        lambda each: with_unit_tests(each, context),
        with_scoring,
        lambda each: with_accepted_tests(each, context),
        lambda each: _with_code_solution(with_code_tests(each, context), context),
    )


def _after(exercise: Exercise, *steps: Callable[[Exercise], Exercise]) -> Exercise:
    """Take the steps in turn, until the exercise's own code fails and so gives it a `fault`."""
    for step in steps:
        if exercise.fault:
            break
        try:
            exercise = step(exercise)
        except (UsageError, NoSandbox):
            raise
        except PipelineError as fault:
            exercise = replace(exercise, fault=str(fault))
    return exercise


def _programs_of(exercise: Exercise, context: GradingContext) -> Programs:
    """Build the programs that are of use. A solution must wait for inputs that are code."""
    roles = set(exercise.roles)
    if not _needs_solution(exercise, context) or exercise.config.input == "code":
        roles -= {"solution"}
    if exercise.can_make_answers:
        return build_programs(exercise, roles, context)
    programs = build_programs(exercise, roles - {"generator"}, context)
    if "generator" not in roles or not context.is_probing:
        return programs
    # It makes no test, so its fault must cost no one a grade.
    tried = _after(
        exercise, lambda each: replace(each, programs=build_programs(each, roles, context))
    )
    return replace(programs, generator=tried.programs.generator, generator_fault=tried.fault)


def _needs_solution(exercise: Exercise, context: GradingContext) -> bool:
    """Return whether the solution is to write answers. A problem's solver does that work."""
    given = [each for each in exercise.test_cases if not each.is_unit]
    if exercise.has_only_unit_tests and "generator" not in exercise.roles:
        return False
    has_every_answer = all(each.answer for each in given) and not _are_all_suggested(given)
    is_barred = has_every_answer and not context.may_run
    return not (exercise.has_solver or "interactor" in exercise.roles or is_barred)


def _with_code_solution(exercise: Exercise, context: GradingContext) -> Exercise:
    """Build the solution with the tests, where those are code."""
    is_code = isinstance(exercise.programs.build_config.harness, CodeTests)
    if not (is_code and _needs_solution(exercise, context)):
        return exercise
    solution = build_programs(exercise, exercise.roles & {"solution"}, context).solution
    return replace(exercise, programs=replace(exercise.programs, solution=solution))


def _with_all_tests(exercise: Exercise, context: GradingContext, seed: int) -> Exercise:
    """Add the generated tests, and leave out the inputs that nothing can answer."""
    given, unpaired, groups = exercise.test_cases, exercise.unpaired, exercise.config.groups
    if not exercise.can_make_answers:
        unpaired = [*unpaired, *(each.file for each in given if not each.has_key)]
        given = [each for each in given if each.has_key]
    made = _generated(exercise, given, context, seed)
    if given and made and groups:  # then they count only if a group takes them
        tests = TestSelector(made, exercise.spec.folder)
        patterns = (pattern for group in groups for pattern in group.tests)
        made = made if any(map(tests.matching, patterns)) else []
    if not given and not made:
        origin = exercise.spec.origin or exercise.name
        said = Text("{origin} has no test with a key, and no way to make one", origin=origin)
        if not exercise.spec.folder:
            raise UsageError(said)
        advice = Text("a test needs both an input, which may be empty, and its key")
        return replace(exercise, test_cases=[], unpaired=unpaired, fault=joined("; ", said, advice))
    return replace(exercise, test_cases=[*given, *made], unpaired=unpaired)


def _generated(
    exercise: Exercise, given: Sequence[TestCase], context: GradingContext, seed: int
) -> list[TestCase]:
    """Return the generator's tests; or a problem's own, where the teacher wrote none."""
    folder, has_scores = exercise.spec.folder, exercise.package and exercise.package.scores
    if has_scores or not exercise.can_make_answers:  # a package's groups would take none of them
        return []
    if generator := exercise.programs.generator:
        count = exercise.config.generated_tests
        return generating.from_generator(generator, seed, count, folder, context)
    if exercise.problem and _are_all_suggested(given):
        return generating.from_problem(exercise.problem, seed, folder, context.scratch)
    return []


def _are_all_suggested(test_cases: Sequence[TestCase]) -> bool:
    return all(is_suggested(each.name) for each in test_cases)
