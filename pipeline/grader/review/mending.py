"""Runs a changed copy of a student's files on an exercise, as if it had been handed in."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.opening import open_tests
from pipeline.grader.exercises.exercise import Assignment, Exercise
from pipeline.grader.judging.executors import LocalExecutor
from pipeline.grader.judging.grades import Policy, unrounded_score
from pipeline.grader.judging.results import Mend, SubmissionResult, SuiteSummary
from pipeline.grader.reports.folder import report_paths
from pipeline.grader.reports.handed_in import HandedIn, content_of
from pipeline.grader.review.folder import Grading, grading_in
from pipeline.grader.review.marker import LONGEST_DIFF
from pipeline.grader.sandbox.building import require_sandbox
from pipeline.grader.sandbox.scratch import scratch_folder
from pipeline.grader.service.grading import assignment_for, grade
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.opening import with_programs
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable_lines, shortened
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded

ContextFor = Callable[[Path | None], GradingContext]
"""Makes a context with this machine's settings, and with any folder of problems that is given."""


class Trial(BaseModel):
    """What to run. The student, the exercise and the files are indexes."""

    student: int = Field(ge=0)
    exercise: int = Field(ge=0)
    file: int = Field(ge=0)  # the program that has it is the one to run
    edits: dict[int, str] = {}  # the new text of each file that was changed


class Outcome(NamedTuple):
    result: SubmissionResult
    suite: SuiteSummary
    mend: Mend | None  # None if it has no score


class _Prepared(NamedTuple):
    grading: str
    exercises: Mapping[str | None, Exercise]
    executor: LocalExecutor


class Mender:
    """Prepares a folder's exercises once, and runs trials. `tests` is for when they have moved."""

    def __init__(self, folder: Path, tests: Path | None, context_for: ContextFor) -> None:
        self._folder, self._tests, self._context_for = folder, tests, context_for
        self._scratch = ExitStack()
        self._prepared: _Prepared | None = None

    def close(self) -> None:
        self._scratch.close()

    def run(self, trial: Trial | None) -> Outcome | None:
        """Run a trial or, given None, only get ready for one."""
        grading = grading_in(self._folder)
        if self._prepared is None or self._prepared.grading != grading.id:
            self._prepared = None
            self._prepared = self._prepare(grading)
        return self._outcome(trial, grading, self._prepared) if trial else None

    def _prepare(self, grading: Grading) -> _Prepared:
        source = grading.kept.source
        path = self._tests or (Path(source.tests) if source.tests else None)
        if path and not path.exists():
            said = Text("the tests are no longer at {path}: start again with --tests", path=path)
            raise UsageError(said)
        require_sandbox()
        problems = Path(source.problems_folder) if source.problems_folder else None
        context = replace(
            self._context_for(problems if problems and problems.is_dir() else None),
            defaults=ExerciseConfig.model_construct(**source.defaults),
            flags=ExerciseConfig.model_construct(**source.flags),
            max_grade=source.max_grade,
            cluster=None,
            shrink_time=0,
        )
        self._scratch.close()
        context = self._scratch.enter_context(context.with_scratch())
        tests = open_tests(path, report_paths(self._folder), context) if path else None
        spec = choose_exercises(tests, source.problem, source.voters, context.catalog)
        executor = LocalExecutor(context)
        exercises = assignment_for(spec, True, executor).exercises
        return _Prepared(grading.id, {each.name: each for each in exercises}, executor)

    def _outcome(self, trial: Trial, grading: Grading, prepared: _Prepared) -> Outcome:
        name, files = (
            grading.kept.computed.problems[trial.exercise].problem,
            grading.kept.files[trial.student],
        )
        if name not in prepared.exercises:
            raise UsageError(
                Text("the tests no longer have {name}", name=name or Text("the exercise"))
            )
        exercise, chosen = prepared.exercises[name], files[trial.file].name
        originals = {
            at: content_of(self._folder, each) for at, each in enumerate(files) if each.digest
        }
        edited = {at: text.encode() for at, text in trial.edits.items() if at in originals}
        with scratch_folder("mend") as scratch:
            tree = _written(originals | edited, files, scratch)
            (student,) = with_programs([Student("", tree=tree)], prepared.executor.context)
            own = [each for each in student.candidates if chosen in each.needed]
            if not own:
                raise UsageError(Text("{file} is in no program that can be run", file=chosen))
            # Unit tests may call files that know nothing of each other.
            student = student if exercise.has_harness else replace(student, candidates=own)
            results = grade(Assignment([exercise]), Cohort([student]), Policy(), prepared.executor)
        (result,), (suite,) = results.submissions, results.problems
        lines = (e for at in edited for e in _diff(files[at].name, originals[at], edited[at]))
        diff, score = (
            shortened(printable_lines("\n".join(lines)), LONGEST_DIFF),
            unrounded_score(result),
        )
        mend = None if score is None else Mend(file=result.file or chosen, score=score, diff=diff)
        return Outcome(result, suite, mend)


def _written(contents: Mapping[int, bytes], files: list[HandedIn], scratch: Path) -> Tree:
    for at, content in contents.items():
        (scratch / str(at)).write_bytes(content)
    return Tree({files[at].name: File(str(scratch / str(at))) for at in contents})


def _diff(name: str, before: bytes, after: bytes) -> Iterator[str]:
    old, new = (decoded(each).splitlines() for each in (before, after))
    return difflib.unified_diff(old, new, name, name, n=2, lineterm="")
