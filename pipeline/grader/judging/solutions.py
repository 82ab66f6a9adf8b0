"""An exercise's own solutions: their rows in the results, and whether each is as declared."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from natsort import natsorted

from pipeline.grader.exercises.groups import Scoring, TestGroup
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.exercises.solutions import Expectation, Solution
from pipeline.grader.judging.results import Declared, TestResult
from pipeline.grader.judging.scores import earned_by
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.submissions.matching import Matcher
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import NamedPrograms
from pipeline.grader.submissions.work import works_of
from pipeline.messages.display import printable
from pipeline.messages.text import Text, all_of, joined

_PYTHON_2 = re.compile(rb"#!.*python2")
_ROUNDING = 1e-6


class Solutions(NamedTuple):
    runnable: dict[str, NamedPrograms]  # by name
    skipped: list[str]  # the others, each with the reason


def solutions_of(exercise: Exercise, wanted: Sequence[Solution], space: Workspace) -> Solutions:
    students = [Student(each.name, tree=each.tree) for each in wanted]
    works = works_of(students, space.options.languages, space.options.workers)
    matcher, found = Matcher([exercise], space.registry), Solutions({}, [])
    for solution, work in natsorted(zip(wanted, works, strict=True), key=lambda e: e[0].name):
        submission = matcher.submissions_of(work)[exercise]
        is_ours = any(not each.is_guessed for each in work.candidates) and not _is_old(solution)
        if not solution.expectations:
            reason = Text("nothing says what verdict it should get")
        elif is_ours and isinstance(submission, NamedPrograms):
            found.runnable[solution.name] = replace(submission, solution=solution)
            continue
        else:
            reason = Text("it is in no language that is set up for the exercise")
        found.skipped.append(printable(joined(": ", exercise.name, solution.name, reason)))
    return found


def as_declared(solution: Solution, tests: list[TestResult], scoring: Scoring) -> Declared:
    faults = (
        fault
        for expectation in solution.expectations
        for fault in _faults(expectation, tests, scoring)
    )
    return Declared(word=printable(solution.declared), unmet=next(faults, None))


def _faults(
    expectation: Expectation, results: list[TestResult], scoring: Scoring
) -> Iterator[Text]:
    tests = [
        each for each in results if expectation.tests is None or each.name in expectation.tests
    ]
    for test in tests:
        if test.verdict not in expectation.permitted:
            yield Text("it got {verdict} on test {test}", verdict=test.verdict, test=test.name)
    if tests and not any(each.verdict in expectation.required for each in tests):
        got = all_of(*sorted({each.verdict for each in tests}))
        yield Text("its tests gave only {verdicts}", verdicts=got)
    whole = earned_by(results, scoring)
    for tally in reversed(list(whole.of_groups() if whole else ())):
        assert isinstance(tally.part, TestGroup)
        if expectation.tests is None or expectation.tests == set(tally.part.tests):
            is_within = (
                expectation.least - _ROUNDING <= tally.earned <= expectation.most + _ROUNDING
            )
            if not is_within or (expectation.is_partial and not 0 < tally.earned < tally.points):
                earned, points = round(float(tally.earned), 2), round(float(tally.points), 2)
                yield Text("it earned {earned} of {points} points", earned=earned, points=points)
            break


def _is_old(solution: Solution) -> bool:
    """Python 2 has the same extension, and is told by its first line."""
    for path in solution.tree.files.values():
        with Path(path).open("rb") as file:
            if _PYTHON_2.match(file.readline(200)):
                return True
    return False
