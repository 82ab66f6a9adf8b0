"""Every problem and exercise that a command can be asked for by name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pipeline.grader.exercises.shelf import Shelf
from pipeline.jobs.solvers import ProblemSolver, Solver
from pipeline.kit.problem import Problem
from pipeline.problems.registry import Registry, two_problems
from pipeline.reading.source import Source

if TYPE_CHECKING:
    from pipeline.grader.judging.options import Options


class Catalog:
    def __init__(
        self,
        registry: Registry,
        max_answer_size: int,
        options: "Callable[[], Options]",
        may_run: bool = True,
        cores: int = 1,
    ) -> None:
        self.registry = registry
        self._shelf = Shelf(registry)
        self._max_answer_size = max_answer_size
        self._options = options
        self._may_run = may_run
        self._cores = cores

    @property
    def solvers(self) -> list[Solver]:
        known = [each for each in self.registry.problems if not self._shelf.named(each.name)]
        return [*map(self._problem, known), *map(self._exercise, self._shelf.folders)]

    def named(self, name: str) -> Solver:
        if own := self._shelf.named(name):
            return self._exercise(own)
        return self._problem(self.registry.named(name))

    def of_file(self, path: str, source: Source) -> Solver:
        """By the file's name, or else by the nearest folder that names any."""
        for part in reversed(path.split("/")) if self._shelf.folders else ():
            exercises = self._shelf.mentioned_in(part)
            problems = [
                p.name for p in self.registry.mentioned_in(part) if not self._shelf.named(p.name)
            ]
            if exercises and len(exercises + problems) > 1:
                raise two_problems([*exercises, *problems])
            if exercises:
                return self._exercise(exercises[0])
            if problems:
                break
        return self._problem(self.registry.of_file(path, source))

    def is_built_in(self, solver: Solver) -> bool:
        return isinstance(solver, ProblemSolver) and self.registry.is_built_in(solver.problem)

    def _problem(self, problem: Problem[Any]) -> Solver:
        """A user's `solve` may count its cases, so it is given them all, in their order."""
        cores = self._cores if self.registry.is_built_in(problem) else 1
        return ProblemSolver(problem, self._max_answer_size, self._options, cores)

    def _exercise(self, name: str) -> Solver:
        from pipeline.grader.service.exercise_solver import (
            ExerciseSolver,  # it loads all of grading
        )

        folder = self._shelf.folders[name]
        return ExerciseSolver(name, folder, self.registry, self._options, self._may_run)
