"""Adds a likely cause to each failed test of a built program, where there is evidence of one."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.compare.verdicts import FailureKind
from pipeline.grader.exercises.exercise import PreparedTest, opened
from pipeline.grader.judging.run_results import Cause, CompilerWarning, TestResult
from pipeline.grader.judging.running.causes.common_bugs import NumberDifference, common_bug_in
from pipeline.grader.judging.running.causes.sanitizers import with_memory_checked
from pipeline.grader.judging.running.outputs import LONGEST_SHOWN
from pipeline.grader.judging.running.runner import Runner

# The run that tells a slow program from an endless one gets this much more time.
_TIME_FACTOR, _MOST_EXTRA_SECONDS = 4, 10


def with_causes(
    runner: Runner, results: list[TestResult], warnings: Sequence[CompilerWarning]
) -> list[TestResult]:
    """Return the results with what the sanitizers find, and with each failure's likely cause."""
    job = runner.job
    numbers = [_numbers(runner, *pair) for pair in zip(job.tests, results, strict=True)]
    suspects = [at for at, each in enumerate(numbers) if each.suggest_overflow]
    results = with_memory_checked(runner, results, suspects)
    timeout_cause = _cause_of_timeouts(runner, results)

    def explained(result: TestResult, own: NumberDifference) -> TestResult:
        is_timed_out = result.failure_kind is FailureKind.CPU_LIMIT
        cause = timeout_cause if is_timed_out else common_bug_in(result, own, job.program, warnings)
        return result.model_copy(update={"cause": cause}) if cause else result

    return list(map(explained, results, numbers))


def _numbers(runner: Runner, test: PreparedTest, result: TestResult) -> NumberDifference:
    answer = b""
    if result.verdict == "WA" and result.got and not result.expected:
        with opened(runner.folder, test) as (_, answers):
            answer = answers[0].read(0, LONGEST_SHOWN)
    return NumberDifference.of(result, answer.decode(errors="replace"))


def _cause_of_timeouts(runner: Runner, results: list[TestResult]) -> Cause | None:
    """Give more time to the smallest test that ran out of it, a visible one if there is any."""
    job, language = runner.job, runner.built.program.language
    pairs = list(zip(job.tests, results, strict=True))
    timed_out = [test for test, result in pairs if result.failure_kind is FailureKind.CPU_LIMIT]
    fresh = [test for test in timed_out if test.digest not in job.known]
    if not fresh or not job.shrink_time or job.is_probe:
        return None
    test = min(timed_out, key=runner.feedback_order)
    if test.setup.kind == "unit":
        return None
    limits = job.exercise.limits
    usual = limits.for_run(language).cpu_seconds
    seconds = min(_TIME_FACTOR * usual, usual + _MOST_EXTRA_SECONDS)
    limits = replace(limits, time_limit=seconds / language.time_factor)
    exercise = replace(
        job.exercise, limits=replace(limits, package=limits.package.with_seconds(None))
    )
    with opened(runner.folder, test) as (given, answers):
        patient = replace(runner, job=replace(job, exercise=exercise))
        again = patient.run_on(test.name, given, answers, test.setup)
    if again.verdict == "AC":
        return Cause(kind="slow", seconds=round((again.cpu_ms or 0) / 1000, 1))
    if again.failure_kind is not FailureKind.CPU_LIMIT:
        return None
    ended = [each for each, result in pairs if result.verdict in ("AC", "PE", "WA")]
    is_larger = bool(ended) and all(runner.size_of(e) < runner.size_of(test) for e in ended)
    return Cause(kind="unfinished" if is_larger else "endless", seconds=seconds)
