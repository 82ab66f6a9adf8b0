"""Shrinks a test that a program fails to an input that a student can follow by hand."""

from pipeline.errors import PipelineError
from pipeline.grading.results import Counterexample, TestResult
from pipeline.grading.running import KEPT_OUTPUT, Runner
from pipeline.kit.shrinking import shrink
from pipeline.kit.solving import solve
from pipeline.messages.display import shortened
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source

_LONGEST_SHOWN = 2000  # characters of the input or of an output


def counterexample(runner: Runner, results: list[TestResult]) -> Counterexample | None:
    problem, options = runner.problem, runner.trial.options
    pairs = zip(runner.trial.tests, results, strict=True)
    wrong = [runner.folder / f"{test.stem}.in" for test, got in pairs if got.verdict == "WA"]
    if problem is None or not wrong or not options.shrink_time:
        return None
    smallest: Counterexample | None = None

    def fails(text: bytes) -> bool:
        nonlocal smallest
        try:
            key = b"".join(solve(problem, Source(text), options.max_answer_size)[0])
            result, got = runner.attempt("", Source(text), Source(key))
        except (PipelineError, Rejected):
            return False
        if result.verdict == "WA":
            smallest = Counterexample(input=_shown(text), expected=_shown(key), got=_shown(got))
        return result.verdict == "WA"

    start = min(wrong, key=lambda path: path.stat().st_size).read_bytes()
    if not fails(start):
        return None
    is_small = len(shrink(problem, start, fails, options.shrink_time)) <= _LONGEST_SHOWN
    return smallest if is_small else None


def _shown(data: bytes) -> str:
    return shortened(data[:KEPT_OUTPUT].decode(errors="replace"), _LONGEST_SHOWN)
