"""Runs the teacher's program that judges an output: a checker or an interactor."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass

from pipeline.compare.verdicts import CheckResult
from pipeline.errors import PipelineError
from pipeline.grader.checking.conventions import Convention
from pipeline.grader.checking.setups import Setup
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.sandbox import Pipes, Run, RunLimits
from pipeline.messages.text import Text
from pipeline.reading.source import Source

USUAL_SECONDS, MEMORY_MB, OUTPUT_MB = 60, 2048, 8


@dataclass(frozen=True)
class Checker:
    """A built checker or interactor, with the convention by which it is called."""

    built: Executable
    convention: Convention
    seconds: float = USUAL_SECONDS
    is_interactor: bool = False

    def check(self, given: Source, answer: Source, got: Source, setup: Setup) -> CheckResult:
        """Run the checker on an output. Raise `PipelineError` if it gives no result."""
        with self.run({"input": given, "key": answer, "output": got}, got, setup) as run:
            return self.check_result(run, setup)

    def run(
        self, files: dict[str, Source], stdin: Source | Pipes, setup: Setup, waiting: float = 0
    ) -> AbstractContextManager[Run]:
        """Run the checker on `files`, which are keyed by the convention's placeholders.

        `waiting` is the extra wall time, in seconds, that an interactor may spend waiting for the
        student's program.
        """
        arguments = [
            self._placed(files[each[1:-1]], each[1:-1]) if each.startswith("{") else each
            for each in self.convention.arguments
        ]
        call = Call((*arguments, *setup.checker_arguments), kept_files=self.convention.kept_files)
        room = (OUTPUT_MB << 20) + 3 * sum(each.size for each in files.values())  # for a diff
        limits = RunLimits(self.seconds, 2 * self.seconds + waiting, MEMORY_MB << 10, room)
        return self.built.run(stdin, limits, call)

    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        """Read a run's result. Raise `PipelineError` if it passed a limit or gave none."""
        if run.stopped_for:
            raise PipelineError(Text("the checker passed a limit ({limit})", limit=run.stopped_for))
        return self.convention.check_result(run, setup)

    def _placed(self, source: Source, role: str) -> str:
        """Copy a file into the checker's folder, and return its path inside the sandbox."""
        name = f".{role}-{os.getpid()}"  # workers may share the folder
        with open(self.built.folder / name, "wb") as file:
            os.fchmod(file.fileno(), 0o644)
            file.writelines(source.blocks())
        return f"{self.built.inner_folder}/{name}"
