"""The solver of an exercise or a list of the problems folder, for the commands that take inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.compare.solver import Verification
from pipeline.compare.verdicts import Mismatch
from pipeline.errors import PipelineError, ProblemError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.formats.extras import files_of
from pipeline.grader.exercises.preparation.answer_writer import as_programs_get_it, solution_limits
from pipeline.grader.exercises.preparation.answers import Purpose
from pipeline.grader.exercises.preparation.building import build_programs, with_build_config
from pipeline.grader.exercises.preparation.code_tests import with_code_tests
from pipeline.grader.exercises.preparation.loading import load
from pipeline.grader.exercises.preparation.prepare import prepare, with_tests
from pipeline.grader.exercises.programs import ProgramFailed, output_of, started, started_checker
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.service.grading import prepare_assignment
from pipeline.jobs.solvers import ProblemSolver, TestWithAnswer, ValidInput
from pipeline.kit import solving
from pipeline.kit.describing import describe, sample_of, with_aliases
from pipeline.messages.display import shortened
from pipeline.messages.text import Text, joined, plural
from pipeline.problems.catalog import unknown_problem
from pipeline.problems.entries import Entry
from pipeline.reading.diagnostics import Diagnostic, Rejected, error
from pipeline.reading.encoding import decoded_start
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source, open_source


@dataclass(frozen=True)
class ExerciseSolver:
    """The `Solver` of an exercise's or a list's folder.

    The folder's files are read anew for each request, so an edit needs no restart.
    """

    name: str
    entry: Entry[AssignmentSpec]
    context: GradingContext

    def validate(self, source: Source) -> ValidInput:
        with self._loaded() as (exercise, context):
            problem = exercise.problem
            if problem and exercise.has_solver:
                solver = ProblemSolver(problem, context.max_answer_size, lambda: None)
                return solver.validate(source)
            context.require_permission_to_run()
        _refuse_binary(source)
        valid = ValidInput(self.name, None, [], False, True, lambda _: self.solve(source)[0])
        if problem is None:
            return valid
        read = solving.validate(problem, source)
        return valid._replace(cases=read.count, warnings=read.warnings, is_whole=read.is_whole)

    def solve(self, source: Source) -> tuple[Iterator[bytes], list[Diagnostic]]:
        with self._loaded() as (exercise, context):
            problem = exercise.problem
            if problem and exercise.has_solver:
                return solving.solve(problem, source, context.max_answer_size)
            warnings = solving.validate(problem, source).warnings if problem else []
            return iter([self._answer(exercise, source, context)]), warnings

    def diagnose(self, source: Source, strict: bool) -> list[Diagnostic]:
        with self._loaded() as (exercise, _):
            if exercise.problem is None:
                raise ProblemError(
                    Text("{name} has no problem.py, so its inputs have no rules", name=self.name)
                )
            return solving.diagnose(exercise.problem, source, strict)

    def assess(self, given: Source, got: Source, scratch: str) -> Mismatch | None:
        answer = Source(b"".join(self.solve(given)[0]))
        with self._loaded() as (exercise, context):
            programs = build_programs(with_build_config(exercise, context), ["checker"], context)
            with started_checker(programs.checker, context.prepared) as checker:
                validator = OutputValidator(exercise.problem, exercise.comparison, checker)
                return validator.assess(given, [answer], got)

    def tests(self, seed: int) -> Iterator[TestWithAnswer]:
        """Yield what is handed to students, which leaves out the hidden tests."""
        with self.context.with_scratch() as context:
            for spec in self._specs:
                exercise = prepare(load(spec, context), context, Purpose.PROGRAMS, seed)
                if exercise.fault:
                    raise ProblemError(exercise.fault)
                given = {each.shown_name: each for each in exercise.test_cases}
                for test in exercise.tests:
                    if test.is_hidden or test.setup.kind == "unit":
                        continue
                    text = (context.prepared / test.input_file).read_bytes()
                    answer = (context.prepared / test.answer_file).read_bytes()
                    name = self._name_of(test, spec).replace("..", "_").lstrip("/")
                    extras = files_of(given[test.name].extras)
                    yield TestWithAnswer(name, text, iter([answer]), extras)

    def summary(self) -> str:
        if self.entry.is_list:
            names = ", ".join("/".join(e.path[len(self.entry.path) :]) for e in self._specs)
            said = Text("A list of exercises: {names}.", names=names)
            return with_aliases(said, self.entry.aliases)
        try:
            with self.context.with_scratch() as context:
                config = load(self._specs[0], context).config
        except PipelineError as fault:
            return Text("broken: {fault}", fault=fault)
        title = joined("", config.title or Text("An exercise of your own"), ".")
        return with_aliases(title, config.aliases)

    def describe(self) -> str:
        if self.entry.is_list:
            return self.summary()
        with self._loaded() as (loaded, context):
            exercise = with_tests(loaded, context)
            if exercise.fault:
                raise ProblemError(exercise.fault)
            tests = plural("{count} test", "{count} tests", len(exercise.test_cases))
            if count := len(exercise.hidden):
                hidden = plural("{count} of them hidden", "{count} of them hidden", count)
                tests = joined(", ", tests, hidden)
            problems = context.catalog.registry.folder or Path()
            parts = [
                self.summary(),
                joined(": ", problems.absolute() / self.entry.full_name, tests),
            ]
            parts += [describe(exercise.problem)] if exercise.problem else []
            for test in exercise.visible_test_cases[:1]:
                answer = _start_of(test.answer) if test.answer else None
                parts += sample_of(_start_of(test.input), answer)
        return joined("\n\n", *parts)

    def verify(self) -> Verification:
        try:
            with self.context.with_scratch() as context:
                exercises = prepare_assignment(
                    self.entry.content, context, Purpose.PROGRAMS
                ).exercises
        except PipelineError as fault:
            return Verification(0, [str(fault)])
        count = sum(len(each.tests) for each in exercises)
        return Verification(count, [fault for each in exercises for fault in _faults_of(each)])

    @property
    def _specs(self) -> Sequence[ExerciseSpec]:
        return self.entry.content.exercises

    def _name_of(self, test: PreparedTest, spec: ExerciseSpec) -> str:
        """Return a test's path from this exercise or list."""
        own = test.name.removeprefix(f"{spec.folder}/")
        below = spec.path[len(self.entry.path) :] if len(self._specs) > 1 else ()
        return "/".join([*below, own])

    @contextmanager
    def _loaded(self) -> Iterator[tuple[Exercise, GradingContext]]:
        """Yield the one exercise that an input can be for."""
        if len(self._specs) > 1:
            said = Text("{name} is a list; name one of its exercises", name=self.name)
            raise unknown_problem(joined(": ", said, ", ".join(e.path[-1] for e in self._specs)))
        with self.context.with_scratch() as context:
            exercise = load(self._specs[0], context)
            if exercise.fault:
                raise ProblemError(exercise.fault)
            yield exercise, context

    def _answer(self, exercise: Exercise, source: Source, context: GradingContext) -> bytes:
        _refuse_binary(source)
        if exercise.only_tests_solutions:
            said = Text(
                "{name} answers no input, since it is a package, is interactive or has only"
                " unit tests",
                name=self.name,
            )
            raise ProblemError(said)
        if exercise.config.input == "code":
            path = context.scratch / "statements"
            path.write_bytes(source.read(0, source.size))
            exercise = replace(exercise, test_cases=[TestCase("", "", "", str(path), None)])
        exercise = with_code_tests(with_build_config(exercise, context), context)
        call = exercise.test_cases[0].setup.call if exercise.has_harness else Call()
        solution = build_programs(exercise, ["solution"], context).solution
        if solution is None:
            raise ProblemError(Text("{name} has no solution.* to answer with", name=self.name))
        given = Source(b"".join(as_programs_get_it(source, exercise)))
        limits = solution_limits(exercise, solution, context)
        try:
            with started(solution, context.prepared) as executable:
                assert executable
                with output_of(executable, given, limits, call) as answer:
                    return answer.read(0, answer.size)
        except ProgramFailed as fault:
            said = Text("{file} fails on this input: {fault}", file=solution.file, fault=fault)
            raise ProblemError(said) from None


def _faults_of(exercise: Exercise) -> list[str]:
    faults = [exercise.fault] if exercise.fault else [t.fault for t in exercise.tests if t.fault]
    faults += [
        Text("test {name}: {message}", name=name, message=found[0].message)
        for name, found in exercise.invalid.items()
    ]
    faults += [
        Text("test {name}: its key differs: {reason}", name=name, reason=mismatch.note)
        for name, mismatch in exercise.wrong_answers.items()
    ]
    return faults


def _refuse_binary(source: Source) -> None:
    if kind := binary_kind(source):
        raise Rejected([error("not-text", Text("the file is {kind}, not text", kind=kind))])


def _start_of(path: str) -> str:
    with open_source(path) as source:
        return shortened(decoded_start(source, 4000).rstrip(), 1000)
