"""A dropped archive or program, graded into a folder of reports."""

import shutil
from pathlib import Path

from pipeline.errors import PipelineError, UsageError
from pipeline.grading.exercises import UnknownProblem
from pipeline.grading.files import BadArchive
from pipeline.grading.judging import Observer
from pipeline.grading.results import verdict_of
from pipeline.grading.session import grade, has_programs, new_intake
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome
from pipeline.messages.wording import Wording
from pipeline.reading.diagnostics import Rejected, error, warning
from pipeline.reports.folder import write_reports
from pipeline.reports.gradebook import remark_on
from pipeline.spool.batch import Batch
from pipeline.spool.commit import REPORT


def grade_work(context: JobContext, batch: Batch, name: str) -> Outcome:
    warnings: list[str] = []
    folder = Path(batch.staged_path(name, REPORT))
    try:
        # Unpacked among the staged files, which a restart clears away.
        with new_intake(context.registry, context.options, folder.parent) as intake:
            intake.add_drop(Path(batch.input_path(name)), name)
            if has_programs(intake) and not context.run_programs:
                message = "grading this would run a program, which is turned off"
                hint = "start the pipeline with --run-programs, or use `pipeline grade`"
                raise Rejected([error("programs-off", message, hint=hint)])
            # The cache outlives a restart, so an interrupted class resumes.
            cache = Path(batch.folder, "cache")
            results = grade(intake, None, context.options, cache, Observer(warn=warnings.append))
    except UnknownProblem as fault:
        hint = "put one problem's name in the name of the file, or of a folder above it"
        return Outcome.of(Rejected([error("unknown-problem", fault.cause, hint=hint)]))
    except UsageError as fault:
        code = "bad-archive" if isinstance(fault, BadArchive) else "cannot-grade"
        return Outcome.of(Rejected([error(code, str(fault))]))
    except (Rejected, PipelineError) as fault:
        return Outcome.of(fault)

    shutil.rmtree(folder, ignore_errors=True)
    write_reports(results, folder, context.lang, None)
    submissions = results.submissions
    accepted = sum(each.verdict == "AC" for each in submissions)
    message = f"{accepted} of {len(submissions)} submissions were accepted"
    if len(submissions) == 1:
        message = remark_on(submissions[0], Wording("en"))
    has_judge_error = any(each.score is None for each in submissions)
    details = {
        "verdict": "JE" if has_judge_error else verdict_of([each.verdict for each in submissions]),
        "message": message or None,
        "submissions": len(submissions),
    }
    problem = results.problems[0].problem if len(results.problems) == 1 else None
    return Outcome(
        "graded", REPORT, problem, [warning("grading", each) for each in warnings], details
    )
