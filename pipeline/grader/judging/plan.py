"""The plan: the exercises with their tests ready, each student's submissions, and what to run."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from natsort import natsorted

from pipeline.errors import UsageError
from pipeline.grader.exercises.model import Assignment, Exercise
from pipeline.grader.exercises.preparing import Purpose, prepare
from pipeline.grader.exercises.settling import settle
from pipeline.grader.exercises.suites import ANSWER, Suite
from pipeline.grader.exercises.votes import Voters
from pipeline.grader.judging.evaluations import EvaluationJob, conditions_of
from pipeline.grader.judging.intake import Class, Intake
from pipeline.grader.judging.results import OF_ANOTHER_EXERCISE
from pipeline.grader.judging.solutions import solutions_of
from pipeline.grader.judging.timing import with_time_limit
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.making import with_makefile
from pipeline.grader.sandbox.program import Program
from pipeline.grader.submissions.matching import Matcher
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    NamedPrograms,
    NoSubmission,
    SparePrograms,
    Submission,
)
from pipeline.grader.submissions.work import Work, works_of
from pipeline.kit.problem import Problem
from pipeline.messages.display import printable
from pipeline.messages.notes import Note
from pipeline.messages.text import Text, joined
from pipeline.reading.names import folded

_NOT_ITS_OWN: Submission = NoSubmission(OF_ANOTHER_EXERCISE, needs_review=False)


class StudentSubmissions(NamedTuple):
    """One student, and their submission for each exercise."""

    student: Student
    submissions: dict[Exercise, Submission]


class TrialId(NamedTuple):
    exercise: Exercise
    candidate: Candidate


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    folder: Path  # with the suites' files, and the user's own problems
    suites: dict[Exercise, Suite]
    portfolios: list[StudentSubmissions]
    jobs: dict[TrialId, EvaluationJob]  # students with the same program, as in a group, share one
    is_audit: bool
    skipped: list[str]
    inferences: list[Note]

    @property
    def problems(self) -> list[Problem[Any]]:
        return [each.problem for each in self.suites if each.problem]


def make_plan(intake: Intake, problem: str | None, space: Workspace) -> Plan:
    works = works_of(intake.class_.students, space.options.languages, space.options.workers)
    voters = _voters(intake.class_, works) if works else None
    assignment = settle(intake.tests, problem, voters, space.registry, space.shop)
    return plan_for(assignment, works, intake, space)


def plan_for(assignment: Assignment, works: list[Work], intake: Intake, space: Workspace) -> Plan:
    registry, options, works = space.registry, space.options, _told_apart(works)
    matcher = Matcher(assignment.exercises, registry)
    portfolios = [StudentSubmissions(work.student, matcher.submissions_of(work)) for work in works]
    skipped = _skipped(intake)
    if not works:
        portfolios, not_run = _own_solutions(assignment.exercises, space)
        skipped += not_run
    programs = dict(_programs(portfolios))

    copy_problem_files(assignment, space)
    is_audit, folder = not works, space.shop.suites
    purpose = Purpose(bool(programs), is_audit, options.shrink_time if programs else 0)
    suites = {
        exercise: prepare(exercise, str(number), space.shop, purpose, options.workers)
        for number, exercise in enumerate(assignment.exercises)
    }
    if programs:
        suites = {exercise: with_time_limit(suite, space) for exercise, suite in suites.items()}
    if intake.tests and is_audit and any(each.can_be_audited for each in suites):
        portfolios = [_own_keys(intake.tests.name, suites, folder), *portfolios]
    if is_audit and skipped and not portfolios:
        raise UsageError(joined("\n  ", Text("none of the solutions can be run:"), *skipped))
    jobs = _trials(programs, suites, space)
    inferences = [*assignment.inferences, *intake.class_.inferences]
    inferences += [each for suite in suites.values() for each in suite.inferences]
    return Plan(assignment, folder, suites, portfolios, jobs, is_audit, skipped, inferences)


def plan_on(ready: list[Suite], student: Student, space: Workspace) -> Plan:
    """For one student, on suites that `space` already holds."""
    suites = {each.exercise: each for each in ready}
    (work,) = works_of([student], space.options.languages, workers=1)
    portfolios = [
        StudentSubmissions(student, Matcher(list(suites), space.registry).submissions_of(work))
    ]
    jobs = _trials(dict(_programs(portfolios)), suites, space)
    assignment, skipped = Assignment(list(suites), [], []), student.tree.skipped(student.name)
    return Plan(assignment, space.shop.suites, suites, portfolios, jobs, False, skipped, [])


def _trials(
    programs: dict[TrialId, Program], suites: dict[Exercise, Suite], space: Workspace
) -> dict[TrialId, EvaluationJob]:
    conditions = {
        exercise: conditions_of(suite, space.options) for exercise, suite in suites.items()
    }
    by_digest: dict[Exercise, dict[str, EvaluationJob]] = {exercise: {} for exercise in suites}
    jobs = {}
    for id, program in programs.items():
        job = EvaluationJob(program, conditions[id.exercise])
        jobs[id] = by_digest[id.exercise].setdefault(program.digest, job)
    return jobs


def _told_apart(works: list[Work]) -> list[Work]:
    """In order. A name and an id must say who is meant, even for ana.c given twice."""
    seen: Counter[tuple[str, str | None]] = Counter()
    distinct = []
    for work in works:
        student = work.student
        seen[student.name, student.id] += 1
        if (count := seen[student.name, student.id]) > 1:
            student = replace(student, id=f"{student.id or ''}#{count}")
        distinct.append(replace(work, student=student))
    return natsorted(distinct, key=lambda each: (folded(each.student.name), each.student.id or ""))


def _voters(class_: Class, works: list[Work]) -> Voters:
    present = [work for work in works if work.student.tree.files]
    return Voters(
        class_.label,
        files=[[f"{w.student.label}/{name}" for name in w.student.tree.files] for w in present],
        programs=[
            [each.file for each in w.candidates if each.can_start and not each.is_helper]
            for w in present
        ],
    )


class _OwnSolutions(NamedTuple):
    rows: list[StudentSubmissions]  # solutions of one name, in several exercises, share a row
    skipped: list[str]  # those that cannot be run, each with the reason


def _own_solutions(exercises: list[Exercise], space: Workspace) -> _OwnSolutions:
    rows: dict[str, StudentSubmissions] = {}
    skipped = []
    for exercise in exercises:
        found = solutions_of(exercise, exercise.solutions, space)
        skipped += found.skipped
        for name, programs in found.runnable.items():
            label = printable(name.removeprefix("submissions/"))
            empty = StudentSubmissions(Student(label), dict.fromkeys(exercises, _NOT_ITS_OWN))
            rows.setdefault(label, empty).submissions[exercise] = programs
    return _OwnSolutions(list(rows.values()), skipped)


def _own_keys(name: str, suites: dict[Exercise, Suite], folder: Path) -> StudentSubmissions:
    """In an audit the teacher's keys are graded as if they were a student's answers."""
    submissions: dict[Exercise, Submission] = {
        exercise: AnswerFiles(_keys_of(suite, folder)) if exercise.can_be_audited else _NOT_ITS_OWN
        for exercise, suite in suites.items()
    }
    return StudentSubmissions(Student(printable(name)), submissions)


def _keys_of(suite: Suite, folder: Path) -> dict[str, str]:
    """A key that is left to the exercise's own solution is not missing."""
    exercise = suite.exercise
    given = {
        printable(test_case.name): test_case.answer
        for test_case in exercise.test_cases
        if test_case.answer
    }
    if not exercise.equipment.solution and not exercise.equipment.problem_file:
        return given
    return {test.name: f"{folder}/{test.stem}{ANSWER}" for test in suite.tests} | given


def _programs(portfolios: list[StudentSubmissions]) -> Iterator[tuple[TrialId, Program]]:
    for student, submissions in portfolios:
        for exercise, submission in submissions.items():
            offers = (
                submission.offers if isinstance(submission, NamedPrograms | SparePrograms) else []
            )
            for candidate, _ in offers:
                program = candidate.program
                if exercise.rules.makefile:
                    given = exercise.equipment.files
                    program = with_makefile(program, candidate.file, student.tree, given)
                yield TrialId(exercise, candidate), program


def copy_problem_files(assignment: Assignment, space: Workspace) -> None:
    """The user's own problems, for a cluster's workers."""
    folder, files = space.shop.suites / "problems", space.registry.files
    folder.mkdir(exist_ok=True)
    names = [each.problem.name for each in assignment.exercises if each.problem]
    for file in {files[name] for name in names if name in files}:
        shutil.copyfile(file, folder / file.name)


def _skipped(intake: Intake) -> list[str]:
    lines = intake.tests.tree.skipped(intake.tests.label) if intake.tests else []
    lines += intake.class_.skipped
    for student in intake.class_.students:
        lines += student.tree.skipped(student.name)
    return lines
