"""A dropped archive or program, graded into a folder of reports."""

import shutil
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pipeline.archives.members import BadArchive
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.dividing import UnknownProblem
from pipeline.grader.exercises.known import Known
from pipeline.grader.exercises.workshop import MayNotRun
from pipeline.grader.insights.revealing import Wanted, reveal
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.drops import read_drop
from pipeline.grader.judging.grades import Policy
from pipeline.grader.judging.intake import Intake
from pipeline.grader.judging.judging import Observer, judge, judge_into_cache, unjudged
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.plan import Plan, make_plan
from pipeline.grader.judging.results import Results, verdict_of
from pipeline.grader.judging.session import grade, results_of
from pipeline.grader.judging.stock import Stock
from pipeline.grader.judging.workspace import Workspace, workspace
from pipeline.grader.reports.folder import write_own_reports, write_reports
from pipeline.grader.reports.hiding import for_students
from pipeline.grader.reports.phrases import remark_on
from pipeline.grader.sandbox.languages import language_of
from pipeline.grader.service.own_work import narrowed, own_plan
from pipeline.grader.submissions.student import Student
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome, programs_off
from pipeline.jobs.tasks import ChildJob, Task
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator
from pipeline.pool.local import IN_THIS_PROCESS
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected, error, warning
from pipeline.spool.commit import REPORT


@dataclass
class WorkJob:
    """It starts no workers of its own: several programs become errands for the daemon's."""

    context: JobContext
    task: Task
    name: str
    is_guests: bool
    warnings: list[str] = field(default_factory=list)

    def run(self) -> Outcome | list[ChildJob]:
        context, batch = self.context, self.task.batch
        shutil.rmtree(self._folder, ignore_errors=True)
        shutil.rmtree(self._suites, ignore_errors=True)
        options = replace(context.options, workers=IN_THIS_PROCESS)
        known = Known.of(context.registry, self.name)
        label = self.name.partition("/")[2] if self.is_guests else self.name  # not their login

        try:
            # Unpacked among the staged files, which a restart clears away.
            with workspace(
                context.registry, options, self._folder.parent, context.run_programs
            ) as space:
                drop = read_drop(
                    Path(batch.input_path(self.name)), label, known, self.is_guests, space
                )
                if isinstance(drop, Student):
                    return self._of_student(drop, options)
                return self._of_class(drop, space)
        except MayNotRun:
            return Outcome.of(programs_off())
        except UnknownProblem as fault:
            hint = Text("put the problem's name in the name of the file, or of a folder above it")
            return Outcome.of(Rejected([error("unknown-problem", fault.cause, hint=hint)]))
        except UsageError as fault:
            code = "bad-archive" if isinstance(fault, BadArchive) else "cannot-grade"
            return Outcome.of(Rejected([error(code, str(fault))]))
        except (Rejected, PipelineError) as fault:
            return Outcome.of(fault)

    def _of_student(self, student: Student, options: Options) -> Outcome | list[ChildJob]:
        if not self.context.run_programs:
            raise programs_off()
        known = Known.of(self.context.registry, "/".join([student.label, *student.tree.files]))
        stock = _stock(self.context.registry, options)
        plan = own_plan(student, known, stock)
        if errands := self._errands(plan, plan.folder):
            return errands
        judgements = judge(plan, stock.space, self._cache(plan), Observer())
        results = results_of(narrowed(plan, judgements, known), judgements, options, Policy())
        faults = [
            joined(": ", each.exercise.name, each.fault)
            for each in plan.suites.values()
            if each.fault
        ]
        shown = write_own_reports(results, self._folder, Translator(self.context.lang))
        return replace(self._outcome(shown), faults=list(faults))

    def _of_class(self, intake: Intake, space: Workspace) -> Outcome | list[ChildJob]:
        context = self.context
        files = (file for student in intake.class_.students for file in student.tree.files)
        has_sources = any(language_of(file, context.options.languages) for file in files)
        if has_sources and not context.run_programs:
            raise programs_off()
        plan = make_plan(intake, None, space)
        if plan.jobs and not context.run_programs:  # code may also come in a text
            raise programs_off()
        if errands := self._errands(plan, self._suites):
            plan.folder.rename(self._suites)
            return errands
        observer = Observer(warn=self.warnings.append)
        results = grade(plan, space, Policy(), self._cache_folder, observer)
        results = reveal(results, plan, space, Wanted(), observer)
        results = for_students(results)  # whoever dropped the file reads the outbox
        write_reports(results, self._folder, Translator(context.lang), None, workers=1)
        return self._outcome(results)

    def _errands(self, plan: Plan, suites: Path) -> list[ChildJob]:
        if not self.task.may_split or self.context.options.cluster:
            return []
        cache = self._cache(plan)
        jobs = unjudged(plan, cache)
        return [partial(judge_into_cache, suites, each, cache) for each in jobs if jobs[1:]]

    def _cache(self, plan: Plan) -> Cache:
        return Cache(self._cache_folder if len(plan.jobs) > 1 else None, plan.problems)

    def _outcome(self, results: Results) -> Outcome:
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
        warnings = [warning("grading", each) for each in self.warnings]
        return Outcome("graded", REPORT, problem, warnings, details)

    @property
    def _folder(self) -> Path:
        return Path(self.task.batch.staged_path(self.name, REPORT))

    @property
    def _suites(self) -> Path:
        """Where a class's tests wait for its errands."""
        return Path(self.task.batch.staged_path(self.name, ".suites"))

    @property
    def _cache_folder(self) -> Path:
        """It outlives a restart, so an interrupted class resumes."""
        return Path(self.task.batch.folder, "cache")


_stocks: dict[Registry, Stock] = {}  # a worker has one


def _stock(registry: Registry, options: Options) -> Stock:
    if registry not in _stocks:
        _stocks[registry] = Stock(registry, options)
    return _stocks[registry]
