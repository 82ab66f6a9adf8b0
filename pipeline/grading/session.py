"""One grading from start to end: tests, then each student's work, then one `Results`."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from natsort import natsorted

from pipeline.grading.cache import Cache
from pipeline.grading.classes import Student
from pipeline.grading.exercises import Exercise, exercises_of
from pipeline.grading.files import Unpacker
from pipeline.grading.intake import Intake
from pipeline.grading.messages import note
from pipeline.grading.options import WALL_FACTOR, Options
from pipeline.grading.results import (
    Results,
    SubmissionResult,
    TestResult,
    TimeAndMemory,
    outcome,
    score_of,
    verdict_of,
)
from pipeline.grading.running import Judged, Trial, all_fail, judge_program, shortcoming
from pipeline.grading.submissions import Answers, Ungradable, Work, work_of
from pipeline.grading.suites import Suite, Test, judge_file, prepare
from pipeline.kit.problem import Problem
from pipeline.pool.cluster import map_on_cluster
from pipeline.pool.local import Lost, map_locally
from pipeline.problems.registry import Registry
from pipeline.reading.display import printable
from pipeline.reading.names import folded
from pipeline.sandbox.building import require_sandbox
from pipeline.sandbox.languages import language_of
from pipeline.sandbox.program import Program


@dataclass(frozen=True)
class Observer:
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Callable[[str], None] = lambda message: None


@dataclass
class _Entry:
    """One student on one exercise."""

    student: Student
    problem: Problem[Any] | None
    suite: Suite
    work: Work
    judged: Judged | None = None


@contextmanager
def new_intake(
    registry: Registry, options: Options, parent: Path | None = None
) -> Iterator[Intake]:
    with tempfile.TemporaryDirectory(prefix="pipeline-", dir=parent) as scratch:
        unpacker = Unpacker(Path(scratch), options.archive_limits)
        yield Intake(registry, options.languages, unpacker, Path(scratch))


def has_programs(intake: Intake) -> bool:
    return any(language_of(name, intake.languages) for s in intake.students for name in s.files)


def grade(
    intake: Intake, problem: str | None, options: Options, cache: Path | None, observer: Observer
) -> Results:
    registry, is_audit = intake.registry, not intake.students
    for fault in registry.faults:
        observer.warn(f"a problem is not loaded: {fault}")
    exercises, unpaired = exercises_of(intake, registry.named(problem) if problem else None)
    problems = [each.problem for each in exercises if each.problem]
    for_programs = has_programs(intake)
    if for_programs and options.is_sandboxed and not options.cluster:
        require_sandbox()

    folder = intake.scratch / "suites"
    (folder / "problems").mkdir(parents=True)
    for file in {registry.files[each.name] for each in problems if each.name in registry.files}:
        shutil.copyfile(file, folder / "problems" / file.name)
    suites = {
        each: prepare(each, str(number), folder, options, for_programs)
        for number, each in enumerate(exercises)
    }
    entries = list(_entries(intake, suites))
    _judge(entries, folder, registry, options, Cache(cache, problems), observer)
    languages = {
        e.work.language.name: e.work.language for e in entries if isinstance(e.work, Program)
    }
    return Results(
        created_at=datetime.now(UTC),
        is_audit=is_audit,
        is_sandboxed=options.is_sandboxed,
        limits=[
            TimeAndMemory(
                language=name,
                cpu_seconds=options.cpu_seconds(language),
                wall_seconds=round(WALL_FACTOR * options.cpu_seconds(language), 3),
                memory_mb=options.memory_limit,
            )
            for name, language in sorted(languages.items())
        ],
        problems=[suite.summary for suite in suites.values()],
        unpaired=unpaired,
        skipped=intake.unpacker.skipped,
        submissions=[_result(entry) for entry in entries],
    )


def _entries(intake: Intake, suites: dict[Exercise, Suite]) -> Iterator[_Entry]:
    if not intake.students:
        auditee = Student(printable(intake.tests_name))
        for exercise, suite in suites.items():
            yield _Entry(auditee, exercise.problem, suite, Answers(suite.supplied))
    for student in natsorted(intake.students, key=lambda each: (folded(each.name), each.id or "")):
        for exercise, suite in suites.items():
            rivals = [each for each in suites if each is not exercise]
            work = work_of(student, exercise, suite.tests, rivals, intake)
            yield _Entry(student, exercise.problem, suite, work)


def _judge(
    entries: list[_Entry],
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


def _judge_answers(folder: Path, entry: _Entry) -> Judged:
    def result_of(test: Test) -> TestResult:
        assert isinstance(entry.work, Answers)
        if test.fault:
            return outcome(test.name, "JE", note("judge-error", reason=test.fault))
        if answer := entry.work.by_test.get(test.name):
            return judge_file(entry.problem, folder, test, answer, entry.suite.comparison)
        return outcome(test.name, "NO", note("no-answer"))

    return Judged(tests=[result_of(test) for test in entry.suite.tests])


def _result(entry: _Entry) -> SubmissionResult:
    judged, student = entry.judged, entry.student
    assert judged
    program = entry.work if isinstance(entry.work, Program) else None
    remark = judged.note
    if program and program.passed_over and not remark:
        remark = note(
            "several-programs", chosen=program.chosen, others=", ".join(program.passed_over)
        )
    return SubmissionResult(
        name=student.name,
        student_id=student.id,
        problem=entry.suite.summary.problem,
        verdict=verdict_of([test.verdict for test in judged.tests] or ["JE"]),
        score=score_of(judged.tests),
        message=str(remark or ""),
        note=remark,
        compiler_output=judged.compiler_output,
        language=program.language.name if program else None,
        late=student.late,
        upload_path=student.upload_path,
        tests=judged.tests,
        counterexample=judged.counterexample,
    )
