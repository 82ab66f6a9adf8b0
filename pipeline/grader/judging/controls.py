"""Control runs, which show that an exercise can tell work from no work before anyone is judged.

An empty submission must fail some test, and the reference must pass them all.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.compare.assessing import compare
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Assignment, Exercise, opened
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


def with_controls(assignment: Assignment, executor: Executor) -> Assignment:
    """Return the assignment with a `fault` on each exercise that fails a control."""
    context = executor.context
    sound = [each for each in assignment.exercises if each.tests and not each.fault]
    unsure = [each for each in sound if not _plainly_needs_output(each, context)]
    empty = [each for exercise in unsure for each in _empty_submissions(exercise, context)]
    results = _run(empty, [list(_references(each, context)) for each in sound], executor)

    def controlled(exercise: Exercise) -> Exercise:
        of_exercise = [each for each in results if each.control.exercise is exercise]
        without_work = [each for each in of_exercise if not each.control.file]
        own = [each for each in of_exercise if each.control.file]
        fault = _fault_of_empty(exercise, without_work) or _fault_of_references(own)
        if fault := fault or _fault_of_rules(own):
            return with_fault(exercise, fault)
        outcomes = {each.evaluation.outcome for each in without_work if exercise.has_driver}
        return replace(exercise, outcomes_without_work=outcomes, has_reference=bool(own))

    exercises = list(map(controlled, assignment.exercises))
    inferences = [*assignment.inferences, *_notes_on_free_tests(results)]
    return replace(assignment, exercises=exercises, inferences=inferences)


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
    firsts = [own[0] for own in by_exercise if own]
    tried = _evaluated([*map(_on_first_test, empty), *firsts], executor)
    results = _sure(map(_Result, firsts, tried[len(empty) :]))
    passed = {each.control.exercise for each in results if each.evaluation.is_accepted}
    others = [each for own in by_exercise for each in own[1:] if each.exercise not in passed]
    for control, evaluation in zip(empty, tried, strict=False):
        if control.exercise.programs.harnesses:  # each failure is explained, and a pass is not
            results += _sure([_Result(control, evaluation)]) if "AC" in evaluation.verdicts else []
        elif evaluation.is_accepted or (control.exercise.has_driver and evaluation.gave_any_answer):
            others.append(control)
    return [*results, *_sure(map(_Result, others, _evaluated(others, executor)))]


def _on_first_test(control: _Control) -> _Control:
    """Return a control with one test; or with all, where they are built into the program."""
    exercise = control.exercise
    if exercise.programs.harnesses:
        return control
    return control._replace(exercise=replace(exercise, tests=exercise.tests[:1]))


def _sure(results: Iterable[_Result]) -> list[_Result]:
    """Leave out any result that is a `JE` or is itself in doubt."""
    return [e for e in results if "JE" not in e.evaluation.verdicts and not e.evaluation.doubt]


def _evaluated(controls: Sequence[_Control], executor: Executor) -> list[Evaluation]:
    size = executor.context.max_answer_size
    return executor.evaluate([EvaluationJob(e.program, e.exercise, 0, size) for e in controls])


def _notes_on_free_tests(results: Sequence[_Result]) -> Iterator[Note]:
    """Yield a note on an exercise's tests that call the student's code, and pass with none."""
    empty = {each.control.exercise: each.evaluation for each in results if not each.control.file}
    for exercise, evaluation in empty.items():
        if exercise.programs.harnesses and not evaluation.is_accepted:
            yield note(
                "free-tests",
                "in {name}, an empty submission passes these tests, so they show nothing: {tests}",
                name=exercise.name or Text("the exercise"),
                tests=some_of([e.name for e in evaluation.tests if e.verdict == "AC"], _MOST_NAMED),
            )


def _fault_of_empty(exercise: Exercise, results: Sequence[_Result]) -> str | None:
    if not any(each.evaluation.is_accepted for each in results):
        return None
    advice = Text("add a test that needs an output, or mend the checker")
    if exercise.programs.harnesses:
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
