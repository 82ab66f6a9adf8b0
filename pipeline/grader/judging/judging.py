"""Gets a plan judged: from the cache, on local workers, or on a cluster."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pipeline.errors import PipelineError, is_want_of_room
from pipeline.grader.checking.validator import Examiner
from pipeline.grader.exercises.programs import started_checker
from pipeline.grader.exercises.suites import Suite, Test, opened
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.evaluations import Judged, Trial, all_fail
from pipeline.grader.judging.evidence import assessed, digest_of
from pipeline.grader.judging.plan import Plan, TrialId
from pipeline.grader.judging.programs import judge_program, shortcoming
from pipeline.grader.judging.results import TestResult, judge_error, outcome
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.sandbox.building import prepare_head_start
from pipeline.grader.sandbox.compile_sandboxes import shared_forges, sharing_for
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.submission import Answers
from pipeline.messages.foreign import cause_of
from pipeline.messages.notes import note
from pipeline.pool.cluster import kept, map_on_cluster
from pipeline.pool.local import Lost, map_locally
from pipeline.problems.registry import Registry
from pipeline.reading.source import Source, open_source

Judgements = dict[TrialId | Answers, Judged]
_Numbered = tuple[int, Trial]  # a copy of it may come back, so the number says which it was


@dataclass(frozen=True)
class Observer:
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Callable[[str], None] = lambda message: None


def judge(plan: Plan, space: Workspace, cache: Cache, observer: Observer) -> Judgements:
    answered = [
        (submission, plan.suites[exercise])
        for portfolio in plan.portfolios
        for exercise, submission in portfolio.submissions.items()
        if isinstance(submission, Answers)
    ]
    judged: dict[Trial | Answers, Judged] = {}
    waiting: dict[Trial, Trial] = {}  # each with the results that the cache has of it
    for trial in dict.fromkeys(plan.trials.values()):
        found = _without_running(trial.tests) or cache.recall(trial)
        if isinstance(found, Judged):
            judged[trial] = found
        else:
            waiting[trial] = found

    total = len(answered) + len(judged) + len(waiting)
    observer.progress(len(judged), total)
    for at, result in map_locally(
        lambda at: _judge_answers(plan.folder, *answered[at]),
        range(len(answered)),
        space.options.workers,
    ):
        answers, suite = answered[at]
        judged[answers] = _as_judged(result, suite.tests)
        observer.progress(len(judged), total)
    trials = list(waiting)
    for (at, trial), result in _run(list(enumerate(waiting.values())), plan, space, observer):
        judged[trials[at]] = _as_judged(result, trial.tests)
        cache.store(trial, judged[trials[at]])
        observer.progress(len(judged), total)
    judgements: Judgements = {answers: judged[answers] for answers, _ in answered}
    return judgements | {id: judged[trial] for id, trial in plan.trials.items()}


def judged_afresh(
    trials: list[Trial], plan: Plan, space: Workspace, observer: Observer
) -> list[Judged]:
    """In their order, and with no cache."""
    judged = {}
    for (at, trial), result in _run(list(enumerate(trials)), plan, space, observer):
        judged[at] = _as_judged(result, trial.tests)
        observer.progress(len(judged), len(trials))
    return [judged[at] for at in range(len(trials))]


def unjudged(plan: Plan, cache: Cache) -> list[Trial]:
    """Those that must be run, each with what the cache has of it."""
    trials = dict.fromkeys(plan.trials.values())
    found = (_without_running(each.tests) or cache.recall(each) for each in trials)
    return [each for each in found if isinstance(each, Trial)]


def judge_into_cache(folder: Path, trial: Trial, cache: Cache, registry: Registry) -> None:
    cache.store(trial, judge_program(folder, trial, registry))


def _without_running(tests: list[Test]) -> Judged | None:
    """Where the exercise's own code failed on every test, there is nothing to run."""
    if not all(test.fault for test in tests):
        return None
    return Judged(tests=[outcome(t.name, "JE", judge_error(t.fault or "")) for t in tests])


def _as_judged(result: Judged | Lost, tests: list[Test]) -> Judged:
    if isinstance(result, Lost):
        return all_fail(tests, "JE", judge_error(result.reason))
    return result


def _run(
    trials: list[_Numbered], plan: Plan, space: Workspace, observer: Observer
) -> Iterator[tuple[_Numbered, Judged | Lost]]:
    options, registry = space.options, space.registry
    if not options.cluster or not trials:
        return _run_here(trials, plan, space)
    languages = {trial.program.language.name: trial.program.language for _, trial in trials}
    conditions = [trial.conditions for _, trial in trials]
    known = {
        each.problem for each in conditions if each.problem and not each.equipment.problem_file
    }
    installed = known - set(registry.files)
    needs = partial(shortcoming, list(languages.values()), options.is_sandboxed, list(installed))
    return map_on_cluster(
        options.cluster, _judge_remotely, trials, plan.folder, needs, observer.warn
    )


def _run_here(
    trials: list[_Numbered], plan: Plan, space: Workspace
) -> Iterator[tuple[_Numbered, Judged | Lost]]:
    options = space.options
    cores = max(1, options.workers // max(1, len(trials)))  # few programs share out their tests
    sharing = sharing_for([trial.program for _, trial in trials], options.workers)
    with (
        shared_forges() if options.is_sandboxed and sharing.has_forges else nullcontext() as forges
    ):

        def do(task: _Numbered | Language) -> Judged | None:
            if not isinstance(task, Language):
                return judge_program(plan.folder, task[1], space.registry, cores, forges)
            assert forges
            prepare_head_start(task, forges)
            return None

        tasks: list[_Numbered | Language] = [*(sharing.head_starts if forges else []), *trials]
        for task, result in map_locally(
            do, tasks, options.workers, forges.close if forges else None
        ):
            if not isinstance(task, Language) and result:
                yield task, result


def _judge_remotely(folder: Path, numbered: _Numbered) -> Judged:
    _, trial = numbered
    forges = kept(folder, shared_forges) if trial.conditions.is_sandboxed else None
    return judge_program(folder, trial, forges=forges)


def _judge_answers(folder: Path, answers: Answers, suite: Suite) -> Judged:
    def result_of(test: Test, examiner: Examiner) -> TestResult:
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
                ruling = examiner.rule(given, keys, got, test.setup)
                if ruling.mismatch and test.setup.accepted:  # an editor may drop the last line end
                    ended = Source(got.read(0, got.size) + b"\n")
                    again = examiner.rule(given, keys, ended, test.setup)
                    ruling = ruling if again.mismatch else again
                result = assessed(test.name, ruling, keys[0], got)
                if ruling.mismatch:
                    gist = examiner.gist(given, keys[0], got, test.setup)
                    result.output_digest = digest_of(gist)
                return result
        except (PipelineError, OSError) as fault:
            if is_want_of_room(fault):
                raise
            return outcome(test.name, "JE", judge_error(cause_of(fault)))

    with started_checker(suite.exercise.equipment.checker, folder) as checker:
        examiner = Examiner(suite.exercise.problem, suite.comparison, checker)
        return Judged(tests=[result_of(test, examiner) for test in suite.tests])
