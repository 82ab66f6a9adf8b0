"""Gets a plan judged: from the cache, on local workers, or on a cluster."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pipeline.errors import PipelineError, is_want_of_room
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.programs import started_checker
from pipeline.grader.exercises.suites import PreparedTest, Suite, opened
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.evidence import assessed, digest_of
from pipeline.grader.judging.plan import Plan, TrialId
from pipeline.grader.judging.programs import judge_program, shortcoming
from pipeline.grader.judging.results import TestResult, judge_error, outcome
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.sandbox.building import prepare_head_start
from pipeline.grader.sandbox.compile_sandboxes import shared_compile_sandboxes, sharing_for
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.submission import AnswerFiles
from pipeline.messages.foreign import cause_of
from pipeline.messages.notes import note
from pipeline.pool.cluster import kept, map_on_cluster
from pipeline.pool.local import Lost, map_locally
from pipeline.problems.registry import Registry
from pipeline.reading.source import Source, open_source

Judgements = dict[TrialId | AnswerFiles, Evaluation]
_Numbered = tuple[int, EvaluationJob]  # a copy of it may come back, so the number says which it was


@dataclass(frozen=True)
class Observer:
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Callable[[str], None] = lambda message: None


def judge(plan: Plan, space: Workspace, cache: Cache, observer: Observer) -> Judgements:
    answered = [
        (submission, plan.suites[exercise])
        for portfolio in plan.portfolios
        for exercise, submission in portfolio.submissions.items()
        if isinstance(submission, AnswerFiles)
    ]
    evaluation: dict[EvaluationJob | AnswerFiles, Evaluation] = {}
    waiting: dict[
        EvaluationJob, EvaluationJob
    ] = {}  # each with the results that the cache has of it
    for job in dict.fromkeys(plan.jobs.values()):
        found = _without_running(job.tests) or cache.recall(job)
        if isinstance(found, Evaluation):
            evaluation[job] = found
        else:
            waiting[job] = found

    total = len(answered) + len(evaluation) + len(waiting)
    observer.progress(len(evaluation), total)
    for at, result in map_locally(
        lambda at: _judge_answers(plan.folder, *answered[at]),
        range(len(answered)),
        space.options.workers,
    ):
        answers, suite = answered[at]
        evaluation[answers] = _as_judged(result, suite.tests)
        observer.progress(len(evaluation), total)
    jobs = list(waiting)
    for (at, job), result in _run(list(enumerate(waiting.values())), plan, space, observer):
        evaluation[jobs[at]] = _as_judged(result, job.tests)
        cache.store(job, evaluation[jobs[at]])
        observer.progress(len(evaluation), total)
    judgements: Judgements = {answers: evaluation[answers] for answers, _ in answered}
    return judgements | {id: evaluation[job] for id, job in plan.jobs.items()}


def judged_afresh(
    jobs: list[EvaluationJob], plan: Plan, space: Workspace, observer: Observer
) -> list[Evaluation]:
    """In their order, and with no cache."""
    evaluation = {}
    for (at, job), result in _run(list(enumerate(jobs)), plan, space, observer):
        evaluation[at] = _as_judged(result, job.tests)
        observer.progress(len(evaluation), len(jobs))
    return [evaluation[at] for at in range(len(jobs))]


def unjudged(plan: Plan, cache: Cache) -> list[EvaluationJob]:
    """Those that must be run, each with what the cache has of it."""
    jobs = dict.fromkeys(plan.jobs.values())
    found = (_without_running(each.tests) or cache.recall(each) for each in jobs)
    return [each for each in found if isinstance(each, EvaluationJob)]


def judge_into_cache(folder: Path, job: EvaluationJob, cache: Cache, registry: Registry) -> None:
    cache.store(job, judge_program(folder, job, registry))


def _without_running(tests: list[PreparedTest]) -> Evaluation | None:
    """Where the exercise's own code failed on every test, there is nothing to run."""
    if not all(test.fault for test in tests):
        return None
    return Evaluation(tests=[outcome(t.name, "JE", judge_error(t.fault or "")) for t in tests])


def _as_judged(result: Evaluation | Lost, tests: list[PreparedTest]) -> Evaluation:
    if isinstance(result, Lost):
        return all_fail(tests, "JE", judge_error(result.reason))
    return result


def _run(
    jobs: list[_Numbered], plan: Plan, space: Workspace, observer: Observer
) -> Iterator[tuple[_Numbered, Evaluation | Lost]]:
    options, registry = space.options, space.registry
    if not options.cluster or not jobs:
        return _run_here(jobs, plan, space)
    languages = {job.program.language.name: job.program.language for _, job in jobs}
    conditions = [job.conditions for _, job in jobs]
    known = {
        each.problem for each in conditions if each.problem and not each.equipment.problem_file
    }
    installed = known - set(registry.files)
    needs = partial(shortcoming, list(languages.values()), options.is_sandboxed, list(installed))
    return map_on_cluster(options.cluster, _judge_remotely, jobs, plan.folder, needs, observer.warn)


def _run_here(
    jobs: list[_Numbered], plan: Plan, space: Workspace
) -> Iterator[tuple[_Numbered, Evaluation | Lost]]:
    options = space.options
    cores = max(1, options.workers // max(1, len(jobs)))  # few programs share out their tests
    sharing = sharing_for([job.program for _, job in jobs], options.workers)
    with (
        shared_compile_sandboxes()
        if options.is_sandboxed and sharing.has_compile_sandboxes
        else nullcontext() as compile_sandboxes
    ):

        def do(task: _Numbered | Language) -> Evaluation | None:
            if not isinstance(task, Language):
                return judge_program(plan.folder, task[1], space.registry, cores, compile_sandboxes)
            assert compile_sandboxes
            prepare_head_start(task, compile_sandboxes)
            return None

        tasks: list[_Numbered | Language] = [
            *(sharing.head_starts if compile_sandboxes else []),
            *jobs,
        ]
        for task, result in map_locally(
            do, tasks, options.workers, compile_sandboxes.close if compile_sandboxes else None
        ):
            if not isinstance(task, Language) and result:
                yield task, result


def _judge_remotely(folder: Path, numbered: _Numbered) -> Evaluation:
    _, job = numbered
    compile_sandboxes = (
        kept(folder, shared_compile_sandboxes) if job.conditions.is_sandboxed else None
    )
    return judge_program(folder, job, compile_sandboxes=compile_sandboxes)


def _judge_answers(folder: Path, answers: AnswerFiles, suite: Suite) -> Evaluation:
    def result_of(test: PreparedTest, validator: OutputValidator) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", judge_error(test.fault))
        if test.name not in answers.by_test:
            return outcome(
                test.name, "NO", note("no-answer", "no answer was handed in for this test")
            )
        try:
            with (
                opened(folder, test) as (given, keys),
                open_source(answers.by_test[test.name]) as got,
            ):
                check_result = validator.rule(given, keys, got, test.setup)
                if (
                    check_result.mismatch and test.setup.accepted
                ):  # an editor may drop the last line end
                    ended = Source(got.read(0, got.size) + b"\n")
                    again = validator.rule(given, keys, ended, test.setup)
                    check_result = check_result if again.mismatch else again
                result = assessed(test.name, check_result, keys[0], got)
                if check_result.mismatch:
                    normalized = validator.normalized(given, keys[0], got, test.setup)
                    result.output_digest = digest_of(normalized)
                return result
        except (PipelineError, OSError) as fault:
            if is_want_of_room(fault):
                raise
            return outcome(test.name, "JE", judge_error(cause_of(fault)))

    with started_checker(suite.exercise.equipment.checker, folder) as checker:
        validator = OutputValidator(suite.exercise.problem, suite.comparison, checker)
        return Evaluation(tests=[result_of(test, validator) for test in suite.tests])
