"""Writes one test's files: the input as programs get it, and the answer."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.compare.verdicts import Mismatch
from pipeline.errors import PipelineError, ProblemError, is_shortage
from pipeline.grader.checking.setups import PLAIN
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import (
    Exercise,
    PreparedTest,
    opened,
    without_line_end,
)
from pipeline.grader.exercises.programs import ProgramFailed, SavedProgram, output_of
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.kit.generating import clean_form
from pipeline.kit.problem import defines
from pipeline.kit.solving import solve
from pipeline.messages.foreign import cause_of
from pipeline.messages.text import Text, joined
from pipeline.reading.diagnostics import Diagnostic, Rejected
from pipeline.reading.encoding import evident_encoding, text_blocks
from pipeline.reading.source import Source, open_source

_LARGEST_ANSWER = 256 << 20  # bytes that a solution may write, which are held in memory


class WrittenTest(NamedTuple):
    """A test that was written, with any fault in the teacher's input or answer."""

    test: PreparedTest
    rejection: list[Diagnostic] | None = None
    wrong_answer: Mismatch | None = None


@dataclass(frozen=True)
class AnswerWriter:
    """Writes the files of one exercise's tests into the folder of prepared exercises."""

    exercise: Exercise
    context: GradingContext
    validator: OutputValidator
    solution: Executable | None
    keeps_inputs: bool  # something will read them, so they are written too
    is_audit: bool  # the teacher's own answers are being graded

    def write(self, test_case: TestCase, test: PreparedTest) -> WrittenTest:
        """Write a test's files. Raise `PipelineError` if the solution or the checker fails."""
        written = self._write(test_case, test)
        is_usual = test_case.setup == PLAIN and not written.test.has_our_line_end
        if is_usual or not written.test.digest:
            return written
        # The cache must also tell apart tests that differ only in how they are run.
        of_setup = digest_of_values(test_case.setup, written.test.has_our_line_end)
        digest = written.test.digest + of_setup[:32]
        return written._replace(test=written.test._replace(digest=digest))

    def _write(self, test_case: TestCase, test: PreparedTest) -> WrittenTest:
        problem = self.exercise.problem
        try:
            with open_source(test_case.input) as given:
                if test_case.is_unit:  # its code is shown as its input, and holds its answer
                    test = test._replace(digest=self._saved(test.input_file, given.blocks()))
                    return WrittenTest(self._with_answers(test, Source(b"")))
                if problem and defines(problem, "solve"):
                    return self._write_from_solver(test_case, test, given)
                blocks = as_programs_get_it(given, self.exercise)
                is_kept = self.keeps_inputs or problem
                digest = self._saved(test.input_file, blocks) if is_kept else ""
                test = test._replace(has_our_line_end=_needs_line_end(given, self.exercise))
            return self._write_from_teacher(test_case, test._replace(digest=digest))
        except Rejected as rejected:
            return WrittenTest(test, rejection=list(rejected.diagnostics))
        except (ProblemError, OSError) as fault:
            if is_shortage(fault):
                raise
            return WrittenTest(test._replace(fault=cause_of(fault)))

    def _write_from_solver(
        self, test_case: TestCase, test: PreparedTest, given: Source
    ) -> WrittenTest:
        """Write the answer that the problem's solver gives, and check the teacher's by it.

        The solver comes first because it has been checked against the problem's samples.
        """
        problem = self.exercise.problem
        assert problem
        blocks, _ = solve(problem, given, self.context.max_answer_size)
        digest = self._saved(test.answer_file, blocks)
        if self.keeps_inputs:
            digest += self._saved(test.input_file, [clean_form(problem, given)])
            test = test._replace(digest=digest)
        if not test_case.answer:
            return WrittenTest(test)
        with (
            opened(self.context.prepared, test) as (clean, answers),
            open_source(test_case.answer) as answer,
        ):
            return WrittenTest(test, wrong_answer=self.validator.assess(clean, answers, answer))

    def _write_from_teacher(self, test_case: TestCase, test: PreparedTest) -> WrittenTest:
        """Write the teacher's answer, or the solution's output if there is none.

        Where the two disagree, both are kept, and a student may agree with either. An audit keeps
        only the solution's.
        """
        with ExitStack() as files:
            answer = (
                files.enter_context(open_source(test_case.answer)) if test_case.answer else None
            )
            if self.solution is None:
                return WrittenTest(self._with_answers(test, answer or Source(b"")))
            given = files.enter_context(open_source(f"{self.context.prepared}/{test.input_file}"))
            solved = self._solved(test, given, files)
            if answer is None:
                self._check_solution(test, given, solved)
                second = self._second_answer(test, given, solved, files)
                return WrittenTest(self._with_answers(test, solved, second))
            mismatch = self._assessed(test, given, solved, answer)
            if mismatch and test.has_our_line_end:  # the answer may count on there being none
                as_given = self._solved(test, without_line_end(given), files)
                if not self._assessed(test, given, as_given, answer):
                    solved, mismatch = as_given, None
            if self.is_audit:
                test = self._with_answers(test, solved)
            else:
                test = self._with_answers(test, answer, solved if mismatch else None)
            return WrittenTest(test, wrong_answer=mismatch)

    def _check_solution(self, test: PreparedTest, given: Source, solved: Source) -> None:
        """Raise `PipelineError` if the checker rejects the solution's own output."""
        if self.validator.checker and (mismatch := self._assessed(test, given, solved, solved)):
            message = Text("the checker rejects the solution on test {test}", test=test.name)
            raise PipelineError(message if test.is_hidden else joined(": ", message, mismatch.note))

    def _second_answer(
        self, test: PreparedTest, given: Source, solved: Source, files: ExitStack
    ) -> Source | None:
        """Return the solution's output on the input as it was given, if our line end changed it."""
        if not test.has_our_line_end:
            return None
        with suppress(PipelineError):
            as_given = self._solved(test, without_line_end(given), files)
            return as_given if self._assessed(test, given, solved, as_given) else None
        return None

    def _with_answers(
        self, test: PreparedTest, answer: Source, second: Source | None = None
    ) -> PreparedTest:
        """Write a test's answers, and return it with their digests added to its input's."""
        digest = self._saved(test.answer_file, answer.blocks())
        if second:
            digest += self._saved(test.second_answer_file, second.blocks())
        whole_digest = test.digest + digest if test.digest else ""
        return test._replace(digest=whole_digest, has_second_answer=second is not None)

    def _assessed(
        self, test: PreparedTest, given: Source, solved: Source, answer: Source
    ) -> Mismatch | None:
        """Return how an answer differs from the solution's output, or None if it is right.

        Every student is told of a failure here, so the error must not quote a hidden test.
        """
        try:
            return self.validator.assess(given, [solved], answer)
        except PipelineError:
            if test.is_hidden:
                message = Text("the checker fails on test {test}", test=test.name)
                raise PipelineError(message) from None
            raise

    def _solved(self, test: PreparedTest, given: Source, files: ExitStack) -> Source:
        """Run the solution, and return its output, which stays open as long as `files` does."""
        saved = self.exercise.programs.solution
        assert self.solution and saved
        limits = solution_limits(self.exercise, saved, self.context)
        call = test.setup.within(self.context.prepared).call
        try:
            return files.enter_context(output_of(self.solution, given, limits, call))
        except ProgramFailed as fault:
            how = fault.verdict if test.is_hidden else fault
            raise PipelineError(
                Text("{file} fails on test {test}: {how}", file=saved.file, test=test.name, how=how)
            ) from None

    def _saved(self, file_name: str, blocks: Iterable[bytes]) -> str:
        """Write one of a test's files, and return the digest of its content."""
        digest = hashlib.sha256()
        with open(f"{self.context.prepared}/{file_name}", "wb") as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
        return digest.hexdigest()[:32]


def solution_limits(
    exercise: Exercise, solution: SavedProgram, context: GradingContext
) -> RunLimits:
    """Return the limits of a run in which the teacher's solution writes an answer."""
    limits = exercise.limits.for_run(solution.program.language)
    return replace(limits, output_bytes=min(context.max_answer_size, _LARGEST_ANSWER))


def as_programs_get_it(given: Source, exercise: Exercise) -> Iterator[bytes]:
    """Yield an input in the form in which programs are given it.

    A problem's input is put in its clean form. Any other is made to read as it would if it were
    typed: unless the exercise is exact or strict, its last line gets a line end.
    """
    if exercise.problem:
        yield clean_form(exercise.problem, given)
        return
    yield from _as_plain_text(given, keeps_line_ends=exercise.comparison.mode == "exact")
    if _needs_line_end(given, exercise):
        yield b"\n"


def _needs_line_end(given: Source, exercise: Exercise) -> bool:
    is_as_given = exercise.config.strict or exercise.comparison.mode == "exact"
    if exercise.problem or is_as_given or exercise.config.input == "code":
        return False
    ending = given.read(max(0, given.size - 4), 4).rstrip(b"\0")  # a wide encoding pads it
    return bool(ending) and not ending.endswith(b"\n")


def _as_plain_text(given: Source, keeps_line_ends: bool) -> Iterator[bytes]:
    """Yield an input without a BOM or a wide encoding, and with LF for its CRLF."""
    if evident_encoding(given):
        yield from text_blocks(given)
    elif keeps_line_ends:
        yield from given.blocks()
    else:
        held = b""
        for block in given.blocks():
            block = held + block
            held = b"\r" if block.endswith(b"\r") else b""
            yield block.removesuffix(held).replace(b"\r\n", b"\n")
        yield held
