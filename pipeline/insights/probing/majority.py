"""Where there is no reference, what nearly all of the accepted programs print may stand in."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.checking.assessing import compare
from pipeline.checking.options import Comparison
from pipeline.grading.results import TestResult
from pipeline.grading.running import KEPT_OUTPUT
from pipeline.reading.source import Source

FEWEST, SHARE = 3, 0.75  # of different programs that must agree


class Agreement(NamedTuple):
    output: bytes
    dissenters: set[int]  # by their places among the runs


def agreement(runs: Sequence[TestResult], given: Source, how: Comparison) -> Agreement | None:
    """`runs` are all on one input. A crash dissents from every output."""
    tried = {at for at, each in enumerate(runs) if each.verdict not in ("NO", "JE", "CE")}
    outputs = {at: runs[at].output for at in tried if runs[at].verdict in ("AC", "PE", "WA")}
    counts = Counter(outputs.values())
    likeliest = max(counts, key=counts.__getitem__, default=None)
    if likeliest is None or len(likeliest) >= KEPT_OUTPUT:
        return None
    alike = {
        each for each in counts if not compare(Source(likeliest), Source(each), how, given=given)
    }
    agreeing = {at for at, output in outputs.items() if output in alike}
    is_enough = len(agreeing) >= max(FEWEST, SHARE * len(tried))
    return Agreement(likeliest, tried - agreeing) if is_enough else None
