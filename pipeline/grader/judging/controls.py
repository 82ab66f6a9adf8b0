"""Control runs, which show that an exercise can tell work from no work before anyone is judged.

An empty submission must fail some test, and the reference must pass them all.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.compare.assessing import compare
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Assignment, Exercise, opened
from pipeline.grader.exercises.preparation.code_tests import with_calls_required
from pipeline.grader.exercises.preparation.prepare import with_fault
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.judging.executors import Executor
from pipeline.grader.sandbox.languages import SHELL
from pipeline.grader.sandbox.program import Program
from pipeline.grader.submissions.audit import solutions_of
from pipeline.grader.submissions.languages import languages_of
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined, some_of
from pipeline.reading.source import Source

_MOST_NAMED = 5


class _Control(NamedTuple):
    """A program to try an exercise with: an empty submission, or a reference."""

    exercise: Exercise
    program: Program
    file: str = ""  # the name of a reference; empty for an empty submission


class _ControlRun(NamedTuple):
    control: _Control
    evaluation: Evaluation


class _CheckedExercise(NamedTuple):
    exercise: Exercise
    notes: list[Note]


def with_controls(assignment: Assignment, executor: Executor) -> Assignment:
    """Return the assignment with a `fault` on each exercise that fails a control."""
    context = executor.context
    sound = [each for each in assignment.exercises if each.tests and not each.fault]
    unsure = [each for each in sound if not _fails_empty_output(each, context)]
    empty = [each for exercise in unsure for each in _empty_submissions(exercise, context)]
    results = _run_controls(empty, [list(_references(each, context)) for each in sound], executor)

    checked = [
        _checked(exercise, [each for each in results if each.control.exercise is exercise])
        for exercise in assignment.exercises
    ]
    return replace(
        assignment,
        exercises=[each.exercise for each in checked],
        inferences=[*assignment.inferences, *(note for each in checked for note in each.notes)],
    )


def _checked(exercise: Exercise, results: Sequence[_ControlRun]) -> _CheckedExercise:
    """Return an exercise with what its own controls showed."""
    without_work = [each for each in results if not each.control.file]
    references = [each for each in results if each.control.file]
    fault = _fault_of_empty(exercise, without_work)
    if fault := fault or _fault_of_references(references) or _fault_of_rules(references):
        return _CheckedExercise(with_fault(exercise, fault), [])
    outcomes = {each.evaluation.fingerprint for each in without_work if exercise.has_driver}
    exercise = replace(exercise, outcomes_without_work=outcomes, has_reference=bool(references))
    if not exercise.has_harness:
        return _CheckedExercise(exercise, [])
    free = {e.name for each in without_work for e in each.evaluation.tests if e.verdict == "AC"}
    exercise = with_calls_required(exercise, free)
    return _CheckedExercise(exercise, list(_notes_on_passed_by_empty(exercise, free)))


def _fails_empty_output(exercise: Exercise, context: GradingContext) -> bool:
    """Return whether an empty submission is known to fail with no run, which saves a sandbox."""
    test = exercise.tests[0]
    if exercise.has_driver or exercise.has_checker or test.setup != PLAIN or test.fault:
        return False
    with opened(context.prepared, test) as (given, answers):
        return all(compare(each, Source(b""), exercise.comparison, given=given) for each in answers)


def _empty_submissions(exercise: Exercise, context: GradingContext) -> Iterator[_Control]:
    """Yield an empty file for each driver. With none, doing nothing is the same in any language."""
    driven = exercise.programs.build_config.driver_languages
    for language in [each for each in context.languages if each.name in driven] or [SHELL]:
        plain = language.model_copy(update={"fallbacks": []})  # no other standard would help it
        yield _Control(exercise, Program.of_one_file(plain, ""))


def _references(exercise: Exercise, context: GradingContext) -> Iterator[_Control]:
    """Yield the solution that writes the answers, or those that are declared to be accepted."""
    if solution := exercise.programs.solution:
        yield _Control(exercise, solution.as_written, solution.file)
        return
    accepted = [each for each in exercise.solutions if each.must_be_accepted]
    for name, programs in solutions_of(exercise, accepted, context).runnable.items():
        yield _Control(exercise, programs.matches[0].candidate.program, printable(name))


def _run_controls(
    empty: Sequence[_Control], by_exercise: Sequence[list[_Control]], executor: Executor
) -> list[_ControlRun]:
    """Run the empty submissions and each exercise's references, in as few runs as will do.

    The first round has each exercise's first reference, and each empty submission on one test. The
    second has the other references where the first failed, and the empty submissions that may pass.
    """
    built_in = [each for each in empty if each.exercise.has_harness]  # all tests are in one build
    plain = [each for each in empty if not each.exercise.has_harness]
    firsts = [own[0] for own in by_exercise if own]
    tried = _evaluated([*map(_on_first_test, plain), *built_in, *firsts], executor)
    short, whole = tried[: len(plain)], _conclusive(tried[len(plain) :])
    passed = {each.control.exercise for each in whole if each.evaluation.is_accepted}
    others = [each for own in by_exercise for each in own[1:] if each.exercise not in passed]
    others += (each for each, result in zip(plain, short, strict=True) if _needs_all_tests(result))
    # A harness says why each test fails, so only a pass with no work is worth knowing of.
    useful = [each for each in whole if each.control.file or "AC" in each.evaluation.verdicts]
    return [*useful, *_conclusive(_evaluated(others, executor))]


def _on_first_test(control: _Control) -> _Control:
    return control._replace(exercise=replace(control.exercise, tests=control.exercise.tests[:1]))


def _needs_all_tests(result: _ControlRun) -> bool:
    """Return whether an empty submission passed its one test, or its driver printed something."""
    control, evaluation = result
    return evaluation.is_accepted or (control.exercise.has_driver and evaluation.gave_any_answer)


def _conclusive(results: Iterable[_ControlRun]) -> list[_ControlRun]:
    """Leave out any result that is a `JE` or is itself in doubt."""
    return [e for e in results if "JE" not in e.evaluation.verdicts and not e.evaluation.doubt]


def _evaluated(controls: Sequence[_Control], executor: Executor) -> list[_ControlRun]:
    size = executor.context.max_answer_size
    jobs = [EvaluationJob(each.program, each.exercise, 0, size) for each in controls]
    return list(map(_ControlRun, controls, executor.evaluate(jobs)))


def _notes_on_passed_by_empty(exercise: Exercise, free: Collection[str]) -> Iterator[Note]:
    """Yield what the teacher should know of the tests that an empty submission passes."""
    name = exercise.shown_name
    tests = [each for each in exercise.tests if each.name in free]
    if functions := sorted({each for test in tests for each in test.setup.functions}):
        yield note(
            "library-namesakes",
            "in {name}, these functions are taken to be the student's to write, though a library"
            " has them too: {functions}; to say it yourself, add a solution.*",
            name=name,
            functions=some_of(functions, _MOST_NAMED),
        )
    if idle := [each.name for each in tests if not each.setup.functions]:
        yield note(
            "free-tests",
            "in {name}, an empty submission passes these tests, so they show nothing: {tests}",
            name=name,
            tests=some_of(idle, _MOST_NAMED),
        )


def _fault_of_empty(exercise: Exercise, results: Sequence[_ControlRun]) -> str | None:
    if not any(each.evaluation.is_accepted for each in results):
        return None
    advice = Text("add a test that needs an output, or mend the checker")
    if exercise.has_harness:
        advice = Text("the tests must call the student's code, and files/ must hold no solution")
    elif exercise.has_driver:
        advice = Text("files/ does the student's part, so take any solution out of it")
    return joined("; ", Text("an empty submission passes every test"), advice)


def _fault_of_references(results: Sequence[_ControlRun]) -> str | None:
    """Say how the first reference fails, if all do. Students read it: quote no hidden test."""
    if not results or any(each.evaluation.is_accepted for each in results):
        return None
    control, evaluation = results[0]
    failed = next(test for test in evaluation.tests if test.verdict != "AC")
    is_hidden = failed.name in control.exercise.hidden
    return Text(
        "run as a student's work is, {file} fails on test {test}: {how}",
        file=control.file,
        test=failed.name,
        how=joined(": ", failed.verdict, None if is_hidden else failed.note),
    )


def _fault_of_rules(results: Sequence[_ControlRun]) -> str | None:
    """Say which rule a reference breaks. Skip one in a language that students may not use."""
    for control, evaluation in results:
        allowed = languages_of(control.exercise)
        if evaluation.broken_rules and (not allowed or control.program.language.name in allowed):
            broken = evaluation.broken_rules[0]
            place = Text("line {line}", line=broken.line) if broken.line else None
            said = Text("{file} breaks a rule of exercise.toml", file=control.file)
            return joined(": ", said, place, broken.demand)
    return None
