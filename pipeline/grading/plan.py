"""The plan: the exercises with their tests ready, each student's submissions, and what to run."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from pipeline.checking.assessing import comparison_for
from pipeline.exercises.model import Assignment, Exercise
from pipeline.exercises.settling import settle
from pipeline.exercises.suites import Preparation, Suite, prepare
from pipeline.exercises.votes import Voters
from pipeline.grading.intake import Class, Intake, Workspace
from pipeline.grading.trials import Trial
from pipeline.messages.display import printable
from pipeline.messages.notes import Note
from pipeline.reading.names import folded
from pipeline.sandbox.program import Program
from pipeline.submissions.matching import Matcher
from pipeline.submissions.student import Student
from pipeline.submissions.submission import Answers, Programs, Submission, Unclaimed
from pipeline.submissions.work import Work, works_of


class Portfolio(NamedTuple):
    """One student, and their submission for each exercise."""

    student: Student
    submissions: dict[Exercise, Submission]


class TrialId(NamedTuple):
    """Students with the same program, as in a group, share one trial."""

    exercise: Exercise
    digest: str


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    folder: Path  # with the suites' files, and the user's own problems
    suites: dict[Exercise, Suite]
    portfolios: list[Portfolio]
    trials: dict[TrialId, Trial]
    is_audit: bool
    skipped: list[str]
    inferences: list[Note]


def make_plan(intake: Intake, problem: str | None, space: Workspace) -> Plan:
    registry, options = space.registry, space.options
    students = _told_apart(intake.class_.students)
    works = works_of(students, options.languages, options.workers)
    chosen = registry.named(problem) if problem else None
    voters = _voters(intake.class_, works) if works else None
    assignment = settle(intake.tests, chosen, voters, registry, space.scratch)

    matcher = Matcher(assignment.exercises, registry)
    portfolios = [Portfolio(work.student, matcher.submissions_of(work)) for work in works]
    if intake.tests and not works:
        portfolios = [_own_keys(intake.tests.name, assignment)]
    programs = list(_programs(portfolios))

    folder = _folder_for(assignment, space)
    suites = {}
    for number, exercise in enumerate(assignment.exercises):
        comparison = comparison_for(exercise.problem, options.comparison)
        how = Preparation(folder, comparison, options.max_answer_size, bool(programs))
        suites[exercise] = prepare(exercise, str(number), how, options.workers)
    trials = {
        TrialId(exercise, program.digest): _trial(program, suites[exercise], space)
        for exercise, program in programs
    }
    inferences = [*assignment.inferences, *intake.class_.inferences]
    is_audit = not works
    return Plan(
        assignment, folder, suites, portfolios, trials, is_audit, _skipped(intake), inferences
    )


def _told_apart(students: list[Student]) -> list[Student]:
    """In order. A name and an id must say who is meant, even for ana.c given twice."""
    seen: Counter[tuple[str, str | None]] = Counter()
    distinct = []
    for student in students:
        seen[student.name, student.id] += 1
        count = seen[student.name, student.id]
        distinct.append(
            replace(student, id=f"{student.id or ''}#{count}") if count > 1 else student
        )
    return natsorted(distinct, key=lambda each: (folded(each.name), each.id or ""))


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


def _own_keys(name: str, assignment: Assignment) -> Portfolio:
    """In an audit the teacher's keys are graded as if they were a student's answers."""
    submissions: dict[Exercise, Submission] = {
        exercise: Answers({printable(pair.name): pair.key for pair in exercise.pairs if pair.key})
        for exercise in assignment.exercises
    }
    return Portfolio(Student(printable(name)), submissions)


def _programs(portfolios: list[Portfolio]) -> Iterator[tuple[Exercise, Program]]:
    for portfolio in portfolios:
        for exercise, submission in portfolio.submissions.items():
            if isinstance(submission, Programs | Unclaimed):
                yield from ((exercise, offer.candidate.program) for offer in submission.offers)


def _folder_for(assignment: Assignment, space: Workspace) -> Path:
    folder, files = space.scratch / "suites", space.registry.files
    (folder / "problems").mkdir(parents=True)
    names = [each.problem.name for each in assignment.exercises if each.problem]
    for file in {files[name] for name in names if name in files}:
        shutil.copyfile(file, folder / "problems" / file.name)
    return folder


def _trial(program: Program, suite: Suite, space: Workspace) -> Trial:
    exercise = suite.exercise
    problem = exercise.problem.name if exercise.problem else None
    return Trial(program, problem, suite.tests, suite.comparison, exercise.is_strict, space.options)


def _skipped(intake: Intake) -> list[str]:
    lines = intake.tests.tree.skipped(intake.tests.label) if intake.tests else []
    lines += intake.class_.skipped
    for student in intake.class_.students:
        lines += student.tree.skipped(student.name)
    return lines
