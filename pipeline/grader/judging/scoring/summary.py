"""Gathers all that came of a grading into one `Results`, before any adjustment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, get_args

from natsort import natsorted

from pipeline.compare.options import PackageMode
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Assignment, Exercise, PreparedTest
from pipeline.grader.judging.evaluations import Evaluation, all_fail
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import (
    ExerciseSummary,
    InvalidTest,
    Remark,
    Results,
    StudentResult,
    SubmissionResult,
    TimeAndMemory,
)
from pipeline.grader.judging.run_results import TestResult, judge_error, outcome, verdict_of
from pipeline.grader.judging.scales import half_up
from pipeline.grader.judging.scoring.declared_results import as_declared
from pipeline.grader.judging.scoring.excerpts import excerpts_of_tests, sources_of
from pipeline.grader.judging.scoring.student_grades import remarks_on, with_grade
from pipeline.grader.judging.scoring.submission_scores import group_results, points_of
from pipeline.grader.judging.selection.ranking import Selected, Selection
from pipeline.grader.judging.selection.unused_files import account_of
from pipeline.grader.judging.student_records import StudentRecord
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import NamedPrograms, NoSubmission, Submission
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import Note, note
from pipeline.messages.text import joined

_LONGEST_HINT = 1000


class GradedStudent(NamedTuple):
    """One student, with what they handed in and what counts for each exercise."""

    student: Student
    submissions: Mapping[Exercise, Submission]
    selections: Mapping[Exercise, Selection]
    extension: datetime | None  # their own deadline


def results_of(
    assignment: Assignment,
    cohort: Cohort,
    graded: Sequence[GradedStudent],
    policy: Policy,
    context: GradingContext,
) -> Results:
    """Score every student, and return the results with no adjustment or insight yet."""
    exercises = assignment.exercises
    records = [_record_of(each, exercises, policy) for each in graded]
    students = [each.student for each in records]
    submissions = [result for each in records for result in each.submissions.values()]
    remarks = remarks_on(policy, [each.student for each in graded])
    unused = [joined(": ", f"{s.name}/{e.file}", e.why) for s in students for e in s.unused]
    return Results(
        created_at=datetime.now(UTC),
        is_audit=cohort.is_audit,
        is_sandboxed=context.is_sandboxed,
        max_grade=policy.scale.grade_for(100) if policy.is_stated else None,
        scale=policy.scale,
        late=policy.late_percent,
        layouts=list(cohort.layouts),
        limits=_limits(submissions, exercises, context.languages),
        problems=[_exercise_summary(each, context.prepared, submissions) for each in exercises],
        unpaired=list(assignment.unpaired),
        skipped=[*assignment.skipped, *cohort.skipped, *unused],
        inferences=list(map(Remark.of, [*assignment.inferences, *cohort.inferences, *remarks])),
        students=students,
        submissions=submissions,
    )


def _record_of(
    graded: GradedStudent, exercises: Sequence[Exercise], policy: Policy
) -> StudentRecord:
    student = _with_lateness(graded.student, graded.selections)
    account = account_of(student, graded.submissions, graded.selections)
    own = {
        each.name: _submission_result(student, each, graded, account.work[each])
        for each in exercises
    }
    ungraded = StudentResult(
        name=student.name,
        student_id=student.id,
        login=student.login,
        score=None,
        grade=None,
        days_late=student.days_late,
        late_for=list(student.late_for),
        too_late=list(student.too_late),
        extension=graded.extension,
        kept_grade=student.typed_grade,
        unused=account.unused,
    )
    weights = {each.name: each.config.weight for each in exercises}
    result = with_grade(StudentRecord(ungraded, own), weights, policy.scale, policy.late_percent)
    return StudentRecord(result, own)


def _with_lateness(student: Student, selections: Mapping[Exercise, Selection]) -> Student:
    """Return the student with the lateness of the programs that count, if each has its own."""
    days = {
        exercise.name or "": each.candidate.days_late
        for exercise, each in selections.items()
        if isinstance(each, Selected) and each.candidate and each.candidate.days_late
    }
    return replace(student, days_late=max(days.values()), late_for=list(days)) if days else student


def _submission_result(
    student: Student, exercise: Exercise, graded: GradedStudent, work: str
) -> SubmissionResult:
    selection, submission = graded.selections[exercise], graded.submissions[exercise]
    selected, review, declared = None, None, None
    if exercise.fault:
        evaluation = all_fail(exercise.tests, "JE", judge_error(exercise.fault))
    elif not exercise.tests:
        evaluation = Evaluation(tests=[], note=note("no-tests", "there is no valid test"))
    elif isinstance(selection, NoSubmission):
        evaluation = all_fail(exercise.tests, "NO", selection.reason)
        review = selection.reason if selection.needs_review else None
    else:
        selected, review = selection, selection.doubt
        evaluation = selection.evaluation.model_copy(update={"note": _note_on(selection)})
    candidate = selected.candidate if selected else None
    points = None if review else points_of(evaluation.tests, exercise.scoring)
    tests = list(map(_with_hint, evaluation.tests, exercise.tests))
    if isinstance(submission, NamedPrograms) and submission.solution:
        declared = as_declared(submission.solution, tests, exercise.scoring)
    return SubmissionResult(
        name=student.name,
        student_id=student.id,
        problem=exercise.name,
        verdict=verdict_of([test.verdict for test in evaluation.tests] or ["JE"]),
        score=half_up(points.score_under(evaluation.broken_rules)) if points else None,
        points=points,
        review=str(review) if review else None,
        file=printable(candidate.file) if candidate else None,
        work=work,
        choice=Remark.of(selected.why) if selected else None,
        not_run=list(map(printable, selected.not_run)) if selected else [],
        rivals=list(map(printable, selected.rivals)) if selected else [],
        advice=list(map(Remark.of, evaluation.advice)),
        broken_rules=evaluation.broken_rules,
        message=str(evaluation.note or ""),
        note=evaluation.note,
        compiler_output=evaluation.compiler_output,
        build=evaluation.build,
        sources=sources_of(candidate, evaluation.took_spare_files) if candidate else {},
        language=candidate.program.language.name if candidate else None,
        late=student.is_late_for(exercise.name),
        upload_path=student.upload_path,
        group=student.group,
        groups=group_results(evaluation.tests, exercise.scoring) if points else [],
        tests=tests,
        counterexample=evaluation.counterexample,
        declared=declared,
    )


def _note_on(selected: Selected) -> Note | None:
    """Return the one thing to say of the work that counts: a doubt comes before all else."""
    if first := selected.doubt or selected.evaluation.note:
        return first
    others = ", ".join([*selected.beaten, *selected.not_run])
    if not (selected.candidate and others):
        return None
    return note(
        "several-programs",
        "there are several programs: {chosen} was graded, and not {others}",
        chosen=selected.candidate.file,
        others=others,
    )


def _with_hint(result: TestResult, test: PreparedTest) -> TestResult:
    """Return a result with its test's hint and whether it is hidden, which no cache holds."""
    changes: dict[str, object] = {"hidden": True} if test.is_hidden else {}
    if test.setup.hint and result.verdict not in ("AC", "NO", "CE", "JE"):
        changes["hint"] = printable(shortened(test.setup.hint, _LONGEST_HINT))
    return result.model_copy(update=changes) if changes else result


def _comparison_name(exercise: Exercise) -> str:
    """Return the name of the way in which an exercise's outputs are judged."""
    if exercise.programs.is_interactive:
        return "interactor"
    if exercise.has_only_unit_tests:
        return "unit-tests"
    if exercise.has_checker:
        return "checker"
    accepted = [test.setup.accepted for test in exercise.tests if test.setup.accepted]
    modes = {each.comparison.mode for outputs in accepted for each in outputs}
    return exercise.comparison.mode if modes.isdisjoint(get_args(PackageMode)) else "by-case"


def _exercise_summary(
    exercise: Exercise, folder: Path, submissions: list[SubmissionResult]
) -> ExerciseSummary:
    results = (each.tests for each in submissions if each.problem == exercise.name)
    call = next((test.setup.call for test in exercise.tests), PLAIN.call)
    data = excerpts_of_tests(exercise, folder, results)
    title, fault = exercise.config.title, exercise.fault
    return ExerciseSummary(
        problem=exercise.name,
        title=None if title is None else printable(title),
        names=list(map(printable, exercise.names)),
        weight=exercise.config.weight,
        digest=digest_of_values(
            exercise.programs.digest,
            exercise.limits,
            exercise.comparison,
            [test.digest or data.get(test.name) for test in exercise.tests],
        )[:16],
        is_generated=all(each.is_generated for each in exercise.test_cases),
        compare=_comparison_name(exercise),
        input_file=call.input_file or None,
        output_file=call.output_file or None,
        tests=[test.name for test in exercise.tests],
        data=data,
        hidden=natsorted(exercise.hidden),
        fault=None if fault is None else printable(fault),
        invalid=[InvalidTest(name=n, diagnostics=faults) for n, faults in exercise.invalid.items()],
        wrong_keys=[
            outcome(name, **found._asdict()) for name, found in exercise.wrong_answers.items()
        ],
        accepts_either_key=exercise.programs.solution is not None,
    )


def _limits(
    submissions: list[SubmissionResult], exercises: Sequence[Exercise], languages: list[Language]
) -> list[TimeAndMemory]:
    """Return the limits of each language that was used: once, or for each exercise if they vary."""
    are_alike = all(each.limits == exercises[0].limits for each in exercises)
    distinct = exercises[:1] if are_alike else exercises
    listed = []
    for exercise in distinct:
        used = {s.language for s in submissions if are_alike or s.problem == exercise.name}
        for language in sorted(languages, key=lambda each: each.name):
            if language.name in used:
                limits = exercise.limits.for_run(language)
                listed.append(
                    TimeAndMemory(
                        language=language.name,
                        problem=None if are_alike else exercise.name,
                        cpu_seconds=limits.cpu_seconds,
                        wall_seconds=limits.wall_seconds,
                        memory_mb=exercise.limits.memory_mb(language),
                    )
                )
    return listed
