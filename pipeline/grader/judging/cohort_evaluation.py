"""Evaluates all that students handed in. Identical programs, as in a group, are run once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.judging.executors import Executor, as_evaluation
from pipeline.grader.judging.running.answer_files import check_answer_files
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.makefiles import with_makefile
from pipeline.grader.sandbox.program import Program
from pipeline.grader.submissions.student import Student, StudentSubmissions
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    Submission,
    UnmatchedPrograms,
)
from pipeline.pool.local import map_locally


class Pairing(NamedTuple):
    """One student's program, on one exercise that it may be for."""

    exercise: Exercise
    candidate: Candidate


@dataclass(frozen=True)
class CohortEvaluations:
    """How every program and every set of answer files did."""

    of_programs: Mapping[Pairing, Evaluation]
    of_answers: Mapping[AnswerFiles, Evaluation]
    programs: Mapping[Pairing, Program]  # as they were run


def evaluate_all(matched: Sequence[StudentSubmissions], executor: Executor) -> CohortEvaluations:
    """Evaluate the likeliest programs; and then, where none of those is accepted, the others."""
    likeliest: dict[Pairing, Program] = {}
    for student, submissions in matched:
        for exercise, submission in submissions.items():
            if isinstance(submission, NamedPrograms | UnmatchedPrograms):
                likeliest |= _programs_of(student, exercise, submission.matches, submissions)
    done = _evaluated(likeliest, executor)

    others: dict[Pairing, Program] = {}
    for student, submissions in matched:
        for exercise, submission in submissions.items():
            if isinstance(submission, NamedPrograms):
                own = (done[Pairing(exercise, each.candidate)] for each in submission.matches)
                if not any(each.is_accepted for each in own):
                    others |= _programs_of(student, exercise, submission.others, submissions)
    done |= _evaluated(others, executor)
    return CohortEvaluations(done, _checked_answers(matched, executor), likeliest | others)


def _evaluated(programs: dict[Pairing, Program], executor: Executor) -> dict[Pairing, Evaluation]:
    jobs = {
        (pairing.exercise, program.digest): EvaluationJob.of(
            program, pairing.exercise, executor.context
        )
        for pairing, program in programs.items()
    }
    done = dict(zip(jobs, executor.evaluate(list(jobs.values())), strict=True))
    return {each: done[each.exercise, program.digest] for each, program in programs.items()}


def _programs_of(
    student: Student,
    exercise: Exercise,
    matches: list[Match],
    submissions: Mapping[Exercise, Submission],
) -> dict[Pairing, Program]:
    """Return each match's program as it is to be run: with no file of another exercise's."""
    named = {key: _named_files(each) for key, each in submissions.items()}
    foreign = set().union(*named.values()) - named[exercise]
    programs = {}
    for candidate, _ in matches:
        program = candidate.program_without(foreign)
        if program.data:  # a file that a test asks for must be written here, and not at home
            asked_for = {name for e in exercise.tests for name in e.setup.call.kept_files}
            data = {name: each for name, each in program.data.items() if name not in asked_for}
            program = replace(program, data=data)
        if exercise.config.makefile and not exercise.has_harness:
            config, own = exercise.programs.build_config, student.beside | student.tree
            program = replace(program, left_out=config.left_out_of(program))
            given = config.given_for(program.language).without(program.left_out)
            drivers = [each.path for each in given.sources if each.can_start]
            program = with_makefile(program, candidate, own, exercise.programs.files, drivers)
        programs[Pairing(exercise, candidate)] = program
    return programs


def _named_files(submission: Submission) -> set[str]:
    """Return the files that have the name of a submission's exercise."""
    matches = submission.matches if isinstance(submission, NamedPrograms) else []
    return {each.candidate.file for each in matches if each.match >= NameMatch.PARTIAL}


def _checked_answers(
    matched: Sequence[StudentSubmissions], executor: Executor
) -> dict[AnswerFiles, Evaluation]:
    """Check the answer files. That is always done on this machine, where they lie."""
    exercise_of = {
        submission: exercise
        for _, submissions in matched
        for exercise, submission in submissions.items()
        if isinstance(submission, AnswerFiles)
    }
    context, handed_in, checked = executor.context, list(exercise_of), {}

    def check(at: int) -> Evaluation:
        return check_answer_files(context.prepared, handed_in[at], exercise_of[handed_in[at]])

    for at, result in map_locally(check, range(len(handed_in)), context.workers):
        checked[handed_in[at]] = as_evaluation(result, exercise_of[handed_in[at]].tests)
        executor.observer.progress(len(checked), len(handed_in))
    return checked
