"""The executor of a dropped file. It starts no workers, but hands its jobs to the daemon's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.judging.executors import Executor
from pipeline.grader.judging.packing import PackedJob
from pipeline.grader.judging.running.evaluate import evaluate_program
from pipeline.problems.registry import Registry


class SplitNeeded(Exception):
    """Stops a grading until these jobs have been run, and their results are in the cache."""

    def __init__(self, jobs: list[EvaluationJob]) -> None:
        self.jobs = jobs


class EvaluationChild(NamedTuple):
    """One evaluation, as a part of a dropped file's job."""

    job: PackedJob
    prepared: Path  # the folder with its exercise's files
    cache: Path

    def run(self, registry: Registry) -> None:
        job = self.job.unpacked(self.prepared, registry)
        Cache(self.cache).store(job, evaluate_program(self.prepared, job))


@dataclass(frozen=True)
class DaemonExecutor(Executor):
    """Runs jobs in this worker. If it `may_split`, several jobs raise `SplitNeeded` instead."""

    may_split: bool = False

    def evaluate(self, jobs: Sequence[EvaluationJob]) -> list[Evaluation]:
        if self.cache and len(jobs) == 1:  # a lone job is never split, so nothing would read it
            return replace(self, cache=None).evaluate(jobs)
        return super().evaluate(jobs)

    def run(self, jobs: list[EvaluationJob]) -> Iterator[tuple[int, Evaluation]]:
        if self.may_split and len(jobs) > 1:
            raise SplitNeeded(jobs)
        for at, job in enumerate(jobs):
            report = partial(self._report_tests, at, len(jobs))
            yield at, evaluate_program(self.context.prepared, job, report_progress=report)

    def _report_tests(self, job: int, jobs: int, test: int, tests: int) -> None:
        self.observer.progress(job * tests + test, jobs * tests)
