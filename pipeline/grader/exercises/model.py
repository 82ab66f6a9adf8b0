"""An exercise, as every later step sees it, whatever the format that it came in."""

from dataclasses import dataclass, field
from typing import Any

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.programs import Programs, SavedProgram
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem
from pipeline.messages.notes import Note


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str | None  # None: nothing names it
    problem: Problem[Any] | None  # it validates inputs, and may solve them
    test_cases: list[TestCase]
    aliases: tuple[str, ...] = ()  # more names by which a student may call it
    terms: Limits = field(default_factory=Limits)
    rules: ExerciseConfig = field(default_factory=ExerciseConfig.model_construct)
    equipment: Programs = field(default_factory=Programs)
    scoring: Scoring = field(default_factory=Scoring)
    hidden: frozenset[str] = frozenset()  # names of tests
    solutions: tuple[Solution, ...] = ()  # that are there to test it, and write no key
    can_be_audited: bool = True  # something of its own can tell whether a key is right
    is_package: bool = False
    folder: Tree = field(default_factory=Tree)  # all that the teacher gave for it
    generator: SavedProgram | None = (
        None  # the equipment's; or, for a probe, one that makes no test
    )
    generator_fault: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        known = (self.problem.name, *self.problem.aliases) if self.problem else ()
        return tuple(dict.fromkeys(filter(None, (self.name, *known, *self.aliases))))

    @property
    def has_driver(self) -> bool:
        """Whether it asks for a function, and not a program."""
        return bool(self.equipment.build_config.driver_languages)


@dataclass(frozen=True)
class Assignment:
    """All that the teacher's side settles."""

    exercises: list[Exercise]
    unpaired: list[str]  # files of the test set that are in no test
    inferences: list[Note]  # what the teacher did not say, and was worked out
