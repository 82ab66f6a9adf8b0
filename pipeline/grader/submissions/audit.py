"""Makes the students of an audit: one for the teacher's answers, and one for each solution."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.matching import Matcher
from pipeline.grader.submissions.opening import with_programs
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import (
    OF_ANOTHER_EXERCISE,
    AnswerFiles,
    NamedPrograms,
    NoSubmission,
    Submission,
)
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined

_PYTHON_2 = re.compile(rb"#!.*python2")
_NOT_ITS_OWN: Submission = NoSubmission(OF_ANOTHER_EXERCISE, needs_review=False)


class Solutions(NamedTuple):
    """An exercise's solutions, divided by whether they can be run here."""

    runnable: dict[str, NamedPrograms]  # by name
    skipped: list[str]  # the others, each with the reason


def audit_cohort(name: str, exercises: Sequence[Exercise], context: GradingContext) -> Cohort:
    """Return a student called `name` for the answers, and one for each name of a solution."""
    rows: dict[str, dict[Exercise, Submission]] = {}
    skipped = []
    for exercise in exercises:
        found = solutions_of(exercise, solutions_to_audit(exercise, context), context)
        skipped += found.skipped
        for path, programs in found.runnable.items():
            row = rows.setdefault(path.removeprefix("submissions/"), {})
            row[exercise] = programs
    answers: dict[Exercise, Submission] = {
        each: AnswerFiles(_answers_of(each, context.prepared))
        for each in exercises
        if each.can_be_audited
    }
    named = [(name, answers), *rows.items()] if answers else list(rows.items())
    if not named:
        raise UsageError(joined("\n  ", Text("none of the solutions can be run:"), *skipped))
    absent = dict.fromkeys(exercises, _NOT_ITS_OWN)
    students = [Student(printable(name), assigned=absent | own) for name, own in named]
    return Cohort(students, skipped=skipped, is_audit=True)


def solutions_to_audit(exercise: Exercise, context: GradingContext) -> Sequence[Solution]:
    """Return its solutions; or none, where they may not be run and a solver can do the audit."""
    return () if exercise.has_solver and not context.may_run else exercise.solutions


def solutions_of(
    exercise: Exercise, wanted: Sequence[Solution], context: GradingContext
) -> Solutions:
    """Make a submission of each solution that can be run here."""
    in_order = natsorted(wanted, key=lambda each: each.name)
    students = with_programs([Student(each.name, tree=each.tree) for each in in_order], context)
    matcher, found = Matcher([exercise], context.catalog), Solutions({}, [])
    for solution, student in zip(in_order, students, strict=True):
        submission = matcher.submissions_of(student)[exercise]
        can_run = any(not each.is_guessed for each in student.candidates) and not _is_python_2(
            solution
        )
        if not solution.expectations:
            reason = Text("nothing says what verdict it should get")
        elif can_run and isinstance(submission, NamedPrograms):
            found.runnable[solution.name] = replace(submission, solution=solution)
            continue
        else:
            reason = Text("it is in no language that is set up for the exercise")
        found.skipped.append(printable(joined(": ", exercise.name, solution.name, reason)))
    return found


def _answers_of(exercise: Exercise, folder: Path) -> dict[str, str]:
    """Return each answer's path, by test.

    An answer that the teacher left to the exercise's own code is not missing: the written one is
    used.
    """
    given = {each.shown_name: each.answer for each in exercise.test_cases if each.answer}
    if not exercise.programs.solution and not exercise.programs.problem_file:
        return given
    return {test.name: f"{folder}/{test.answer_file}" for test in exercise.tests} | given


def _is_python_2(solution: Solution) -> bool:
    """Return whether the first line of one of its files names Python 2."""
    for path in solution.tree.files.values():
        with Path(path).open("rb") as file:
            if _PYTHON_2.match(file.readline(200)):
                return True
    return False
