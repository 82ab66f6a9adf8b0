"""Finds the output that nearly all accepted programs print, to stand in for a missing reference."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from pipeline.compare.assessing import compare, normalized_output
from pipeline.compare.options import Comparison
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.running.outputs import BYTES_SHOWN
from pipeline.reading.source import Source

FEWEST, SHARE = 3, 0.75  # of different programs that must agree


class Agreement(NamedTuple):
    output: bytes
    dissenters: set[int]  # the indexes of the runs that disagree


def has_run(result: TestResult) -> bool:
    """Return whether the program was run on this test, and the judge gave a verdict on it."""
    return result.verdict not in ("NO", "JE", "CE")


def agreement(runs: Sequence[TestResult], given: Source, how: Comparison) -> Agreement | None:
    """Return the output that enough of the runs agree on, or None if there is none.

    The `runs` are all on one input. A crash dissents from every output.
    """
    tried = {at for at, each in enumerate(runs) if has_run(each)}
    outputs = {
        at: runs[at].output for at in sorted(tried) if runs[at].verdict in ("AC", "PE", "WA")
    }
    distinct = set(outputs.values())
    normalized_outputs = {
        each: b"".join(normalized_output(given, Source(b""), Source(each), how))
        for each in distinct
    }
    by_normalized: dict[bytes, list[bytes]] = defaultdict(list)
    for output in outputs.values():
        by_normalized[normalized_outputs[output]].append(output)
    alike = max(by_normalized.values(), key=len, default=[])
    if not alike or max(map(len, alike)) >= BYTES_SHOWN:
        return None

    def passing(answer: bytes) -> set[bytes]:
        return {e for e in distinct if not compare(Source(answer), Source(e), how, given=given)}

    # The shortest has the fewest prompts around its answer; the commonest may have more digits.
    choices = dict.fromkeys([min(alike, key=len), mode(alike)])
    accepted_by = {each: passing(each) for each in choices}
    answer = max(accepted_by, key=lambda each: len(accepted_by[each]))
    right = accepted_by[answer].union(alike)
    agreeing = {at for at, output in outputs.items() if output in right}
    is_enough = len(agreeing) >= max(FEWEST, SHARE * len(tried))
    return Agreement(answer, tried - agreeing) if is_enough else None
