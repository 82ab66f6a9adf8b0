"""An exercise of the problems folder, for the commands that answer inputs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.compare.assessing import comparison_for
from pipeline.compare.solver import Verification
from pipeline.compare.verdicts import Mismatch
from pipeline.errors import PipelineError, ProblemError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.keys import LARGEST_ANSWER, as_programs_get_it
from pipeline.grader.exercises.loading import Loader
from pipeline.grader.exercises.preparing import Purpose, prepare
from pipeline.grader.exercises.programs import ProgramFailed, output_of, started, started_checker
from pipeline.grader.exercises.settling import shelf_loader
from pipeline.grader.exercises.suites import ANSWER, INPUT, Suite
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.workspace import workspace
from pipeline.jobs.outcome import programs_off
from pipeline.jobs.solvers import Examined, ProblemSolver, TestWithAnswer
from pipeline.kit import solving
from pipeline.kit.describing import describe, sample_of, with_aliases
from pipeline.kit.problem import defines
from pipeline.messages.display import shortened
from pipeline.messages.text import Text, joined, plural
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Diagnostic, Rejected, error
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source


@dataclass(frozen=True)
class ExerciseSolver:
    """The folder is read anew for each request, so an edit needs no restart."""

    name: str
    folder: Path
    registry: Registry
    options: Callable[[], Options]
    may_run: bool

    def examine(self, source: Source) -> Examined:
        with self._loader() as loader:
            problem = loader.problem
        limit = self.options().max_answer_size
        if problem and defines(problem, "solve"):
            return ProblemSolver(problem, limit, self.options).examine(source)
        if not self.may_run:
            raise programs_off()
        _refuse_binary(source)
        examined = Examined(self.name, None, [], False, True, lambda: self.solve(source)[0])
        if problem is None:
            return examined
        valid = solving.validate(problem, source)
        return examined._replace(
            cases=valid.count, warnings=valid.warnings, is_whole=valid.is_whole
        )

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]:
        with self._loader() as loader:
            problem = loader.problem
            if problem and defines(problem, "solve"):
                return solving.solve(problem, source, self.options().max_answer_size)
            warnings = solving.validate(problem, source).warnings if problem else []
            return iter([self._answer(loader, source)]), warnings

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]:
        with self._loader() as loader:
            if loader.problem is None:
                raise ProblemError(
                    Text("{name} has no problem.py, so its inputs have no rules", name=self.name)
                )
            return solving.diagnose(loader.problem, source, strict)

    def assess(self, given: Source, got: Source, scratch: str) -> Mismatch | None:
        key = Source(b"".join(self.solve(given)[0]))
        with self._loader() as loader:
            equipment = loader.equipment("checker")
            if equipment.checker and not self.may_run:
                raise programs_off()
            if equipment.fault:
                raise ProblemError(equipment.fault)
            how = comparison_for(loader.problem, loader.terms.comparison)
            with started_checker(equipment.checker, loader.shop.suites) as checker:
                return OutputValidator(loader.problem, how, checker).assess(given, [key], got)

    def tests(self, seed: int) -> Iterator[TestWithAnswer]:
        """Hidden ones are left out: this is what is handed to students."""
        with self._loader() as loader:
            suite = _suite(loader, seed)
            if suite.fault:
                raise ProblemError(suite.fault)
            for test in (each for each in suite.tests if not each.is_hidden):
                text, key = (
                    (loader.shop.suites / f"{test.stem}{s}").read_bytes() for s in (INPUT, ANSWER)
                )
                yield TestWithAnswer(test.name.replace("..", "_").lstrip("/"), text, iter([key]))

    def summary(self) -> str:
        try:
            with self._loader() as loader:
                rules = loader.book.rules
        except PipelineError as fault:
            return Text("broken: {fault}", fault=fault)
        title = joined("", rules.title or Text("An exercise of your own"), ".")
        return with_aliases(title, rules.aliases)

    def describe(self) -> str:
        with self._loader() as loader:
            exercise = loader.exercise()
            if exercise.equipment.fault:
                raise ProblemError(exercise.equipment.fault)
            tests = plural("{count} test", "{count} tests", len(exercise.test_cases))
            if count := len(exercise.hidden):
                tests = joined(
                    ", ", tests, plural("{count} of them hidden", "{count} of them hidden", count)
                )
            parts = [self.summary(), joined(": ", self.folder, tests)]
            parts += [describe(exercise.problem)] if exercise.problem else []
            visible = [
                test_case
                for test_case in exercise.test_cases
                if test_case.name not in exercise.hidden
            ]
            for test_case in visible[:1]:
                parts += sample_of(
                    _start_of(test_case.input), test_case.answer and _start_of(test_case.answer)
                )
        return joined("\n\n", *parts)

    def verify(self) -> Verification:
        try:
            with self._loader() as loader:
                suite = _suite(loader, seed=1)
        except PipelineError as fault:
            return Verification(0, [str(fault)])
        faults = [suite.fault] if suite.fault else [t.fault for t in suite.tests if t.fault]
        faults += [
            Text("test {name}: {message}", name=name, message=found[0].message)
            for name, found in suite.invalid.items()
        ]
        faults += [
            Text("test {name}: its key differs: {reason}", name=name, reason=mismatch.note)
            for name, mismatch in suite.wrong_keys.items()
        ]
        return Verification(len(suite.tests), faults)

    @contextmanager
    def _loader(self) -> Iterator[Loader]:
        with workspace(self.registry, self.options(), may_run=self.may_run) as space:
            yield shelf_loader(self.folder, space.shop)

    def _answer(self, loader: Loader, source: Source) -> bytes:
        if not self.may_run:
            raise programs_off()
        _refuse_binary(source)
        roles = [] if loader.solutions else ["solution"]  # those only test the exercise
        equipment, terms = loader.equipment(*roles), loader.terms
        if equipment.solution is None:
            raise ProblemError(
                equipment.fault or Text("{name} has no solution.* to answer with", name=self.name)
            )
        how = comparison_for(loader.problem, terms.comparison)
        given = Source(b"".join(as_programs_get_it(source, loader.problem, how)))
        limits = terms.limits(equipment.solution.program.language)
        limits = replace(limits, output_bytes=min(loader.shop.max_answer_size, LARGEST_ANSWER))
        try:
            with started(equipment.solution, loader.shop.suites) as built:
                assert built
                with output_of(built, given, limits) as answer:
                    return answer.read(0, answer.size)
        except ProgramFailed as fault:
            raise ProblemError(
                Text(
                    "{file} fails on this input: {fault}", file=equipment.solution.file, fault=fault
                )
            ) from None


def _suite(loader: Loader, seed: int) -> Suite:
    return prepare(
        loader.exercise(seed), "0", loader.shop, Purpose(is_for_programs=True), workers=1
    )


def _refuse_binary(source: Source) -> None:
    if kind := binary_kind(source):
        raise Rejected([error("not-text", Text("the file is {kind}, not text", kind=kind))])


def _start_of(path: str) -> str:
    with open(path, "rb") as file:
        return shortened(decoded(file.read(4000)).rstrip(), 1000)
