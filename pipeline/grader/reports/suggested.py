"""The tests that a probe suggests, as files."""

from collections.abc import Iterator

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.revealed import Probe
from pipeline.grader.programs.layout import safe_name

SUGGESTED = "suggested-tests"


def suggested_files(results: Results) -> Iterator[tuple[str, bytes]]:
    for probe in results.probes:
        for test in probe.suggested:
            path = f"{folder_for(probe, results)}/{test.name}"
            yield f"{path}.in", test.input.encode()
            yield f"{path}.out", test.key.encode()


def folder_for(probe: Probe, results: Results) -> str:
    """In a list, each exercise has its own."""
    if len(results.problems) == 1:
        return SUGGESTED
    return f"{SUGGESTED}/{safe_name((probe.problem or '').replace('/', '_')).strip('.') or '_'}"
