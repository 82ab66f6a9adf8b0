"""Runs a changed copy of a student's files on an exercise, as if it had been handed in."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.opening import open_tests
from pipeline.grader.exercises.exercise import Assignment, Exercise
from pipeline.grader.judging.executors import LocalExecutor
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import ExerciseSummary, Mend, SubmissionResult
from pipeline.grader.judging.revising.suggested_tests import accepted_in
from pipeline.grader.judging.scoring.student_grades import unrounded_score
from pipeline.grader.reports.folder import report_paths
from pipeline.grader.reports.handed_in import read_kept_file
from pipeline.grader.reports.phrases import exercise_name
from pipeline.grader.review.folder import LastGrading, last_grading
from pipeline.grader.review.marker import LONGEST_DIFF
from pipeline.grader.review.regrading import Regrader
from pipeline.grader.sandbox.scratch import scratch_folder
from pipeline.grader.service.grading import assignment_for, grade
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.opening import with_programs
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable_lines, shortened
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded


class RunRequest(BaseModel):
    """What to run. The student, the exercise and the files are indexes."""

    student: int = Field(ge=0)
    exercise: int = Field(ge=0)
    file: int = Field(ge=0)  # the program that contains this file is run
    edits: dict[int, str] = {}  # the new text of each file that was changed


class MendedRun(NamedTuple):
    """How a changed copy of a student's program did."""

    result: SubmissionResult
    suite: ExerciseSummary
    mend: Mend | None  # None if it has no score


class _PreparedExercises(NamedTuple):
    grading: LastGrading
    exercises: Mapping[str | None, Exercise]
    executor: LocalExecutor


class Mender:
    """Prepares a folder's exercises once, and runs copies on them."""

    def __init__(self, regrader: Regrader) -> None:
        self._regrader, self._folder = regrader, regrader.folder
        self._scratch = ExitStack()
        self._prepared: _PreparedExercises | None = None

    def close(self) -> None:
        self._scratch.close()

    def prepare(self) -> None:
        """Prepare the exercises of the folder's last grading, unless that is done."""
        grading = last_grading(self._folder)
        if self._prepared is None or self._prepared.grading.id != grading.id:
            self._prepared = None  # its scratch folder is about to go
            self._prepared = self._prepared_for(grading)

    def run(self, request: RunRequest) -> MendedRun:
        self.prepare()
        assert self._prepared
        grading, exercises, executor = self._prepared
        name = grading.kept.computed.problems[request.exercise].problem
        if name not in exercises:
            raise UsageError(Text("the tests no longer have {name}", name=exercise_name(name)))
        exercise, files = exercises[name], grading.kept.files[request.student]
        originals = {each.name: read_kept_file(self._folder, each) for each in files if each.digest}
        copies = {
            e.name: request.edits[at].encode() for at, e in enumerate(files) if at in request.edits
        }
        with scratch_folder("mend") as scratch:
            tree = _tree_of(originals | copies, scratch)
            student = _student_for(files[request.file].name, tree, exercise, executor.context)
            results = grade(Assignment([exercise]), Cohort([student]), Policy(), executor)
        (result,), (suite,) = results.submissions, results.problems
        if (score := unrounded_score(result)) is None:
            return MendedRun(result, suite, None)
        used = copies.keys() - {each.file for each in results.students[0].unused}
        lines = (line for e in sorted(used) for line in _diff(e, originals.get(e, b""), copies[e]))
        diff = shortened(printable_lines("\n".join(lines)), LONGEST_DIFF)
        file = result.file or files[request.file].name
        return MendedRun(result, suite, Mend(file=file, score=score, diff=diff))

    def _prepared_for(self, grading: LastGrading) -> _PreparedExercises:
        source = grading.kept.source
        path = self._regrader.tests(source)
        context = replace(
            self._regrader.context(source),
            max_grade=source.max_grade,
            shrink_time=0,
            accepted_tests=accepted_in(grading.kept.computed.decisions),
        )
        self._scratch.close()
        context = self._scratch.enter_context(context.with_scratch())
        tests = open_tests(path, report_paths(self._folder), context) if path else None
        spec = choose_exercises(tests, source.problem, source.voters, context.catalog)
        executor = LocalExecutor(context)
        exercises = assignment_for(spec, executor, has_programs=True).exercises
        return _PreparedExercises(grading, {each.name: each for each in exercises}, executor)


def _tree_of(contents: Mapping[str, bytes], scratch: Path) -> Tree:
    paths = {name: scratch / str(number) for number, name in enumerate(contents)}
    for name, path in paths.items():
        path.write_bytes(contents[name])
    return Tree({name: File(str(path)) for name, path in paths.items()})


def _student_for(file: str, tree: Tree, exercise: Exercise, context: GradingContext) -> Student:
    """Return a student who has only the programs that need `file`.

    For unit tests the student keeps every program, since the tests may call unrelated files.
    """
    (student,) = with_programs([Student("", tree=tree)], context)
    own = [each for each in student.candidates if file in each.needed]
    if not own:
        raise UsageError(Text("{file} is in no program that can be run", file=file))
    return student if exercise.has_harness else replace(student, candidates=own)


def _diff(name: str, before: bytes, after: bytes) -> Iterator[str]:
    old, new = (decoded(each).splitlines() for each in (before, after))
    if hunks := list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]:  # less its heading
        yield from (f"{name}:", *hunks)
