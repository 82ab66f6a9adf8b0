"""Evaluates one program on one exercise. It runs in a worker, here or on a cluster."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import PipelineError, is_shortage
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.programs import started_checker
from pipeline.grader.judging.builds import build_of
from pipeline.grader.judging.counterexamples import counterexample
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.memory import with_memory_checked
from pipeline.grader.judging.results import judge_error
from pipeline.grader.judging.running import Runner
from pipeline.grader.judging.scores import passed
from pipeline.grader.programs.build_config import as_the_student_knows_them
from pipeline.grader.programs.habits import forgive, remedy
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.grader.sandbox.building import BuildFailed, require_sandbox, self_test
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.messages.display import byte_size, shortened
from pipeline.messages.foreign import cause_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.registry import Registry

_CANNOT_EXECUTE = (126, 127)  # as a shell reports it


class _Tried(NamedTuple):
    evaluation: Evaluation
    compiler_said: str

    @property
    def runs_said(self) -> str:
        return "\n".join(test.stderr for test in self.evaluation.tests)


def evaluate_program(
    folder: Path,
    job: EvaluationJob,
    cores: int = 1,
    compile_sandboxes: CompileSandboxes | None = None,
    report_progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Build a program and run it on its tests. `folder` has the prepared exercise's files."""
    if missing := job.program.language.shortage():
        return all_fail(job.tests, "JE", missing)
    most = job.exercise.limits.package.source_bytes
    if most and sum(len(each.encode()) for each in job.program.files.values()) > most:
        reason = note("source-limit", "its source has more than {size}", size=byte_size(most))
        return all_fail(job.tests, "CE", reason)
    try:
        exercise = job.exercise
        with started_checker(exercise.programs.checker, folder) as checker:
            validator = OutputValidator(exercise.problem, exercise.comparison, checker)
            judge = _Judge(folder, job, validator, cores, compile_sandboxes, report_progress)
            evaluation = judge.evaluation(job.program)
            evaluation.doubt = evaluation.doubt or judge.doubt_of_copies(evaluation)
        fault = _toolchain_fault(job, evaluation)
    except (PipelineError, OSError) as failure:
        if is_shortage(failure):
            raise
        fault = cause_of(failure)
    return all_fail(job.tests, "JE", judge_error(fault)) if fault else evaluation


def shortcoming(languages: list[Language], is_sandboxed: bool, installed: list[str]) -> str | None:
    """Return why this machine cannot judge programs in these languages, or None if it can.

    `installed` names the problems that must come from installed packages.
    """
    if missing := next(filter(None, map(Language.shortage, languages)), None):
        return str(missing)
    if absent := set(installed) - {problem.name for problem in Registry().problems}:
        return Text("the package with the problem {name} is not installed", name=min(absent))
    try:
        if is_sandboxed:
            require_sandbox()
    except NoSandbox as fault:
        return str(fault)
    return None


@dataclass(frozen=True)
class _Judge:
    folder: Path
    job: EvaluationJob
    validator: OutputValidator
    cores: int
    compile_sandboxes: CompileSandboxes | None
    report_progress: Callable[[int, int], None] | None  # in tests

    def evaluation(self, program: Program) -> Evaluation:
        exercise = self.job.exercise
        whole = exercise.programs.build_config.completed(program)
        return self.tried(whole).evaluation if exercise.config.strict else self.leniently(whole)

    def doubt_of_copies(self, evaluation: Evaluation) -> Note | None:
        """Return a note if the student's own version of a teacher's file gives another result.

        Nothing then says whether that file is a library, or the student's to write.
        """
        program = self.job.program
        files = [] if program.has_own_build else _doubtful_libraries(self.job)
        if not files:
            return None
        afresh = replace(self, job=replace(self.job, known={}))
        own = afresh.evaluation(replace(program, left_out=tuple(files)))
        if passed(own.tests) == passed(evaluation.tests):
            return None
        return note(
            "changed-copy",
            "it passes {own} of the tests with its own {files}, and {given} with the teacher's",
            own=passed(own.tests),
            given=passed(evaluation.tests),
            files=", ".join(files),
        )

    def leniently(self, written: Program) -> Evaluation:
        """Evaluate a program with a beginner's habits forgiven.

        Unless that is accepted, it is also evaluated as written, so that forgiving never costs
        marks.
        """
        program, advice = forgive(written)
        first = self.tried(program)
        best = first.evaluation
        afresh = replace(self, job=replace(self.job, known={}))
        if remedied := remedy(program, first.compiler_said, first.runs_said):
            second = best if _is_final(best) else afresh.tried(remedied.program).evaluation
            is_better = _merit(second) > _merit(best)
            if is_better or best.verdicts.isdisjoint(
                {"CE", "RE"}
            ):  # otherwise it was not the cause
                advice = [*advice, *remedied.advice]
            best = second if is_better else best
        if program != written and not _is_final(best):
            best = max(best, afresh.tried(written).evaluation, key=_merit)
        return best.model_copy(update={"advice": advice, "doubt": _lacking(self.job, best)})

    def tried(self, program: Program) -> _Tried:
        """Build one form of the program, and run it on the tests."""
        try:
            with self.job.exercise.programs.build_config.built(
                program, self.folder, self.compile_sandboxes
            ) as built:
                runner = Runner(self.folder, self.job, self.validator, built)
                results = with_memory_checked(
                    runner, runner.results(self.cores, self.report_progress)
                )
                said = as_the_student_knows_them(built.compiled.said)
                build = build_of(self.job, built.program, built.compiled.variant, said)
                example = counterexample(runner, results)
                return _Tried(Evaluation(tests=results, build=build, counterexample=example), said)
        except BuildFailed as failure:
            if "No space left on device" in failure.output and not _has_room():
                raise OSError(
                    errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir()
                ) from None
            programs = self.job.exercise.programs
            given = programs.build_config.included_for(program.language).given
            broken = given.broken_file(failure.output)
            if broken and not programs.solution:  # a solution would have shown that it builds
                raise PipelineError(
                    Text("files/{broken} does not compile", broken=broken)
                ) from None
            reason = note("build-failed", "it does not compile")
            if failure.passed_limit:
                reason = note("build-limit", "compiling it took too much time or memory")
            evaluation = all_fail(self.job.tests, "CE", reason)
            said = as_the_student_knows_them(failure.output)
            evaluation.compiler_output = shortened("\n".join(said.splitlines()[:20]), 3000)
            evaluation.build = build_of(self.job, program, failure.variant)
            return _Tried(evaluation, said)


def _doubtful_libraries(job: EvaluationJob) -> list[str]:
    """Return the teacher's files that the student changed, less those that the solution needs."""
    programs = job.exercise.programs
    overlap = programs.build_config.overlap_with(job.program)

    def is_needed(library: SourceFile) -> bool:
        if programs.solution is None:
            return False
        if job.exercise.has_driver:
            return library.path not in programs.solution.program.left_out
        return overlap.is_used_by(library, programs.solution.as_written)

    return [each.path for each in overlap.changed_libraries if not is_needed(each)]


def _is_final(evaluation: Evaluation) -> bool:
    return evaluation.is_accepted or "JE" in evaluation.verdicts


def _lacking(job: EvaluationJob, evaluation: Evaluation) -> Note | None:
    """Return a note if every test failed for want of a package or a screen.

    The student's own machine may have it.
    """
    pattern = job.program.language.unavailable or "(?!)"
    found = [re.search(pattern, test.stderr) for test in evaluation.tests]
    if not all(found):
        return None
    shown = (
        each[0] for each, test in zip(found, job.tests, strict=True) if each and not test.is_hidden
    )
    return note(
        "unavailable",
        "the program needs something that the grading machine lacks: {said}",
        said=next(shown, "…"),
    )


def _merit(evaluation: Evaluation) -> tuple[int, bool]:
    return passed(evaluation.tests), "CE" not in evaluation.verdicts


def _toolchain_fault(job: EvaluationJob, evaluation: Evaluation) -> str | None:
    """Return why this machine is at fault if nothing ran, as when an interpreter cannot start."""
    language = job.program.language
    if evaluation.verdicts not in ({"CE"}, {"RE"}):
        return None
    if language.self_test is not None and not job.program.has_own_build:
        flags = job.exercise.programs.build_config.flags.get(language.name, ())
        if language.build:  # the exercise's own flags may be why nothing builds
            language = language.model_copy(update={"build": [*language.build, *flags]})
        fault = _self_test(language.model_dump_json(), job.is_sandboxed)
        if not fault:
            return None
        return Text("{language} does not work here: {fault}", language=language.name, fault=fault)
    first = evaluation.tests[0]
    if first.note and first.note.values.get("status") in _CANNOT_EXECUTE:
        said = "" if job.tests[0].is_hidden else first.stderr
        return Text("{language} could not be started: {said}", language=language.name, said=said)
    return None


@lru_cache
def _self_test(language_json: str, is_sandboxed: bool) -> str | None:
    return self_test(Language.model_validate_json(language_json), is_sandboxed)


def _has_room() -> bool:
    return shutil.disk_usage(tempfile.gettempdir()).free > 64 << 20
