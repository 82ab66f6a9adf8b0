"""Packs an evaluation job for a process that was not forked from this one."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import ProblemError
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.programs import USERS_PROBLEMS
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.kit.problem import Problem
from pipeline.messages.text import Text
from pipeline.problems.loading import load_exercise_problem
from pipeline.problems.registry import Registry


class PackedJob(NamedTuple):
    """A job less its Python problem, which cannot be pickled and is loaded again by name."""

    job: EvaluationJob
    problem: str | None

    @classmethod
    def of(cls, job: EvaluationJob) -> "PackedJob":
        whole = job.exercise
        exercise = Exercise(
            ExerciseSpec(whole.name),
            config=whole.config,
            limits=whole.limits,
            comparison=whole.comparison,
            programs=whole.programs,
            tests=whole.tests,
            ungraded_tests=whole.ungraded_tests,
        )
        return cls(replace(job, exercise=exercise), whole.problem.name if whole.problem else None)

    def unpacked(self, folder: Path, registry: Registry | None = None) -> EvaluationJob:
        """Return the job. With no `registry`, the user's problems have come in `folder`."""
        if self.problem is None:
            return self.job
        problem: Problem[Any] | None
        if file := self.job.exercise.programs.problem_file:
            problem = _exercise_problem(folder / file, self.problem)
        else:
            problem = (registry or _problems_in(folder)).get(self.problem)
        if problem is None:
            raise ProblemError(Text("no problem is named {name!r}", name=self.problem))
        return replace(self.job, exercise=replace(self.job.exercise, problem=problem))


_exercise_problem = lru_cache(load_exercise_problem)


@lru_cache(maxsize=1)
def _problems_in(folder: Path) -> Registry:
    return Registry(folder / USERS_PROBLEMS)
