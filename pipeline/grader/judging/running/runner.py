"""Runs a built program on tests, and gives each run its verdict."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from pipeline.compare.verdicts import CheckResult, Excerpt, FailureKind, Mismatch
from pipeline.compare.views import ending_of
from pipeline.errors import PipelineError
from pipeline.grader.checking.crashes import line_in, without_our_frames
from pipeline.grader.checking.interaction import interact
from pipeline.grader.checking.runs import compiler_words, failure_of, fair_run
from pipeline.grader.checking.setups import PLAIN, Setup
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.checking.written import mismatch_in_files, size_of_files
from pipeline.grader.exercises.exercise import PreparedTest, opened, without_line_end
from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.grader.judging.run_results import TestResult, judge_error, outcome
from pipeline.grader.judging.running.missing_names import missing_function, missing_name
from pipeline.grader.judging.running.outputs import BYTES_SHOWN, output_digest_of, result_of_output
from pipeline.grader.programs.build_config import as_the_student_knows_them
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.sandbox import Run, RunLimits
from pipeline.messages.notes import note
from pipeline.pool.local import Lost, map_locally
from pipeline.reading.source import Source

_CRASH_STATUSES = range(126, 193)  # as a shell reports a crash


@dataclass(frozen=True)
class Runner:
    """Runs one built program on the tests of its job."""

    folder: Path
    job: EvaluationJob
    validator: OutputValidator
    built: Executable

    def results(
        self, cores: int, report_progress: Callable[[int, int], None] | None = None
    ) -> list[TestResult]:
        """Return the result of each test, sharing the tests among `cores` processes."""
        tests = self.job.tests
        if (seconds := self.job.probe_seconds) is not None:
            return self._until_deadline(time.monotonic() + seconds)
        if cores == 1 or any(test.setup.call.files for test in tests):
            results: list[TestResult] = []
            for test in tests:
                if report_progress:
                    report_progress(len(results), len(tests))
                results.append(self._result_of(test))
            return results
        return self._in_parallel(cores)

    def _in_parallel(self, cores: int) -> list[TestResult]:
        tests = self.job.tests

        def share(first: int) -> list[TestResult]:
            try:
                return [self._result_of(test) for test in tests[first::cores]]
            finally:
                self.close()

        self.close()  # each process starts sandboxes of its own
        shares = {}
        for first, results in map_locally(share, range(cores), cores):
            if isinstance(results, Lost):
                raise PipelineError(results.reason)
            shares[first] = results
        return [shares[index % cores][index // cores] for index in range(len(tests))]

    def size_of(self, test: PreparedTest) -> int:
        """Return the size of a test's input, in bytes."""
        return (self.folder / test.input_file).stat().st_size

    def feedback_order(self, test: PreparedTest) -> tuple[bool, int]:
        """Return a sort key that puts first the test that feedback shows: visible, and small."""
        return test.is_hidden, self.size_of(test)

    def close(self) -> None:
        self.built.close()
        if self.validator.checker:
            self.validator.checker.built.close()

    def run_on(
        self, name: str, given: Source, answers: Sequence[Source], setup: Setup = PLAIN
    ) -> TestResult:
        """Run the program on one input, and return the result with the start of its output.

        An empty `name` means that this is not a test, but a try for a counterexample.
        """
        program, validator, setup = self.built.program, self.validator, setup.within(self.folder)
        size = max(answers[0].size, size_of_files(setup))
        limits = self.job.exercise.limits.for_run(program.language, size)
        if validator.checker and validator.checker.is_interactor:
            run, checked = interact(self.built, validator.checker, given, answers[0], limits, setup)
            result = outcome(name, "AC", credit=checked.credit)
            if checked.mismatch:
                result = self._failed(name, checked.mismatch, run, printed=None)
            return _measured(result, run)
        typed = _recoded(given, "utf-8", program.encoding)
        with fair_run(self.built, typed, limits, setup.call) as run:
            got = _recoded(run.output, program.encoding, "utf-8")
            failure = failure_of(run, limits, program.language)
            checked = CheckResult(failure)
            if not failure or self._is_excused(failure, run):
                checked = self._checked(run, given, answers, got, setup)
                checked = self._with_files(checked, run, given, setup)
            if failure and _reports_failure(failure, checked):
                printed = self._printed(run, typed, limits, setup.call)
                result = self._failed(name, failure, run, printed)
            else:
                result = result_of_output(name, checked, answers[0], got)
                if checked.mismatch and name and not result.file:
                    result.relaxed_accepts = validator.would_relax(given, answers[0], got)
            if result.verdict in ("WA", "PE", "RE"):
                blocks = validator.normalized(given, answers[0], got, setup)
                result.output_digest = output_digest_of(chain(blocks, run.kept_files.values()))
            result.output = got.read(0, BYTES_SHOWN)
            return _measured(result, run)

    def rerun(
        self, given: Source, answers: Sequence[Source], limits: RunLimits, setup: Setup
    ) -> Run:
        """Run the program again, for its exit status and stderr. Its output cannot be read."""
        checker, setup = self.validator.checker, setup.within(self.folder)
        if checker and checker.is_interactor:
            return interact(self.built, checker, given, answers[0], limits, setup).run
        with self.built.run(given, limits, replace(setup.call, is_on_terminal=False)) as run:
            return run

    def _is_excused(self, failure: Mismatch, run: Run) -> bool:
        """Return whether the run failed only by an exit status that does not count."""
        program = self.built.program
        if failure.verdict != "RE" or run.status <= 0 or run.stopped_for:
            return False
        if self.job.exercise.limits.stated_for(program.language).ignores_exit_status:
            return True
        # A program that says why it failed, or prints nothing, did mean its status.
        has_answered = bool(run.output.size) and not run.errors.strip()
        return program.ignores_exit_status and has_answered and run.status not in _CRASH_STATUSES

    def _checked(
        self, run: Run, given: Source, answers: Sequence[Source], got: Source, setup: Setup
    ) -> CheckResult:
        if run.status == setup.passing_status or setup.ignores_output:
            return CheckResult()
        if setup.passing_status is not None and not setup.accepted:
            reason = note(
                "other-exit-status",
                "it ended with exit status {status}, not {wanted}",
                status=run.status,
                wanted=setup.passing_status,
            )
            return CheckResult(Mismatch("WA", reason))
        checked = self.validator.check(given, answers, got, setup)
        if checked.mismatch and run.before_last_line:  # what came before may be only prompts
            rest = Source(run.output.read(run.before_last_line, run.output.size))
            after = self.validator.check(given, answers, rest, setup)
            return checked if after.mismatch else after
        return checked

    def _with_files(
        self, output: CheckResult, run: Run, given: Source, setup: Setup
    ) -> CheckResult:
        """Return the result of the output, or of the written files if they are worse."""
        found = mismatch_in_files(run.kept_files, given, setup, self.validator.comparison)
        is_worse = not output.mismatch or output.mismatch.verdict == "PE"
        return CheckResult(found) if found and is_worse else output

    def _failed(
        self, name: str, failure: Mismatch, run: Run, printed: Excerpt | None
    ) -> TestResult:
        said = without_our_frames(as_the_student_knows_them(run.errors))
        line = line_in(said, self.job.program.files) if failure.verdict == "RE" else None
        if failure.verdict == "CE":
            said, printed = compiler_words(said), None
        elif failure.verdict == "OLE":
            said = ""  # it only reports our limit
        is_in_harness = self.built.program.harness and not line
        if is_in_harness and (missing := missing_name(said, self.job.program)):
            failure = failure._replace(note=missing, failure_kind=FailureKind.MISSING_NAME)
        return outcome(
            name,
            failure.verdict,
            failure.note,
            failure_kind=failure.failure_kind,
            got=printed,
            stderr=_head_and_tail(said),
            crashed_at=line,
        )

    def _printed(self, run: Run, typed: Source, limits: RunLimits, call: Call) -> Excerpt:
        """Return the end of what a failed run printed.

        A signal loses what C had in its output buffer, so such a run is repeated unbuffered.
        """
        if run.status < 0 and not run.stopped_for and not call.is_on_terminal:
            with self.built.run(typed, limits, call, wrapper=["stdbuf", "-o0"]) as again:
                if again.status == run.status:
                    return ending_of(again.output)
        return ending_of(run.output)

    def _until_deadline(self, deadline: float) -> list[TestResult]:
        """Run the tests until the deadline, and give the rest `NO`.

        It also stops at a `TLE`, since each further one would cost as much time.
        """
        results: list[TestResult] = []
        for test in self.job.tests:
            results.append(self._result_of(test))
            if results[-1].verdict == "TLE" or time.monotonic() > deadline:
                break
        return results + [outcome(test.name, "NO") for test in self.job.tests[len(results) :]]

    def _result_of(self, test: PreparedTest) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", judge_error(test.fault))
        if known := self.job.known.get(test.digest):
            return known.model_copy(update={"name": test.name})
        try:
            with opened(self.folder, test) as (given, answers):
                result = self.run_on(test.name, given, answers, test.setup)
                if test.has_our_line_end and result.verdict != "AC":  # ours must cost no marks
                    as_given = self.run_on(test.name, without_line_end(given), answers, test.setup)
                    result = as_given if as_given.verdict == "AC" else result
        except PipelineError as fault:
            return outcome(test.name, "JE", judge_error(str(fault)))
        wanted = test.setup.functions if result.verdict == "AC" else ()
        if missing := missing_function(wanted, self.built.program):
            return outcome(test.name, "RE", missing, failure_kind=FailureKind.MISSING_NAME)
        if not self.job.is_probe:
            result.output = b""  # a whole class's outputs would fill the memory
        return result


def _reports_failure(failure: Mismatch, checked: CheckResult) -> bool:
    """Return whether to report how a run ended, and not what is wrong with its output."""
    if not checked.mismatch:
        return False
    return checked.mismatch is failure or failure.failure_kind is FailureKind.EXCEPTION


def _measured(result: TestResult, run: Run) -> TestResult:
    result.cpu_ms, result.memory_kb = round(1000 * run.cpu_seconds), run.memory_kb
    return result


def _recoded(text: Source, old: str | None, new: str | None) -> Source:
    """Return the text in another encoding, or unchanged if it cannot be converted."""
    if old and new:
        with suppress(UnicodeError):
            return Source(text.read(0, text.size).decode(old).encode(new))
    return text


def _head_and_tail(text: str) -> str:
    return text if len(text) <= 1600 else f"{text[:800]}\n…\n{text[-800:]}"
