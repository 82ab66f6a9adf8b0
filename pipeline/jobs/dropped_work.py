"""A dropped archive or program, graded into a folder of reports."""

import shutil
from pathlib import Path

from pipeline.archives.members import BadArchive
from pipeline.errors import PipelineError, UsageError
from pipeline.exercises.dividing import UnknownProblem
from pipeline.exercises.workshop import MayNotRun
from pipeline.grading.drops import read_drop
from pipeline.grading.grades import Policy
from pipeline.grading.judging import Observer
from pipeline.grading.plan import make_plan
from pipeline.grading.results import verdict_of
from pipeline.grading.session import grade
from pipeline.grading.workspace import workspace
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome, programs_off
from pipeline.messages.text import Text
from pipeline.messages.wording import Wording
from pipeline.reading.diagnostics import Rejected, error, warning
from pipeline.reports.folder import write_reports
from pipeline.reports.hiding import for_students
from pipeline.reports.phrases import remark_on
from pipeline.sandbox.languages import language_of
from pipeline.spool.batch import Batch
from pipeline.spool.commit import REPORT


def grade_work(context: JobContext, batch: Batch, name: str) -> Outcome:
    warnings: list[str] = []
    folder = Path(batch.staged_path(name, REPORT))
    try:
        # Unpacked among the staged files, which a restart clears away.
        with workspace(
            context.registry, context.options, folder.parent, context.run_programs
        ) as space:
            intake = read_drop(Path(batch.input_path(name)), name, space)
            files = (file for student in intake.class_.students for file in student.tree.files)
            has_sources = any(language_of(file, context.options.languages) for file in files)
            if has_sources and not context.run_programs:
                raise programs_off()
            plan = make_plan(intake, None, space)
            if plan.trials and not context.run_programs:  # code may also come in a text
                raise programs_off()
            # The cache outlives a restart, so an interrupted class resumes.
            cache = Path(batch.folder, "cache")
            results = grade(plan, space, Policy(), cache, Observer(warn=warnings.append))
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

    results = for_students(results)  # whoever dropped the file reads the outbox
    shutil.rmtree(folder, ignore_errors=True)
    write_reports(results, folder, Wording(context.lang), None, context.options.workers)
    submissions = results.submissions
    accepted = [each.verdict for each in submissions].count("AC")
    message = f"{accepted} of {len(submissions)} submissions were accepted"
    if len(submissions) == 1:
        message = remark_on(submissions[0], results.problems[0])
    has_judge_error = any(each.is_unjudged for each in submissions)
    details = {
        "verdict": "JE" if has_judge_error else verdict_of([each.verdict for each in submissions]),
        "message": message or None,
        "submissions": len(submissions),
    }
    problem = results.problems[0].problem if len(results.problems) == 1 else None
    return Outcome(
        "graded", REPORT, problem, [warning("grading", each) for each in warnings], details
    )
