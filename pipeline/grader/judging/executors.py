"""Where evaluation jobs run: on local workers, or on a cluster. The cache is asked first."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import PreparedTest
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.packing import PackedJob
from pipeline.grader.judging.run_results import judge_error, outcome
from pipeline.grader.judging.running.evaluate import evaluate_program, shortcoming
from pipeline.grader.sandbox.building import prepare_head_start
from pipeline.grader.sandbox.compile_sandboxes import shared_compile_sandboxes, sharing_for
from pipeline.grader.sandbox.languages import Language
from pipeline.pool.cluster import kept, map_on_cluster
from pipeline.pool.local import Lost, map_locally

_Finished = Iterator[tuple[int, Evaluation | Lost]]
"""Each job's index among those given, with its result, in any order."""


@dataclass(frozen=True)
class Observer:
    """The callbacks through which a grading reports its progress and its warnings."""

    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Callable[[str], None] = lambda message: None


@dataclass(frozen=True)
class Executor(ABC):
    """Evaluates jobs on exercises that were prepared in its `context`."""

    context: GradingContext
    cache: Cache | None = None
    observer: Observer = field(default_factory=Observer)
    meanwhile: Sequence[Callable[[], object]] = ()  # each is called at most once, while jobs run

    def evaluate(self, jobs: Sequence[EvaluationJob]) -> list[Evaluation]:
        """Return an evaluation for each job, in their order."""
        if not jobs:
            return []
        self.context.require_permission_to_run()
        found = list(map(self._without_running, jobs))
        done = {at: each for at, each in enumerate(found) if isinstance(each, Evaluation)}
        waiting = {at: each for at, each in enumerate(found) if isinstance(each, EvaluationJob)}
        self.observer.progress(len(done), len(jobs))
        if waiting:
            places = list(waiting)
            for number, result in self.run(list(waiting.values())):
                at = places[number]
                done[at] = as_evaluation(result, jobs[at].tests)
                if self.cache:
                    self.cache.store(jobs[at], done[at])
                self.observer.progress(len(done), len(jobs))
        return [done[at] for at in range(len(jobs))]

    @abstractmethod
    def run(self, jobs: list[EvaluationJob]) -> _Finished:
        """Run the jobs that the cache could not answer."""

    def _without_running(self, job: EvaluationJob) -> Evaluation | EvaluationJob:
        if all(test.fault for test in job.tests):  # the exercise's own code failed on each
            failed = [outcome(t.name, "JE", judge_error(t.fault or "")) for t in job.tests]
            return Evaluation(tests=failed)
        return self.cache.recall(job) if self.cache else job


class LocalExecutor(Executor):
    """Runs jobs on forked workers, which share their compilers' sandboxes among programs."""

    @cached_property
    def _chores(self) -> list[Callable[[], object]]:
        return [cache(each) for each in self.meanwhile]

    def run(self, jobs: list[EvaluationJob]) -> _Finished:
        context = self.context
        cores = max(1, context.workers // len(jobs))  # with few programs, each gets several cores
        sharing = sharing_for([job.program for job in jobs], context.workers)
        is_shared = context.is_sandboxed and sharing.has_compile_sandboxes
        with shared_compile_sandboxes() if is_shared else nullcontext() as sandboxes:

            def do(task: int | Language) -> Evaluation | None:
                if isinstance(task, int):
                    return evaluate_program(context.prepared, jobs[task], cores, sandboxes)
                assert sandboxes
                prepare_head_start(task, sandboxes)
                return None

            head_starts = sharing.head_starts if sandboxes else []
            tasks: list[int | Language] = [*head_starts, *range(len(jobs))]
            finish = sandboxes.close if sandboxes else None
            done = map_locally(do, tasks, context.workers, finish, meanwhile=self._chores)
            for task, result in done:
                if isinstance(task, int) and result:
                    yield task, result


class ClusterExecutor(Executor):
    """Runs jobs on the Dask cluster that the context names."""

    def run(self, jobs: list[EvaluationJob]) -> _Finished:
        context = self.context
        assert context.cluster
        languages = {job.program.language.name: job.program.language for job in jobs}
        known = {job.exercise.spec.problem.name for job in jobs if job.exercise.spec.problem}
        installed = list(known - set(context.catalog.registry.files))
        tested = {job.program.language.name for job in jobs if job.exercise.has_unit_tests}
        with_units = [languages[name] for name in tested]
        needs = partial(
            shortcoming, list(languages.values()), with_units, context.is_sandboxed, installed
        )
        tasks = list(enumerate(map(PackedJob.of, jobs)))
        for (at, _), result in map_on_cluster(
            context.cluster, _run_on_worker, tasks, context.prepared, needs, self.observer.warn
        ):
            yield at, result


def as_evaluation(result: Evaluation | Lost, tests: Sequence[PreparedTest]) -> Evaluation:
    """Return the evaluation; or, if its worker was lost, `JE` on every test."""
    if isinstance(result, Lost):
        return all_fail(tests, "JE", judge_error(result.reason))
    return result


def _run_on_worker(folder: Path, task: tuple[int, PackedJob]) -> Evaluation:
    _, packed = task
    job = packed.unpacked(folder)
    sandboxes = kept(folder, shared_compile_sandboxes) if job.is_sandboxed else None
    return evaluate_program(folder, job, compile_sandboxes=sandboxes)
