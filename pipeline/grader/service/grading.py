"""The one way in which work is graded, wherever its students and exercises came from."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.discover import nothing_to_grade_on
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.exercises.exercise import Assignment, Exercise
from pipeline.grader.exercises.preparation.answers import Purpose
from pipeline.grader.exercises.preparation.prepare import prepare_all
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.insights.collecting import with_insights
from pipeline.grader.judging.adjustments import Adjustment, Roll
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.cohort_evaluation import CohortEvaluations, evaluate_all
from pipeline.grader.judging.controls import with_controls
from pipeline.grader.judging.executors import Executor, LocalExecutor
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scoring.summary import GradedStudent, results_of
from pipeline.grader.judging.selection.doubts import with_common_failure_doubted
from pipeline.grader.judging.selection.ranking import Selected
from pipeline.grader.judging.selection.select import select
from pipeline.grader.judging.student_records import StudentName
from pipeline.grader.judging.time_limits import with_time_limits
from pipeline.grader.sandbox.building import require_sandbox
from pipeline.grader.submissions.audit import audit_cohort, solutions_to_audit
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.handouts import Handouts
from pipeline.grader.submissions.lateness import with_allowances
from pipeline.grader.submissions.matching import Matcher
from pipeline.grader.submissions.student import StudentSubmissions
from pipeline.messages.text import Text


def grade(assignment: Assignment, cohort: Cohort, policy: Policy, executor: Executor) -> Results:
    """Match each student's files to the exercises, run them, select what counts, and score it."""
    exercises, handouts = assignment.exercises, Handouts(assignment.exercises)
    students = list(map(handouts.set_aside, cohort.in_order()))
    extensions = extensions_of(
        [StudentName(e.name, e.id) for e in students], exercises, policy.adjustments
    )
    students = [
        with_allowances(student, policy.grace, extension)
        for student, extension in zip(students, extensions, strict=True)
    ]
    _warn_of_faults(exercises, executor)

    matcher = Matcher(exercises, executor.context.catalog)
    matched = [StudentSubmissions(each, matcher.submissions_of(each)) for each in students]
    evaluations = evaluate_all(matched, executor)
    _check_the_sandbox(evaluations, executor.context)
    selected = [select(each.submissions, evaluations) for each in matched]
    selections, remarks = with_common_failure_doubted(selected, exercises)
    graded = [
        GradedStudent(*each, own, extension)
        for each, own, extension in zip(matched, selections, extensions, strict=True)
    ]

    counted = [each for each in exercises if each not in policy.optional or _has_work(each, graded)]
    assignment = replace(
        assignment, exercises=counted, inferences=[*remarks, *assignment.inferences]
    )
    results = results_of(assignment, cohort, graded, policy, executor.context)
    return with_insights(results, counted, graded, evaluations, policy, executor)


def extensions_of(
    people: Sequence[StudentName], exercises: Sequence[Exercise], adjustments: Sequence[Adjustment]
) -> list[datetime | None]:
    """Return each student's own deadline. A wrong adjustment is refused here, before any run."""
    roll = Roll(people, {each.name: each.names for each in exercises})
    return roll.extensions_in(adjustments)


def prepare_assignment(
    spec: AssignmentSpec, context: GradingContext, purpose: Purpose, cache: Cache | None = None
) -> Assignment:
    """Prepare the exercises. For programs, also measure their time limits and run the controls."""
    assignment = prepare_all(spec, context, purpose)
    has_solutions = any(solutions_to_audit(each, context) for each in assignment.exercises)
    if purpose is Purpose.PROGRAMS:
        return with_controls(with_time_limits(assignment, context), LocalExecutor(context, cache))
    if purpose is Purpose.AUDIT and has_solutions:
        return with_time_limits(assignment, context)
    return assignment


def assignment_for(spec: AssignmentSpec, executor: Executor, has_programs: bool) -> Assignment:
    """Prepare the exercises for a class's programs, or for its answer files."""
    purpose = Purpose.PROGRAMS if has_programs else Purpose.ANSWER_FILES
    return prepare_assignment(spec, executor.context, purpose, executor.cache)


def grade_or_audit(
    tests: TestSet | None, spec: AssignmentSpec, cohort: Cohort, policy: Policy, executor: Executor
) -> Results:
    """Prepare the exercises and grade the cohort. With no students, audit the tests."""
    if cohort.students:
        return grade(assignment_for(spec, executor, cohort.has_programs), cohort, policy, executor)
    assert tests
    context = executor.context
    assignment = prepare_assignment(spec, context, Purpose.AUDIT)
    if not assignment.exercises:
        raise nothing_to_grade_on(tests)
    return grade(
        assignment, audit_cohort(tests.name, assignment.exercises, context), policy, executor
    )


def _warn_of_faults(exercises: Sequence[Exercise], executor: Executor) -> None:
    for fault in executor.context.catalog.registry.faults:
        executor.observer.warn(Text("a problem is not loaded: {fault}", fault=fault))
    for exercise in exercises:
        if exercise.fault:
            name = exercise.shown_name
            said = Text(
                "no one can be judged on {exercise}: {fault}", exercise=name, fault=exercise.fault
            )
            executor.observer.warn(said)


def _check_the_sandbox(evaluations: CohortEvaluations, context: GradingContext) -> None:
    """Raise `NoSandbox` if that is why the judge failed: one error is clearer than many `JE`s."""
    has_failed = any("JE" in each.verdicts for each in evaluations.of_programs.values())
    if has_failed and context.is_sandboxed and not context.cluster:
        require_sandbox()


def _has_work(exercise: Exercise, graded: Sequence[GradedStudent]) -> bool:
    selections = (each.selections[exercise] for each in graded)
    return not exercise.fault and any(isinstance(each, Selected) for each in selections)
