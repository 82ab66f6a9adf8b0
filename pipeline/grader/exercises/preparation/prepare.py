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
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.exercises.suggested import is_suggested
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.programs.drivers.harness import CodeTests
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined

_Step = Callable[[Exercise, GradingContext], Exercise]


def prepare_all(spec: AssignmentSpec, context: GradingContext, purpose: Purpose) -> Assignment:
    """Prepare each exercise. An audit leaves out those that have nothing to be audited by."""
    loaded = [load(each, context) for each in spec.exercises]  # so that wrong settings fail first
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
    exercise = with_tests(loaded, context, seed)
    exercise = _after_steps(exercise, context, partial(with_answers, purpose=purpose))
    return with_fault(exercise, exercise.fault) if exercise.fault else exercise


def with_fault(exercise: Exercise, fault: str) -> Exercise:
    """Return the exercise as one on which no one can be judged."""
    failed = [each._replace(fault=fault) for each in unwritten_tests(exercise).values()]
    return replace(exercise, tests=failed, fault=fault)


def with_tests(loaded: Exercise, context: GradingContext, seed: int = 1) -> Exercise:
    """Build the exercise's programs, and list all its tests with what each is worth."""
    return _after_steps(
        loaded,
        context,
        with_build_config,
        _with_programs,
        partial(_with_all_tests, seed=seed),
        with_extras,
        with_unit_tests,
        lambda exercise, _: with_scoring(exercise),
        with_accepted_tests,
        _with_code_inputs,
    )


def _after_steps(exercise: Exercise, context: GradingContext, *steps: _Step) -> Exercise:
    """Take the steps in turn. If the exercise's own code fails, stop and record the `fault`."""
    for step in steps:
        if exercise.fault:
            break
        try:
            exercise = step(exercise, context)
        except (UsageError, NoSandbox):
            raise
        except PipelineError as fault:
            exercise = replace(exercise, fault=str(fault))
    return exercise


def _with_programs(exercise: Exercise, context: GradingContext) -> Exercise:
    """Build the programs that are needed. Where inputs are code, the solution is built later."""
    roles = set(exercise.roles)
    if not _needs_solution(exercise, context) or exercise.config.input == "code":
        roles -= {"solution"}
    if not exercise.can_make_answers:
        roles -= {"generator"}
    programs = build_programs(exercise, roles, context)
    if context.is_probing and "generator" in exercise.roles - roles:
        tried = _after_steps(exercise, context, _with_only_generator)  # a fault costs no grade
        programs = replace(
            programs, generator=tried.programs.generator, generator_fault=tried.fault
        )
    return replace(exercise, programs=programs)


def _with_only_generator(exercise: Exercise, context: GradingContext) -> Exercise:
    return replace(exercise, programs=build_programs(exercise, {"generator"}, context))


def _needs_solution(exercise: Exercise, context: GradingContext) -> bool:
    """Return whether the solution is to write answers. A problem's solver does that work."""
    given = [each for each in exercise.test_cases if not each.is_unit]
    if exercise.has_only_unit_tests and "generator" not in exercise.roles:
        return False
    has_every_answer = all(each.answer for each in given) and not _are_all_suggested(given)
    if has_every_answer and not context.may_run:  # it would only check them
        return False
    return not (exercise.has_solver or "interactor" in exercise.roles)


def _with_code_inputs(exercise: Exercise, context: GradingContext) -> Exercise:
    """If the inputs are code, put them in a harness, and build the solution with it."""
    exercise = with_code_tests(exercise, context)
    is_code = isinstance(exercise.programs.build_config.harness, CodeTests)
    if not (is_code and _needs_solution(exercise, context)):
        return exercise
    solution = build_programs(exercise, exercise.roles & {"solution"}, context).solution
    return replace(exercise, programs=replace(exercise.programs, solution=solution))


def _with_all_tests(exercise: Exercise, context: GradingContext, seed: int) -> Exercise:
    """Add the generated tests, and leave out the inputs that nothing can answer."""
    given, unpaired, groups = exercise.test_cases, exercise.unpaired, exercise.config.groups
    if not exercise.can_make_answers:
        unpaired = [*unpaired, *(each.file for each in given if not each.is_answered)]
        given = [each for each in given if each.is_answered]
    made = _generated(exercise, given, context, seed)
    if given and made and groups:  # then they count only if a group takes them
        tests = TestSelector(made, exercise.spec.folder)
        patterns = (pattern for group in groups for pattern in group.tests)
        made = made if any(map(tests.matching, patterns)) else []
    if not given and not made:
        origin = exercise.spec.origin or exercise.name
        message = Text("{origin} has no test with a key, and no way to make one", origin=origin)
        if not exercise.spec.folder:
            raise UsageError(message)
        advice = Text("a test needs both an input, which may be empty, and its key")
        return replace(
            exercise, test_cases=[], unpaired=unpaired, fault=joined("; ", message, advice)
        )
    return replace(exercise, test_cases=[*given, *made], unpaired=unpaired)


def _generated(
    exercise: Exercise, given: Sequence[TestCase], context: GradingContext, seed: int
) -> list[TestCase]:
    """Return the generator's tests; or a problem's own, where the teacher wrote none."""
    folder = exercise.spec.folder
    has_package_groups = exercise.package and exercise.package.scores  # which would take none
    if has_package_groups or not exercise.can_make_answers:
        return []
    if generator := exercise.programs.generator:
        count = exercise.config.generated_tests
        return generating.from_generator(generator, seed, count, folder, context)
    if exercise.problem and _are_all_suggested(given):
        return generating.from_problem(exercise.problem, seed, folder, context)
    return []


def _are_all_suggested(test_cases: Sequence[TestCase]) -> bool:
    return all(is_suggested(each.name) for each in test_cases)
