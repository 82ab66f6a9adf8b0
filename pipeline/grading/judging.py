"""Gets every entry judged: from the cache, on local workers, or on a cluster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pipeline.grading.cache import Cache
from pipeline.grading.classes import Student
from pipeline.grading.options import Options
from pipeline.grading.results import (
    TestResult,
    outcome,
)
from pipeline.grading.running import Judged, Trial, all_fail, judge_program, shortcoming
from pipeline.grading.submissions import Answers, Ungradable, Work
from pipeline.grading.suites import Suite, Test, judge_file
from pipeline.kit.problem import Problem
from pipeline.messages.notes import note
from pipeline.pool.cluster import map_on_cluster
from pipeline.pool.local import Lost, map_locally
from pipeline.problems.registry import Registry


@dataclass(frozen=True)
class Observer:
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Callable[[str], None] = lambda message: None


@dataclass
class Entry:
    """One student on one exercise."""

    student: Student
    problem: Problem[Any] | None
    suite: Suite
    work: Work
    judged: Judged | None = None


def judge(
    entries: list[Entry],
    folder: Path,
    registry: Registry,
    options: Options,
    cache: Cache,
    observer: Observer,
) -> None:
    answered: list[int] = []
    trials: list[tuple[int, Trial]] = []
    for index, entry in enumerate(entries):
        suite = entry.suite
        if not suite.tests:
            entry.judged = Judged(tests=[], note=note("no-tests"))
        elif isinstance(entry.work, Ungradable):
            entry.judged = all_fail(suite.tests, entry.work.verdict, entry.work.reason)
        elif isinstance(entry.work, Answers):
            answered.append(index)
        else:
            name = entry.problem.name if entry.problem else None
            found = cache.recall(
                Trial(entry.work, name, suite.tests, suite.comparison, options, {})
            )
            if isinstance(found, Judged):
                entry.judged = found
            else:
                trials.append((index, found))

    done = len(entries) - len(answered) - len(trials)

    def record(index: int, result: Judged | Lost) -> Judged:
        nonlocal done
        if isinstance(result, Lost):
            reason = note("judge-error", reason=result.reason)
            result = all_fail(entries[index].suite.tests, "JE", reason)
        entries[index].judged = result
        done += 1
        observer.progress(done, len(entries))
        return result

    observer.progress(done, len(entries))
    for index, result in map_locally(
        lambda index: _judge_answers(folder, entries[index]), answered, options.workers
    ):
        record(index, result)
    for (index, trial), result in _run_trials(trials, folder, registry, options, observer):
        cache.store(trial, record(index, result))


def _run_trials(
    trials: list[tuple[int, Trial]],
    folder: Path,
    registry: Registry,
    options: Options,
    observer: Observer,
) -> Iterator[tuple[tuple[int, Trial], Judged | Lost]]:
    if not options.cluster or not trials:
        cores = max(1, options.workers // max(1, len(trials)))  # few programs share out their tests
        return map_locally(
            lambda numbered: judge_program(folder, numbered[1], registry, cores),
            trials,
            options.workers,
        )
    languages = {trial.program.language.name: trial.program.language for _, trial in trials}
    installed = {trial.problem for _, trial in trials if trial.problem} - set(registry.files)
    needs = partial(shortcoming, list(languages.values()), options.is_sandboxed, list(installed))
    return map_on_cluster(options.cluster, _judge_remotely, trials, folder, needs, observer.warn)


def _judge_remotely(folder: Path, numbered: tuple[int, Trial]) -> Judged:
    return judge_program(folder, numbered[1])


def _judge_answers(folder: Path, entry: Entry) -> Judged:
    def result_of(test: Test) -> TestResult:
        assert isinstance(entry.work, Answers)
        if test.fault:
            return outcome(test.name, "JE", note("judge-error", reason=test.fault))
        if answer := entry.work.by_test.get(test.name):
            return judge_file(entry.problem, folder, test, answer, entry.suite.comparison)
        return outcome(test.name, "NO", note("no-answer"))

    return Judged(tests=[result_of(test) for test in entry.suite.tests])
