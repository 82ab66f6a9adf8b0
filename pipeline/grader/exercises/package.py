"""A package as every format's loader returns it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.checking.conventions import Convention
from pipeline.grader.checking.external import USUAL_SECONDS
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.groups import TestGroup
from pipeline.grader.exercises.limits import PackageLimits
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.display import shortened
from pipeline.messages.notes import Note


class CheckerSource(NamedTuple):
    """A checker or an interactor: its sources, or a `run` file and perhaps a `build` script."""

    name: str  # within the package
    tree: Tree
    convention: Convention
    is_interactor: bool = False
    seconds: float = USUAL_SECONDS


@dataclass(frozen=True)
class Package:
    """An exercise in another system's format, put in our own terms."""

    test_cases: list[TestCase]
    scores: TestGroup | None  # None once the teacher's own groups take their place
    config: ExerciseConfig  # its settings, as an exercise.toml would give them
    limits: PackageLimits = field(default_factory=PackageLimits)
    comparison: Comparison | None = None
    checker: CheckerSource | None = None
    included: Mapping[str, Tree] = field(default_factory=dict)  # files for builds, by language
    hidden: frozenset[str] = frozenset()
    shown: frozenset[str] = frozenset()  # tests that are visible even in a folder like secret/
    solutions: tuple[Solution, ...] = ()
    unpaired: list[str] = field(default_factory=list)
    inferences: list[Note] = field(default_factory=list)
    has_other_files: bool = False  # its files/ means something else, as Polygon's does
    is_guess: bool = False  # only the layout of its tests suggests the format
    origin: str = ""  # its folder, as a message names it


def contest_config(
    title: object, *aliases: object, languages: list[str] | None = None
) -> ExerciseConfig:
    """Return the settings of a contest's package. It is strict: no beginner's habit is forgiven."""
    values = {
        "strict": True,
        "title": shortened(str(title or ""), 200),
        "aliases": [str(each) for each in aliases if each],
        "languages": languages,
    }
    return ExerciseConfig.model_validate({key: value for key, value in values.items() if value})
