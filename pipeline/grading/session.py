"""Judges a plan, and gathers all that came of it into one `Results`."""

from datetime import UTC, datetime
from pathlib import Path

from pipeline.exercises.suites import Suite
from pipeline.grading.cache import Cache
from pipeline.grading.choosing import choose
from pipeline.grading.intake import Workspace
from pipeline.grading.judging import Observer, judge
from pipeline.grading.options import WALL_FACTOR, Options
from pipeline.grading.plan import Plan
from pipeline.grading.results import (
    InvalidTest,
    Remark,
    Results,
    StudentResult,
    SubmissionResult,
    SuiteSummary,
    TimeAndMemory,
    outcome,
    verdict_of,
)
from pipeline.grading.scores import Scale, overall_score, rounded, score_of
from pipeline.grading.showings import Choice
from pipeline.grading.trials import Judged, all_fail
from pipeline.kit.problem import defines
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.sandbox.building import require_sandbox
from pipeline.submissions.student import Student
from pipeline.submissions.submission import Nothing


def grade(
    plan: Plan, space: Workspace, scale: Scale, cache: Path | None, observer: Observer
) -> Results:
    options = space.options
    for fault in space.registry.faults:
        observer.warn(f"a problem is not loaded: {fault}")
    if plan.trials and options.is_sandboxed and not options.cluster:
        require_sandbox()
    problems = [each.problem for each in plan.suites if each.problem]
    judgements = judge(plan, space, Cache(cache, problems), observer)

    students, submissions = [], []
    for portfolio in plan.portfolios:
        choices = choose(portfolio, judgements)
        own = [_result(portfolio.student, plan.suites[each], choices[each]) for each in choices]
        students.append(_standing(portfolio.student, own, scale))
        submissions += own
    inferences = list(plan.inferences)
    if scale.steps:
        inferences.append(note("scale-steps", steps=" < ".join(scale.steps)))
    return Results(
        created_at=datetime.now(UTC),
        is_audit=plan.is_audit,
        is_sandboxed=options.is_sandboxed,
        limits=_limits(submissions, options),
        problems=list(map(_summary, plan.suites.values())),
        unpaired=plan.assignment.unpaired,
        skipped=plan.skipped,
        inferences=list(map(Remark.of, inferences)),
        students=students,
        submissions=submissions,
    )


def _result(student: Student, suite: Suite, choice: Choice) -> SubmissionResult:
    candidate = why = review = None
    not_run: list[str] = []
    if not suite.tests:
        judged = Judged(tests=[], note=note("no-tests"))
    elif isinstance(choice, Nothing):
        judged = all_fail(suite.tests, "NO", choice.reason)
        review = str(choice.reason) if choice.needs_review else None
    else:
        judged, candidate, why = choice.judged, choice.candidate, Remark.of(choice.why)
        not_run = list(map(printable, choice.not_run))
        others = ", ".join([*choice.beaten, *choice.not_run])
        if candidate and others and not judged.note:
            several = note("several-programs", chosen=candidate.file, others=others)
            judged = judged.model_copy(update={"note": several})
    return SubmissionResult(
        name=student.name,
        student_id=student.id,
        problem=suite.exercise.name,
        verdict=verdict_of([test.verdict for test in judged.tests] or ["JE"]),
        score=None if review else rounded(score_of(judged.tests)),
        review=review,
        file=printable(candidate.file) if candidate else None,
        choice=why,
        not_run=not_run,
        advice=list(map(Remark.of, judged.advice)),
        message=str(judged.note or ""),
        note=judged.note,
        compiler_output=judged.compiler_output,
        language=candidate.program.language.name if candidate else None,
        late=student.is_late,
        upload_path=student.upload_path,
        group=student.group,
        tests=judged.tests,
        counterexample=judged.counterexample,
    )


def _standing(student: Student, submissions: list[SubmissionResult], scale: Scale) -> StudentResult:
    score = overall_score(submissions)
    return StudentResult(
        name=student.name,
        student_id=student.id,
        score=rounded(score),
        grade=None if score is None else scale.grade_for(score),
        kept_grade=student.typed_grade,
    )


def _summary(suite: Suite) -> SuiteSummary:
    problem = suite.exercise.problem
    return SuiteSummary(
        problem=suite.exercise.name,
        is_generated=suite.exercise.is_generated,
        compare="checker" if problem and defines(problem, "check") else suite.comparison.mode,
        tests=[test.name for test in suite.tests],
        invalid=[InvalidTest(name=n, diagnostics=faults) for n, faults in suite.invalid.items()],
        wrong_keys=[outcome(name, **found._asdict()) for name, found in suite.wrong_keys.items()],
    )


def _limits(submissions: list[SubmissionResult], options: Options) -> list[TimeAndMemory]:
    used = {each.language for each in submissions}
    return [
        TimeAndMemory(
            language=language.name,
            cpu_seconds=options.cpu_seconds(language),
            wall_seconds=round(WALL_FACTOR * options.cpu_seconds(language), 3),
            memory_mb=options.memory_limit,
        )
        for language in sorted(options.languages, key=lambda each: each.name)
        if language.name in used
    ]
