"""Runs a C or C++ program again under the sanitizers, to explain a crash or to find an error."""

from dataclasses import replace

from pipeline.compare.verdicts import FailureKind
from pipeline.errors import PipelineError
from pipeline.grader.checking.sanitizers import Diagnosis, diagnosis_of
from pipeline.grader.exercises.exercise import opened
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.running.runner import Runner
from pipeline.grader.programs.build_config import as_the_student_knows_them
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_CRASHES_EXPLAINED = 5
_SLOWDOWN, _GROWTH, _SPARE_KB = 10, 3, 512 << 10  # of a sanitized run over an ordinary one


def with_memory_checked(
    runner: Runner, results: list[TestResult], suspects: list[int]
) -> list[TestResult]:
    """Return the results with what the sanitizers find added to them.

    `suspects` are the indexes of wrong answers that may come from an overflow.
    The limits were judged on the ordinary build, so a sanitized run that exceeds one is ignored.
    """
    job, program = runner.job, runner.built.program
    exercise, flags = job.exercise, program.language.sanitize
    must_be_clean = exercise.config.memory_errors == "fail"
    if not flags or exercise.config.memory_errors == "ignore":
        return results
    fresh = [at for at, test in enumerate(job.tests) if test.digest not in job.known]
    if must_be_clean:
        chosen = [at for at in fresh if results[at].verdict in ("AC", "PE", "WA", "RE")]
    else:
        crashes = [at for at in fresh if results[at].failure_kind is FailureKind.SIGNAL]
        crashes += (at for at in suspects if at in fresh)
        crashes.sort(key=lambda at: runner.feedback_order(job.tests[at]))
        chosen = crashes[:_CRASHES_EXPLAINED]
    if not chosen:
        return results

    sanitized = replace(program, flags=(*program.flags, *flags), finds_leaks=must_be_clean)
    files = list(job.program.files)
    results = list(results)
    try:
        with job.build_config.built(sanitized, runner.folder) as built:
            for at in chosen:
                with opened(runner.folder, job.tests[at]) as (given, answers):
                    limits = _eased(exercise.limits.for_run(program.language, answers[0].size))
                    run = replace(runner, built=built).rerun(
                        given, answers, limits, job.tests[at].setup
                    )
                report = as_the_student_knows_them(run.errors) if run.status else ""
                results[at] = _diagnosed(results[at], diagnosis_of(report, files))
    except BuildFailed as failure:
        if must_be_clean:
            said = failure.output.strip().rpartition("\n")[2]
            raise PipelineError(
                Text("it could not be built with the sanitizers: {said}", said=said)
            ) from None
    return results


def _eased(limits: RunLimits) -> RunLimits:
    return replace(
        limits,
        cpu_seconds=_SLOWDOWN * limits.cpu_seconds,
        wall_seconds=_SLOWDOWN * limits.wall_seconds,
        memory_kb=_GROWTH * limits.memory_kb + _SPARE_KB,
        error_bytes=1 << 16,
    )


def _diagnosed(result: TestResult, found: Diagnosis) -> TestResult:
    """Return a result with a memory error added. It makes `AC` and `PE` into `RE`.

    A test that had failed otherwise keeps its verdict.
    """
    changes: dict[str, object] = {"crashed_at": found.line or result.crashed_at}
    if found.error and result.verdict in ("AC", "PE"):
        reason = note("failed-memory-check", "it has a memory error: {error}", error=found.error)
        changes |= {"verdict": "RE", "note": reason, "message": str(reason), "expected": None}
    elif found.error:
        changes |= {"memory_error": found.error, "message": f"{result.message}; {found.error}"}
    if found.error:
        changes["relaxed_accepts"] = False
    return result.model_copy(update=changes)
