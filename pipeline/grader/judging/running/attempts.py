"""Builds and tests one version of a student's program: as written, or with a correction."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pipeline.compare.verdicts import FailureKind
from pipeline.errors import PipelineError
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.preparation.commas import has_decimal_commas
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.running.build_report import build_of
from pipeline.grader.judging.running.causes.explain import with_causes
from pipeline.grader.judging.running.counterexamples import counterexample
from pipeline.grader.judging.running.runner import Runner
from pipeline.grader.judging.running.unit_runner import UnitRunner
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.programs.build_config import as_the_student_knows_them
from pipeline.grader.programs.drivers.harness import UnitTests
from pipeline.grader.programs.scripts import SCRIPTS
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.commands import Variant
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.program import Program
from pipeline.messages.display import shortened
from pipeline.messages.notes import note
from pipeline.messages.text import Text


class Attempt(NamedTuple):
    """One version of a program, how it did, and what its failures show."""

    program: Program
    evaluation: Evaluation
    symptoms: Symptoms

    @property
    def is_final(self) -> bool:
        """Whether no other version could do better."""
        return self.evaluation.is_accepted or "JE" in self.evaluation.verdicts

    @property
    def breaks(self) -> bool:
        """Whether it fails to compile, or crashes on some test."""
        return not self.evaluation.verdicts.isdisjoint({"CE", "RE"})

    def beats(self, other: "Attempt") -> bool:
        """Return whether it passes more tests than `other`; or as many, and only it compiles."""
        own, others = (passed(each.evaluation.tests) for each in (self, other))
        is_first_to_build = self.symptoms.is_built and not other.symptoms.is_built
        return own > others or (own == others and is_first_to_build)


@dataclass(frozen=True)
class Evaluator:
    """Builds and tests versions of one job's program. `folder` has the prepared files."""

    folder: Path
    job: EvaluationJob
    validator: OutputValidator
    cores: int
    compile_sandboxes: CompileSandboxes | None
    report_progress: Callable[[int, int], None] | None  # with the tests done, and their total

    def without_cache(self) -> "Evaluator":
        """Return one that runs every test, since the cached results are of the first version."""
        return replace(self, job=replace(self.job, known={}))

    def attempt(self, program: Program) -> Attempt:
        """Build a version, run it on the tests, and look for the causes of its failures."""
        config = self.job.build_config
        try:
            with config.built(
                program, self.folder, self.compile_sandboxes, may_skip_check=self.cores == 1
            ) as built:
                runner = Runner(self.folder, self.job, self.validator, built)
                if isinstance(config.harness, UnitTests):
                    results = UnitRunner(self.job, built).results()
                else:
                    results = runner.results(self.cores, self.report_progress)
                compiled = built.compile()
                variant, said = compiled.variant, as_the_student_knows_them(compiled.said)
                build = build_of(self.job, built.program, variant, said)
                results = with_causes(runner, results, build.warnings)
                evaluation = Evaluation(
                    tests=results,
                    build=build,
                    counterexample=counterexample(runner, results),
                    took_spare_files=self._may_use_spare_files(program, variant),
                )
        except BuildFailed as failure:
            return self._unbuilt(program, failure)
        return Attempt(program, evaluation, self._symptoms(evaluation, said))

    def _may_use_spare_files(self, program: Program, variant: Variant) -> bool:
        """Return whether files that the program does not name may have had a part in its runs."""
        is_imported = self.job.exercise.has_driver and program.language.grammar in SCRIPTS
        takes_any = is_imported or program.has_own_build or bool(program.harness)
        return takes_any or len(variant.sources) > len(program.builds[0])

    def _symptoms(self, evaluation: Evaluation, compiler_output: str) -> Symptoms:
        exercise, failed = self.job.exercise, [e for e in evaluation.tests if e.verdict != "AC"]
        statuses = (each for each in failed if each.failure_kind is FailureKind.EXIT_STATUS)
        has_answered = any(each.output_digest and not each.stderr.strip() for each in statuses)
        return Symptoms(
            compiler_output,
            stderr="\n".join(each.stderr for each in failed),
            is_built=True,
            has_bad_status=has_answered and not exercise.has_driver,  # a driver's status counts
            is_silent=all(e.failure_kind is FailureKind.EMPTY_OUTPUT for e in evaluation.tests),
            has_decimal_commas=bool(failed) and has_decimal_commas(exercise, self.folder),
        )

    def _unbuilt(self, program: Program, failure: BuildFailed) -> Attempt:
        """Return `CE`, unless the disk or a file of the teacher's is at fault."""
        scratch = tempfile.gettempdir()
        is_full = "No space left on device" in failure.output
        if is_full and shutil.disk_usage(scratch).free <= 64 << 20:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), scratch)
        broken = self.job.build_config.given_for(program.language).broken_file(failure.output)
        if broken and not self.job.exercise.programs.solution:  # a solution proves that it builds
            raise PipelineError(Text("files/{broken} does not compile", broken=broken))
        reason = note("build-failed", "it does not compile")
        if failure.passed_limit:
            reason = note("build-limit", "compiling it took too much time or memory")
        evaluation = all_fail(self.job.tests, "CE", reason)
        said = as_the_student_knows_them(failure.output)
        evaluation.compiler_output = shortened("\n".join(said.splitlines()[:20]), 3000)
        evaluation.build = build_of(self.job, program, failure.variant)
        return Attempt(program, evaluation, Symptoms(said, stderr="", is_built=False))
