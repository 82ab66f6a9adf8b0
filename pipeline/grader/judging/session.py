"""Judges a plan, and gathers all that came of it into one `Results`."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from natsort import natsorted

from pipeline.compare.options import PackageMode
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.suites import PreparedTest, Suite
from pipeline.grader.judging.adjustments import Adjustments, assigned
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.choosing import choose
from pipeline.grader.judging.evaluations import Evaluation, all_fail
from pipeline.grader.judging.evidence import data_of, sources_of
from pipeline.grader.judging.grades import Policy, is_settled, remarks_on, standing
from pipeline.grader.judging.judging import Judgements, Observer, judge
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.plan import Plan
from pipeline.grader.judging.results import (
    InvalidTest,
    Remark,
    Results,
    SubmissionResult,
    SuiteSummary,
    TestResult,
    TimeAndMemory,
    judge_error,
    outcome,
    verdict_of,
)
from pipeline.grader.judging.scores import group_results, rounded, score_of
from pipeline.grader.judging.showings import Choice
from pipeline.grader.judging.solutions import as_declared
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.sandbox.building import require_sandbox
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import NamedPrograms, NoSubmission
from pipeline.kit.problem import defines
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_LONGEST_HINT = 1000


def grade(
    plan: Plan, space: Workspace, policy: Policy, cache: Path | None, observer: Observer
) -> Results:
    for fault in space.registry.faults:
        observer.warn(Text("a problem is not loaded: {fault}", fault=fault))
    for suite in plan.suites.values():
        if suite.fault:
            observer.warn(
                Text(
                    "no one can be judged on {exercise}: {fault}",
                    exercise=suite.exercise.name or Text("the exercise"),
                    fault=suite.fault,
                )
            )
    _adjustments(plan, policy)  # a wrong one is refused before the judging, and not after it
    judgements = judge(plan, space, Cache(cache, plan.problems), observer)
    return results_of(plan, judgements, space.options, policy)


def results_of(plan: Plan, judgements: Judgements, options: Options, policy: Policy) -> Results:
    everyone, adjustments = [each.student for each in plan.portfolios], _adjustments(plan, policy)
    has_failed = any("JE" in judgements[id].verdicts for id in plan.jobs)
    if has_failed and options.is_sandboxed and not options.cluster:
        require_sandbox()  # if that is the cause, it is said once, and no report is written

    students = []
    submissions: list[SubmissionResult] = []
    for portfolio, adjusted in zip(plan.portfolios, adjustments, strict=True):
        choices = choose(portfolio, judgements)
        student = _with_lateness(portfolio.student, choices)
        own = {
            each: _result(student, plan.suites[each], choice, is_settled(each, adjusted))
            for each, choice in choices.items()
        }
        for exercise, submission in portfolio.submissions.items():
            if isinstance(submission, NamedPrograms) and submission.solution:
                result = own[exercise]
                result.declared = as_declared(submission.solution, result.tests, exercise.scoring)
        scores = {e: each.score and score_of(each.tests, e.scoring) for e, each in own.items()}
        students.append(standing(student, scores, adjusted, policy))
        submissions += own.values()
    inferences = [*plan.inferences, *remarks_on(policy, everyone)]
    return Results(
        created_at=datetime.now(UTC),
        is_audit=plan.is_audit,
        is_sandboxed=options.is_sandboxed,
        max_grade=policy.scale.grade_for(100) if policy.is_stated else None,
        scale=policy.scale,
        limits=_limits(submissions, list(plan.suites.values()), options),
        problems=[_summary(suite, plan.folder, submissions) for suite in plan.suites.values()],
        unpaired=plan.assignment.unpaired,
        skipped=plan.skipped,
        inferences=list(map(Remark.of, inferences)),
        students=students,
        submissions=submissions,
    )


def _with_lateness(student: Student, choices: dict[Exercise, Choice]) -> Student:
    """That of the programs that count, where each has its own."""
    days = {
        exercise.name or "": choice.candidate.days_late
        for exercise, choice in choices.items()
        if not isinstance(choice, NoSubmission) and choice.candidate and choice.candidate.days_late
    }
    return replace(student, days_late=max(days.values()), late_for=list(days)) if days else student


def _adjustments(plan: Plan, policy: Policy) -> list[Adjustments]:
    students = [each.student for each in plan.portfolios]
    return assigned(policy.adjustments, students, list(plan.suites))


def _result(student: Student, suite: Suite, choice: Choice, is_settled: bool) -> SubmissionResult:
    candidate = why = review = None
    not_run: list[str] = []
    if suite.fault:
        evaluation = all_fail(suite.tests, "JE", judge_error(suite.fault))
    elif not suite.tests:
        evaluation = Evaluation(tests=[], note=note("no-tests", "there is no valid test"))
    elif isinstance(choice, NoSubmission):
        evaluation = all_fail(suite.tests, "NO", choice.reason)
        review = str(choice.reason) if choice.needs_review else None
    else:
        evaluation, candidate, why = choice.evaluation, choice.candidate, Remark.of(choice.why)
        not_run = list(map(printable, choice.not_run))
        others = ", ".join([*choice.beaten, *choice.not_run])
        if candidate and others and not evaluation.note:
            several = note(
                "several-programs",
                "there are several programs: {chosen} was graded, and not {others}",
                chosen=candidate.file,
                others=others,
            )
            evaluation = evaluation.model_copy(update={"note": several})
    exercise = suite.exercise
    score = None if review else score_of(evaluation.tests, exercise.scoring)
    tests = list(map(_marked, evaluation.tests, suite.tests))
    return SubmissionResult(
        name=student.name,
        student_id=student.id,
        problem=suite.exercise.name,
        verdict=verdict_of([test.verdict for test in evaluation.tests] or ["JE"]),
        score=rounded(score),
        review=None if is_settled else review,
        file=printable(candidate.file) if candidate else None,
        choice=why,
        not_run=not_run,
        advice=list(map(Remark.of, evaluation.advice)),
        message=str(evaluation.note or ""),
        note=evaluation.note,
        compiler_output=evaluation.compiler_output,
        build=evaluation.build,
        sources=sources_of(candidate.program) if candidate else {},
        language=candidate.program.language.name if candidate else None,
        late=student.is_late_for(exercise.name),
        upload_path=student.upload_path,
        group=student.group,
        groups=[] if score is None else group_results(evaluation.tests, exercise.scoring),
        tests=tests,
        counterexample=evaluation.counterexample,
    )


def _marked(result: TestResult, test: PreparedTest) -> TestResult:
    """With what the teacher says of the test, which no cache holds."""
    marks: dict[str, object] = {"hidden": True} if test.is_hidden else {}
    if test.setup.hint and result.verdict not in ("AC", "NO", "CE", "JE"):
        marks["hint"] = printable(shortened(test.setup.hint, _LONGEST_HINT))
    return result.model_copy(update=marks) if marks else result


def _manner_of(suite: Suite) -> str:
    """How its outputs are judged."""
    exercise, equipment = suite.exercise, suite.exercise.equipment
    if equipment.is_interactive:
        return "interactor"
    if equipment.checker or (exercise.problem and defines(exercise.problem, "check")):
        return "checker"
    modes = {each.comparison.mode for test in suite.tests for each in test.setup.accepted or ()}
    return suite.comparison.mode if modes.isdisjoint(get_args(PackageMode)) else "by-case"


def _summary(suite: Suite, folder: Path, submissions: list[SubmissionResult]) -> SuiteSummary:
    exercise = suite.exercise
    results = (test for each in submissions if each.problem == exercise.name for test in each.tests)
    call = next((test.setup.call for test in suite.tests), PLAIN.call)
    return SuiteSummary(
        problem=exercise.name,
        title=exercise.rules.title and printable(exercise.rules.title),
        weight=exercise.rules.weight,
        is_generated=all(test_case.is_generated for test_case in exercise.test_cases),
        compare=_manner_of(suite),
        input_file=call.input_file or None,
        output_file=call.output_file or None,
        tests=[test.name for test in suite.tests],
        data=data_of(suite, folder, results),
        hidden=natsorted(exercise.hidden),
        fault=suite.fault and printable(suite.fault),
        invalid=[InvalidTest(name=n, diagnostics=faults) for n, faults in suite.invalid.items()],
        wrong_keys=[outcome(name, **found._asdict()) for name, found in suite.wrong_keys.items()],
        accepts_either_key=exercise.equipment.solution is not None,
    )


def _limits(
    submissions: list[SubmissionResult], suites: list[Suite], options: Options
) -> list[TimeAndMemory]:
    terms = [replace(each.terms, comparison=None) for each in suites]
    are_alike = all(each == terms[0] for each in terms)
    listed = []
    for suite in suites[:1] if are_alike else suites:
        exercise = suite.exercise
        used = {s.language for s in submissions if are_alike or s.problem == exercise.name}
        for language in sorted(options.languages, key=lambda each: each.name):
            if language.name in used:
                limits = suite.terms.limits(language)
                listed.append(
                    TimeAndMemory(
                        language=language.name,
                        problem=None if are_alike else exercise.name,
                        cpu_seconds=limits.cpu_seconds,
                        wall_seconds=limits.wall_seconds,
                        memory_mb=suite.terms.memory_mb(language),
                    )
                )
    return listed
