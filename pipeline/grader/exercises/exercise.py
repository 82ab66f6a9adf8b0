"""An exercise that is ready to grade on, whatever the format that it came in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.grader.checking.setups import PLAIN, Setup
from pipeline.grader.exercises.config import NO_CONFIG, ExerciseConfig
from pipeline.grader.exercises.contents import PROBLEM, program_role
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.programs import Programs
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.exercises.spec import ExerciseSpec, names_of
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.kit.problem import Problem, defines
from pipeline.messages.notes import Note
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source, open_source


class PreparedTest(NamedTuple):
    """A test whose input and answer are written in the folder of prepared exercises."""

    name: str
    stem: str  # with which its files' names begin
    digest: str = ""  # of all its files; empty where the input is not kept
    fault: str | None = None  # why the exercise's own code failed on it
    is_hidden: bool = False
    has_second_answer: bool = False  # the solution's, where the teacher's answer differs
    setup: Setup = PLAIN
    has_our_line_end: bool = False  # the teacher's input had no final line end, so one was added

    @property
    def input_file(self) -> str:
        return f"{self.stem}.in"

    @property
    def answer_file(self) -> str:
        return f"{self.stem}.out"

    @property
    def second_answer_file(self) -> str:
        return f"{self.stem}.alt"


@dataclass(frozen=True, eq=False)
class Exercise:
    """An exercise's settings, programs and tests. `preparation` fills it in step by step."""

    spec: ExerciseSpec
    problem: Problem[Any] | None = None  # it validates inputs, and may solve them
    config: ExerciseConfig = NO_CONFIG
    limits: Limits = field(default_factory=Limits)
    comparison: Comparison = field(default_factory=Comparison)
    package: Package | None = None  # without what the teacher's settings overrule
    test_cases: Sequence[TestCase] = ()  # as they were given or generated
    programs: Programs = field(default_factory=Programs)
    scoring: Scoring = field(default_factory=Scoring)
    hidden: frozenset[str] = frozenset()  # names of tests
    tests: Sequence[PreparedTest] = ()  # the valid ones
    ungraded_tests: Sequence[PreparedTest] = ()  # more generated ones, to find counterexamples in
    invalid: Mapping[str, list[Diagnostic]] = field(default_factory=dict)  # by test's name
    wrong_answers: Mapping[str, Mismatch] = field(default_factory=dict)  # the reference disagrees
    unpaired: Sequence[str] = ()  # files of its folder that are in no test
    inferences: Sequence[Note] = ()
    fault: str | None = None  # why no one can be judged
    has_reference: bool = False  # a program of the teacher's passed its control run
    outcomes_without_work: Collection[str] = ()  # what its drivers answer for an empty submission

    @property
    def name(self) -> str | None:
        return self.spec.name

    @property
    def shown_name(self) -> str:
        """What a message calls it, even if it has no name."""
        return self.name or Text("the exercise")

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name by which a student may call it."""
        aliases = [*self.spec.aliases, *self.config.aliases, self.config.title]
        return names_of(self.name, self.problem, aliases)

    @cached_property
    def test_files(self) -> frozenset[str]:
        """The paths on disk of its tests' inputs and answers."""
        paths = (path for each in self.test_cases for path in (each.input, each.answer))
        return frozenset(filter(None, paths))

    @property
    def visible_test_cases(self) -> list[TestCase]:
        return [each for each in self.test_cases if each.shown_name not in self.hidden]

    @property
    def has_driver(self) -> bool:
        """Whether it asks for a function, and not for a program."""
        return bool(self.programs.build_config.driver_languages)

    @property
    def has_harness(self) -> bool:
        """Whether some of its tests are built into the program: unit tests, or inputs of code."""
        return bool(self.programs.harnesses)

    @property
    def has_unit_tests(self) -> bool:
        return any(each.is_unit for each in self.test_cases)

    @property
    def has_only_unit_tests(self) -> bool:
        return self.has_unit_tests and all(each.is_unit for each in self.test_cases)

    @property
    def has_solver(self) -> bool:
        """Whether Python code answers its inputs."""
        return self.problem is not None and defines(self.problem, "solve")

    @property
    def is_package(self) -> bool:
        """Whether it says that it is in another system's format."""
        return self.package is not None and not self.package.is_guess

    @cached_property
    def roles(self) -> frozenset[str]:
        """The roles, such as `checker`, of the programs in its folder.

        A package's solution and generator are left out, since it already has its tests and answers.
        """
        roles = frozenset(filter(None, map(program_role, self.spec.tree.loose.files)))
        return roles - {"solution", "generator"} if self.is_package else roles

    @property
    def has_checker(self) -> bool:
        """Whether code of its own rules on an output, in place of a comparison."""
        return bool(self.programs.checker or (self.problem and defines(self.problem, "check")))

    @property
    def can_make_answers(self) -> bool:
        """Whether an input with no answer can be a test: something solves it, or checks outputs."""
        has_program = not self.roles.isdisjoint({"solution", "checker", "interactor"})
        return self.has_solver or has_program or bool(self.package and self.package.checker)

    @property
    def can_be_audited(self) -> bool:
        """Whether something of its own can tell if an answer is right."""
        if self.fault and PROBLEM in self.spec.tree.files and not self.problem:
            return True  # the audit will say what is wrong with it
        return self.has_solver or (self.can_make_answers and not self.only_tests_solutions)

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        """The solutions that an audit runs as programs.

        There are none if the solution writes all the answers, since auditing those covers it.
        """
        has_other_tests = any(e.is_unit or e.extras.written for e in self.test_cases)
        if not (self.only_tests_solutions or has_other_tests):
            return ()
        loose = self.spec.tree.loose
        names = (name for name in loose.files if program_role(name) == "solution")
        own = tuple(Solution(name, loose.only({name}), "solution") for name in names)
        return self.package.solutions + own if self.package else own

    @property
    def only_tests_solutions(self) -> bool:
        """Whether its solutions serve only to test it, and write none of its answers.

        In a package, or with an interactor, an answer need not be what a right program prints. Unit
        tests hold their own answers.
        """
        return self.is_package or "interactor" in self.roles or self.has_only_unit_tests


@dataclass(frozen=True)
class Assignment:
    """The exercises that are graded together, each with its programs built and tests written."""

    exercises: Sequence[Exercise]
    unpaired: Sequence[str] = ()  # files of the test set that are in no test
    skipped: Sequence[str] = ()  # entries that were not read, each with the reason
    inferences: Sequence[Note] = ()  # what the teacher did not say, and was worked out


class OpenTest(NamedTuple):
    """A prepared test's input, and the answers that it accepts."""

    given: Source  # empty, where nothing needs it
    answers: list[Source]


@contextmanager
def opened(folder: Path, test: PreparedTest) -> Iterator[OpenTest]:
    """Open a test's files in the folder of prepared exercises."""
    with ExitStack() as files:

        def source(name: str) -> Source:
            return files.enter_context(open_source(f"{folder}/{name}"))

        answers = [source(test.answer_file)]
        if test.has_second_answer:
            answers.append(source(test.second_answer_file))
        yield OpenTest(source(test.input_file) if test.digest else Source(b""), answers)


def without_line_end(given: Source) -> Source:
    """Return an input that `has_our_line_end` as the teacher gave it."""
    return Source(given.read(0, given.size - 1))
