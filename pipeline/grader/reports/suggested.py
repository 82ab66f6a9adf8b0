"""Turns the tests that a probe suggests into files."""

from collections.abc import Iterator

from pipeline.grader.judging.results import Results
from pipeline.grader.programs.layout import safe_name

SUGGESTED = "suggested-tests"


def suggested_files(results: Results) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each suggested or accepted input and answer."""
    for suite in results.problems:
        tests = [test for e in results.probes if e.problem == suite.problem for test in e.suggested]
        decisions = (each for each in results.decisions if each.problem == suite.problem)
        for test in [*tests, *(each.test for each in decisions if each.outcome == "accepted")]:
            path = f"{folder_for(suite.problem, results)}/{test.name}"
            yield f"{path}.in", test.input.encode()
            yield f"{path}.out", test.key.encode()


def folder_for(problem: str | None, results: Results) -> str:
    """Return the folder of an exercise's suggested tests. Of several, each has its own."""
    if len(results.problems) == 1:
        return SUGGESTED
    return f"{SUGGESTED}/{safe_name((problem or '').replace('/', '_')).strip('.') or '_'}"
