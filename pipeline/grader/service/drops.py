"""Grades a dropped program or archive into a folder of reports."""

import os
import posixpath
import shutil
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.tree import Omitted
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.dividing import UnknownProblem
from pipeline.grader.exercises.discovery.opening import tests_in
from pipeline.grader.exercises.exercise import Assignment
from pipeline.grader.exercises.fitting import named_by
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.executors import ClusterExecutor, Executor, Observer
from pipeline.grader.judging.packing import PackedJob
from pipeline.grader.judging.policy import Policy, PolicyOptions
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.run_results import verdict_of
from pipeline.grader.reports.hiding import for_students
from pipeline.grader.reports.phrases import remark_on
from pipeline.grader.reports.writing import write_own_reports, write_reports
from pipeline.grader.service.child_jobs import DaemonExecutor, EvaluationChild, SplitNeeded
from pipeline.grader.service.exercise_cache import ExerciseCache
from pipeline.grader.service.grading import grade, grade_or_audit
from pipeline.grader.service.lab.deliveries import archived_work, loose_work, rival_names
from pipeline.grader.service.lab.scope import Scope, Targets
from pipeline.grader.submissions.classification import (
    Classification,
    TreeKind,
    classify,
    without_exercise_files,
)
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.intake import class_in, work_at
from pipeline.grader.submissions.opening import opened_work
from pipeline.grader.submissions.student import Student
from pipeline.jobs.handler import Job, Outcome, Split
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator
from pipeline.problems.catalog import unknown_problem
from pipeline.reading.diagnostics import Rejected, error, warning
from pipeline.reading.strays import is_conflict_copy
from pipeline.spool.commit import FOLDER_SUFFIX
from pipeline.spool.inbox import sender_of
from pipeline.spool.record import recorded_name


class DropGrader:
    """Grades dropped files. It lasts as long as its worker, and keeps exercises prepared."""

    def __init__(self, context: GradingContext, inbox: str, lang: str) -> None:
        self._context = replace(context, workers=1)  # the other cores serve other drops
        self._inbox = inbox
        self._say = Translator(lang)

    def grade(self, job: Job) -> Outcome | Split:
        if sender_of(job.name) and is_conflict_copy(job.name):
            message = Omitted.CONFLICT_COPY.value
            hint = Text("if this is the version that you mean, drop it under its own name")
            return Outcome.of(Rejected([error("conflict-copy", message, hint=hint)]))
        reports = _reports_of(job)
        for folder in (reports, _prepared_folder_of(job)):
            shutil.rmtree(folder, ignore_errors=True)
        try:
            current = replace(self._context, catalog=job.lookups.catalog)
            # Unpacked among the staged files, which a restart clears away.
            with current.with_scratch(reports.parent) as context:
                return self._classify_and_grade(job, context)
        except UnknownProblem as fault:
            return Outcome.of(unknown_problem(fault.cause))
        except UsageError as fault:
            code = "bad-archive" if isinstance(fault, BadArchive) else "cannot-grade"
            return Outcome.of(Rejected([error(code, str(fault))]))
        except (Rejected, PipelineError) as fault:
            return Outcome.of(fault)

    def _classify_and_grade(self, job: Job, context: GradingContext) -> Outcome | Split:
        classified = _classified(job, context) if is_archive(job.name) else None
        if classified is None or classified.kind is TreeKind.STUDENT:
            context.require_permission_to_run()
            if classified:
                return self._grade_own_work(
                    job, archived_work(job, classified.work, context), context
                )
            return self._grade_own_work(job, loose_work(job, self._inbox, context), context)
        try:
            return self._grade_teachers_archive(job, classified, context)
        except UnknownProblem as fault:
            raise UnknownProblem(joined("; ", fault.cause, classified.explanation)) from None

    def _grade_own_work(self, job: Job, student: Student, own: GradingContext) -> Outcome | Split:
        """Grade on the teacher's exercises, and write only what the student may see."""
        scope = Scope.of(student, own)
        context = self._exercises.context_for(own.catalog)
        exercises = self._exercises.exercises([*scope.named, *scope.guessed], context)
        optional = frozenset(exercises[len(scope.named) :])
        executor = _executor(job, context, Observer(job.report_progress))
        try:
            policy = Policy(optional=optional)
            results = grade(Assignment(exercises), Cohort([student]), policy, executor)
        except SplitNeeded as needed:
            return _split(job, needed, context.prepared)
        if not results.submissions:
            raise scope.targets.rejection()
        faults = [joined(": ", each.name, each.fault) for each in exercises if each.fault]
        shown = write_own_reports(results, _reports_of(job), self._say)
        outcome = _outcome(shown, [])
        part_of = _main_file_elsewhere(job, student, results)
        details = outcome.details | {"part_of": part_of}
        rivals = [] if part_of else rival_names(job, own)
        return replace(outcome, details=details, faults=list(faults), rivals=rivals)

    def _grade_teachers_archive(
        self, job: Job, classified: Classification, context: GradingContext
    ) -> Outcome | Split:
        """Grade a class, or one program, on the tests that came with it; or audit those."""
        tests = tests_in(classified.tests, job.name, context) if classified.tests else None
        cohort = Cohort()
        if classified.kind is TreeKind.CLASS:
            cohort = class_in({job.name: classified}, tests, None, context)
        elif classified.kind is TreeKind.PROGRAM:
            student = Student(os.path.basename(job.name), tree=classified.work, label=job.name)
            cohort = Cohort(opened_work([student], context))
        if cohort.has_programs:
            context.require_permission_to_run()
        if not cohort.students and not tests:
            raise UsageError(Text("{path} holds no submission", path=job.name))
        spec = choose_exercises(
            tests, None, cohort.voters() if cohort.students else None, context.catalog
        )
        terms = PolicyOptions().over(spec)
        context = replace(context, max_grade=terms.max_grade)
        warnings: list[str] = []
        executor = _executor(job, context, Observer(job.report_progress, warnings.append))
        try:
            results = grade_or_audit(tests, spec, cohort, terms.policy(), executor)
        except SplitNeeded as needed:
            return _split(job, needed, context.prepared.rename(_prepared_folder_of(job)))
        results = for_students(results)  # whoever dropped the file reads the outbox
        write_reports(results, _reports_of(job), self._say, None, workers=1)
        return _outcome(results, warnings)

    @cached_property
    def _exercises(self) -> ExerciseCache:
        return ExerciseCache(self._context)


def _classified(job: Job, context: GradingContext) -> Classification:
    """Open a dropped archive. All that a guest drops is their own work, whatever it holds."""
    name, catalog = os.path.basename(job.name), context.catalog
    tree = work_at(Path(job.batch.input_path(job.name)), context)
    if not tree.files:
        raise BadArchive(Text("{name}: it holds no file", name=name))
    known = Targets.for_path(job.name, catalog).specs
    own = without_exercise_files(tree, context.languages)
    return classify(
        tree,
        name,
        [*catalog.words, *(name for each in known for name in each.names)],
        context.languages,
        declared=None if job.guest is None else TreeKind.STUDENT,
        is_named=any(named_by(file, job.name, known, catalog) for file in own.files),
    )


def _executor(job: Job, context: GradingContext, observer: Observer) -> Executor:
    cache = Cache(_cache_of(job))
    if context.cluster:
        return ClusterExecutor(context, cache, observer)
    return DaemonExecutor(context, cache, observer, may_split=job.may_split)


def _split(job: Job, needed: SplitNeeded, prepared: Path) -> Split:
    cache = _cache_of(job)
    return Split([EvaluationChild(PackedJob.of(each), prepared, cache) for each in needed.jobs])


def _outcome(results: Results, warnings: list[str]) -> Outcome:
    submissions = results.submissions
    accepted = [each.verdict for each in submissions].count("AC")
    message = f"{accepted} of {len(submissions)} submissions were accepted"
    if len(submissions) == 1:
        message = remark_on(submissions[0], results.problems[0])
    has_judge_error = any(each.is_unjudged for each in submissions)
    details = {
        "verdict": "JE" if has_judge_error else verdict_of([e.verdict for e in submissions]),
        "message": message or None,
        "submissions": len(submissions),
    }
    problem = results.problems[0].problem if len(results.problems) == 1 else None
    diagnostics = [warning("grading", each) for each in warnings]
    return Outcome("graded", FOLDER_SUFFIX, problem, diagnostics, details)


def _main_file_elsewhere(job: Job, student: Student, results: Results) -> str | None:
    """Return the graded program's main file, if the dropped file is only a part of that program."""
    graded = [each.file for each in results.submissions]
    for each in student.candidates:
        path = posixpath.join(sender_of(job.name), student.path_of(each.file))
        if graded == [printable(each.file)] and path != job.name and not is_archive(job.name):
            return recorded_name(path)
    return None


def _reports_of(job: Job) -> Path:
    return Path(job.staged + FOLDER_SUFFIX)


def _prepared_folder_of(job: Job) -> Path:
    """Return the folder in which a class's child jobs find its prepared exercises."""
    return Path(f"{job.staged}.prepared")


def _cache_of(job: Job) -> Path:
    """Return the job's cache. It outlives a restart, so an interrupted class resumes."""
    return Path(job.batch.folder, "cache")
