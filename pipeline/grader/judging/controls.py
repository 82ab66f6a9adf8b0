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
from pipeline.kit.problem import defines
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined, some_of
from pipeline.reading.source import Source

_MOST_NAMED = 5


class _Control(NamedTuple):
    exercise: Exercise
    program: Program
    file: str = ""  # a reference's


class _Result(NamedTuple):
    control: _Control
    evaluation: Evaluation


class _Controlled(NamedTuple):
    exercise: Exercise
    notes: list[Note]


def with_controls(assignment: Assignment, executor: Executor) -> Assignment:
    """Return the assignment with a `fault` on each exercise that fails a control."""
    context = executor.context
    sound = [each for each in assignment.exercises if each.tests and not each.fault]
    unsure = [each for each in sound if not _plainly_needs_output(each, context)]
    empty = [each for exercise in unsure for each in _empty_submissions(exercise, context)]
    results = _run(empty, [list(_references(each, context)) for each in sound], executor)

    controlled = [
        _controlled(exercise, [each for each in results if each.control.exercise is exercise])
        for exercise in assignment.exercises
    ]
    return replace(
        assignment,
        exercises=[each.exercise for each in controlled],
        inferences=[*assignment.inferences, *(note for each in controlled for note in each.notes)],
    )


def _controlled(exercise: Exercise, results: Sequence[_Result]) -> _Controlled:
    """Return an exercise with what its own controls showed."""
    without_work = [each for each in results if not each.control.file]
    own = [each for each in results if each.control.file]
    fault = _fault_of_empty(exercise, without_work) or _fault_of_references(own)
    if fault := fault or _fault_of_rules(own):
        return _Controlled(with_fault(exercise, fault), [])
    outcomes = {each.evaluation.outcome for each in without_work if exercise.has_driver}
    exercise = replace(exercise, outcomes_without_work=outcomes, has_reference=bool(own))
    if not exercise.has_harness:
        return _Controlled(exercise, [])
    free = {e.name for each in without_work for e in each.evaluation.tests if e.verdict == "AC"}
    exercise = with_calls_required(exercise, free)
    return _Controlled(exercise, list(_notes_on_free_tests(exercise, free)))


def _plainly_needs_output(exercise: Exercise, context: GradingContext) -> bool:
    """Return whether an empty submission is known to fail with no run, which saves a sandbox."""
    test, problem = exercise.tests[0], exercise.problem
    has_checker = exercise.programs.checker or (problem and defines(problem, "check"))
    if exercise.has_driver or has_checker or test.setup != PLAIN or test.fault:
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


def _run(
    empty: Sequence[_Control], by_exercise: Sequence[list[_Control]], executor: Executor
) -> list[_Result]:
    """Run the empty submissions and each exercise's references, and return the telling results.

    The first round has each first reference, and a short try of each empty submission. The second
    has the empty ones that got anywhere, and the other references where the first failed.
    """
    built_in = [each for each in empty if each.exercise.has_harness]  # these have no short try
    plain = [each for each in empty if not each.exercise.has_harness]
    firsts = [own[0] for own in by_exercise if own]
    tried = _evaluated([*map(_on_first_test, plain), *built_in, *firsts], executor)
    short, whole = tried[: len(plain)], _sure(tried[len(plain) :])
    passed = {each.control.exercise for each in whole if each.evaluation.is_accepted}
    others = [each for own in by_exercise for each in own[1:] if each.exercise not in passed]
    others += (each for each, result in zip(plain, short, strict=True) if _got_anywhere(result))
    # A harness says why each test fails, so only a pass with no work is worth knowing of.
    telling = [each for each in whole if each.control.file or "AC" in each.evaluation.verdicts]
    return [*telling, *_sure(_evaluated(others, executor))]


def _on_first_test(control: _Control) -> _Control:
    return control._replace(exercise=replace(control.exercise, tests=control.exercise.tests[:1]))


def _got_anywhere(result: _Result) -> bool:
    control, evaluation = result
    return evaluation.is_accepted or (control.exercise.has_driver and evaluation.gave_any_answer)


def _sure(results: Iterable[_Result]) -> list[_Result]:
    """Leave out any result that is a `JE` or is itself in doubt."""
    return [e for e in results if "JE" not in e.evaluation.verdicts and not e.evaluation.doubt]


def _evaluated(controls: Sequence[_Control], executor: Executor) -> list[_Result]:
    size = executor.context.max_answer_size
    jobs = [EvaluationJob(each.program, each.exercise, 0, size) for each in controls]
    return list(map(_Result, controls, executor.evaluate(jobs)))


def _notes_on_free_tests(exercise: Exercise, free: Collection[str]) -> Iterator[Note]:
    """Yield what the teacher should know of the tests that an empty submission passes."""
    name, tests = (
        exercise.shown_name,
        [e for e in exercise.tests if e.name in free],
    )
    if functions := sorted({name for each in tests for name in each.setup.functions}):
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


def _fault_of_empty(exercise: Exercise, results: Sequence[_Result]) -> str | None:
    if not any(each.evaluation.is_accepted for each in results):
        return None
    advice = Text("add a test that needs an output, or mend the checker")
    if exercise.has_harness:
        advice = Text("the tests must call the student's code, and files/ must hold no solution")
    elif exercise.has_driver:
        advice = Text("files/ does the student's part, so take any solution out of it")
    return joined("; ", Text("an empty submission passes every test"), advice)


def _fault_of_references(results: Sequence[_Result]) -> str | None:
    """Say how the first reference fails, if all do. Students read it, so hidden tests stay so."""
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


def _fault_of_rules(results: Sequence[_Result]) -> str | None:
    """Say which rule a reference breaks. One in a language that students may not use is free."""
    for control, evaluation in results:
        allowed = languages_of(control.exercise)
        if evaluation.broken_rules and (not allowed or control.program.language.name in allowed):
            broken = evaluation.broken_rules[0]
            place = Text("line {line}", line=broken.line) if broken.line else None
            said = Text("{file} breaks a rule of exercise.toml", file=control.file)
            return joined(": ", said, place, broken.demand)
    return None
