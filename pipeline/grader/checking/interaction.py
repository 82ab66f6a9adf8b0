"""Runs a program against an interactor: two sandboxes, joined by two pipes."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple

from pipeline.compare.verdicts import CheckResult
from pipeline.grader.checking.external import Checker
from pipeline.grader.checking.runs import failure_of
from pipeline.grader.checking.setups import Setup
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.sandbox import Pipes, Run, RunLimits
from pipeline.reading.source import Source

_HELD_UP_SHARE, _RETRY_FACTOR = 0.25, 10  # of the wall limit


class Interaction(NamedTuple):
    run: Run  # the program's, with no output
    check_result: CheckResult


class _Runs(NamedTuple):
    """How the two sides of one interaction ended."""

    program: Run
    interactor: Run
    program_ended_first: bool


def interact(
    built: Executable,
    interactor: Checker,
    given: Source,
    answer: Source,
    limits: RunLimits,
    setup: Setup,
) -> Interaction:
    """Run a program against an interactor, and return its run and the result.

    If the program fails before the interactor ends, its failure is the result. Otherwise a
    rejection by the interactor counts first, then the program's failure, then the interactor's
    acceptance. A program that passes the wall limit while held up by a busy machine or a slow
    interactor is run again with more time.
    """
    files = {"input": given, "key": answer}
    runs = _run_together(built, interactor, files, limits, setup)
    held_up = runs.program.queued_seconds + runs.interactor.cpu_seconds
    if runs.program.stopped_for == "wall" and held_up > _HELD_UP_SHARE * limits.wall_seconds:
        limits = replace(limits, wall_seconds=_RETRY_FACTOR * limits.wall_seconds)
        runs = _run_together(built, interactor, files, limits, setup)
    failure = failure_of(runs.program, limits, built.program.language)
    if failure and runs.program_ended_first:  # the interactor may break on input that is cut short
        return Interaction(runs.program, CheckResult(failure))
    result = interactor.check_result(runs.interactor, setup)
    if failure and not result.mismatch:
        result = CheckResult(failure)
    return Interaction(runs.program, result)


def _run_together(
    built: Executable,
    interactor: Checker,
    files: dict[str, Source],
    limits: RunLimits,
    setup: Setup,
) -> _Runs:
    """Run the program and the interactor at once, and return how each ended."""
    ended: list[Pipes] = []

    def side(pipes: Pipes, start: Callable[[], AbstractContextManager[Run]]) -> Run:
        # The pipe is closed only after this side's end is recorded, so the order is certain.
        try:
            with start() as run:
                ended.append(pipes)
                return replace(run, output=Source(b""))
        finally:
            os.close(pipes.writes)
            while os.read(pipes.reads, 1 << 16):  # or the other would block, or get SIGPIPE
                pass
            os.close(pipes.reads)

    interactor.built.launch()  # here, since a sandbox dies with the thread that started it
    (from_program, to_interactor), (from_interactor, to_program) = os.pipe(), os.pipe()
    own, theirs = Pipes(from_interactor, to_interactor), Pipes(from_program, to_program)
    for descriptor in own:
        os.fchmod(descriptor, 0o666)  # for programs that open /dev/stdin
    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(
            side, theirs, lambda: interactor.run(files, theirs, setup, limits.wall_seconds)
        )
        run = side(own, lambda: built.run(own, limits, setup.call))
        return _Runs(run, other.result(), program_ended_first=ended[0] is own)
