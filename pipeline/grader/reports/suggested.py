"""Turns the tests that a probe suggests into files."""

from collections.abc import Iterator

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.revealed import Probe
from pipeline.grader.programs.layout import safe_name

SUGGESTED = "suggested-tests"


def suggested_files(results: Results) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each suggested input and answer."""
    for probe in results.probes:
        for test in probe.suggested:
            path = f"{folder_for(probe, results)}/{test.name}"
            yield f"{path}.in", test.input.encode()
            yield f"{path}.out", test.key.encode()


def folder_for(probe: Probe, results: Results) -> str:
    """Return the folder of a probe's tests. With several exercises, each has its own."""
    if len(results.problems) == 1:
        return SUGGESTED
    return f"{SUGGESTED}/{safe_name((probe.problem or '').replace('/', '_')).strip('.') or '_'}"
