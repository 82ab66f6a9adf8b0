"""One grading from start to end: tests, then each student's work, then one `Results`."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from natsort import natsorted

from pipeline.grading.cache import Cache
from pipeline.grading.classes import Student
from pipeline.grading.exercises import Exercise, exercises_of
from pipeline.grading.files import Unpacker
from pipeline.grading.intake import Intake
from pipeline.grading.judging import Entry, Observer, judge
from pipeline.grading.options import WALL_FACTOR, Options
from pipeline.grading.results import (
    Results,
    SubmissionResult,
    TimeAndMemory,
    score_of,
    verdict_of,
)
from pipeline.grading.submissions import Answers, work_of
from pipeline.grading.suites import Suite, prepare
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.problems.registry import Registry
from pipeline.reading.names import folded
from pipeline.sandbox.building import require_sandbox
from pipeline.sandbox.languages import language_of
from pipeline.sandbox.program import Program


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
    judge(entries, folder, registry, options, Cache(cache, problems), observer)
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


def _entries(intake: Intake, suites: dict[Exercise, Suite]) -> Iterator[Entry]:
    if not intake.students:
        auditee = Student(printable(intake.tests_name))
        for exercise, suite in suites.items():
            yield Entry(auditee, exercise.problem, suite, Answers(suite.supplied))
    for student in natsorted(intake.students, key=lambda each: (folded(each.name), each.id or "")):
        for exercise, suite in suites.items():
            rivals = [each for each in suites if each is not exercise]
            work = work_of(student, exercise, suite.tests, rivals, intake)
            yield Entry(student, exercise.problem, suite, work)


def _result(entry: Entry) -> SubmissionResult:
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
