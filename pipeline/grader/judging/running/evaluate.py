"""Evaluates one program on one exercise. It runs in a worker, here or on a cluster."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pipeline.errors import PipelineError, is_shortage
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.programs import started_checker
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.run_results import judge_error
from pipeline.grader.judging.running.attempts import Evaluator
from pipeline.grader.judging.running.broken_rules import with_rules
from pipeline.grader.judging.running.corrections import best_evaluation
from pipeline.grader.judging.running.harness_parts import joined_evaluation, split_by_harness
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.grader.sandbox.building import require_sandbox, self_test
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.versions import missing_runner
from pipeline.messages.display import byte_size
from pipeline.messages.foreign import cause_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.problems.registry import Registry

_CANNOT_EXECUTE = (126, 127)  # as a shell reports it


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
            evaluator = Evaluator(folder, job, validator, cores, compile_sandboxes, report_progress)
            parts = split_by_harness(job)
            evaluations = [_evaluate_part(replace(evaluator, job=each.job)) for each in parts]
        evaluation = joined_evaluation(job, parts, evaluations)
        fault = _toolchain_fault(job, evaluation)
    except (PipelineError, OSError) as failure:
        if is_shortage(failure):
            raise
        fault = cause_of(failure)
    if fault:
        return all_fail(job.tests, "JE", judge_error(fault))
    return evaluation if job.is_probe else with_rules(evaluation, job.program, job.exercise)


def shortcoming(
    languages: list[Language], unit_tested: list[Language], is_sandboxed: bool, installed: list[str]
) -> str | None:
    """Return why this machine cannot judge programs in these languages, or None if it can.

    Those that are `unit_tested` need their runner too. `installed` names the problems that must
    come from installed packages.
    """
    if missing := next(filter(None, map(Language.shortage, languages)), None):
        return str(missing)
    if no_runner := next(filter(None, map(missing_runner, unit_tested)), None):
        return no_runner
    if absent := set(installed) - {problem.name for problem in Registry().problems}:
        return Text("the package with the problem {name} is not installed", name=min(absent))
    try:
        if is_sandboxed:
            require_sandbox()
    except NoSandbox as fault:
        return str(fault)
    return None


def _evaluate_part(evaluator: Evaluator) -> Evaluation:
    evaluation = best_evaluation(evaluator, evaluator.job.program)
    evaluation.doubt = evaluation.doubt or _doubt_of_changed_copies(evaluator, evaluation)
    return evaluation


def _doubt_of_changed_copies(evaluator: Evaluator, evaluation: Evaluation) -> Note | None:
    """Return a note if the student's own version of a teacher's file gives another result.

    Nothing then says whether that file is a library, or the student's to write.
    """
    program = evaluator.job.program
    files = [] if program.has_own_build else _doubtful_libraries(evaluator.job)
    if not files:
        return None
    own = best_evaluation(evaluator.without_cache(), replace(program, left_out=tuple(files)))
    if passed(own.tests) == passed(evaluation.tests):
        return None
    return note(
        "changed-copy",
        "it passes {own} of the tests with its own {files}, and {given} with the teacher's",
        own=passed(own.tests),
        given=passed(evaluation.tests),
        files=", ".join(files),
    )


def _doubtful_libraries(job: EvaluationJob) -> list[str]:
    """Return the teacher's files that the student changed, less those that the solution needs."""
    programs = job.exercise.programs
    overlap = job.build_config.overlap_with(job.program)

    def is_needed(library: SourceFile) -> bool:
        if programs.solution is None:
            return False
        if job.exercise.has_driver:
            return library.path not in programs.solution.program.left_out
        return overlap.is_used_by(library, programs.solution.as_written)

    return [each.path for each in overlap.changed_libraries if not is_needed(each)]


def _toolchain_fault(job: EvaluationJob, evaluation: Evaluation) -> str | None:
    """Return why this machine is at fault if nothing ran, as when an interpreter cannot start."""
    language = job.program.language
    if evaluation.verdicts not in ({"CE"}, {"RE"}):
        return None
    if language.self_test is not None and not job.program.has_own_build:
        flags = job.build_config.flags.get(language.name, ())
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
